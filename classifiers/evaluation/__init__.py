"""Measures suggestions against coded documents."""
