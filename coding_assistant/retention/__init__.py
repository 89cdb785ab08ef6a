"""Deleting charts, on request or with age."""
