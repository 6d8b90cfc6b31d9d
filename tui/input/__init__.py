"""Decides which keys and taps a player meant, before any screen sees them."""
