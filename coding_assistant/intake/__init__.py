"""Pasted text, files and samples become documents."""
