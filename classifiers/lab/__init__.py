"""Compares methods, classifies phenotypes and standardises labels."""
