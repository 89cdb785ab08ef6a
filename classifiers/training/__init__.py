"""Fits model bundles to coded documents."""
