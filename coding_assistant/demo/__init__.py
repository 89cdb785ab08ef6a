"""`serve --demo`: a made-up department in a data folder of its own."""
