"""Computes the tables that `hard` plays from. For development only: it needs SciPy, and the game does not."""
