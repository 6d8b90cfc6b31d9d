"""View in, move out. Bots remember nothing, so one can take a seat at any moment of any game."""

from engine.bots.levels import LEVELS, Level, choose

__all__ = ["LEVELS", "Level", "choose"]
