"""The lobby and the game as lines of text."""
