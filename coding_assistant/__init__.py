"""The Django project. Importing this package must not import Django: the engine's commands start through it."""
