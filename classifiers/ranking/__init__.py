"""Scores candidates with one model whose features name no code or word, so that it serves codes it never saw."""
