"""The code book: browse the tabular, pick a seventh character, build a procedure code axis by axis."""
