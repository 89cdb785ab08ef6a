"""Comparing methods on a department's own data, and turning free-text diagnoses into codes."""
