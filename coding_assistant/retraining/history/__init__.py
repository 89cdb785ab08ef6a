"""Importing past coded stays."""
