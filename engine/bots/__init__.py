"""View in, move out."""
