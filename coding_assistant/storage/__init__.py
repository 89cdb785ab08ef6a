"""Durable files. They go through Django's default storage, so that every machine of an installation can reach them."""
