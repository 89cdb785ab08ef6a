"""Exercises for students, made from masked final charts."""
