"""Joins features and a model into a method, which can be stored and can serve in the engine."""
