"""A module for each format, named after it, with a function `read`; and the parts that they share."""
