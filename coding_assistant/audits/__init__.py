"""Choosing charts, auditing their codes, and the department's reports."""
