"""Comparing methods on a department's own data, learning phenotypes, and turning free-text diagnoses into codes."""
