"""Batches of files, read and coded in the background, with a result for each document."""
