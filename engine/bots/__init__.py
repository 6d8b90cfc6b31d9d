"""View in, move out. A bot can take a seat at any moment of any game."""

from engine.bots.levels import LEVELS, Level, choose
from engine.bots.memory import Memory

__all__ = ["LEVELS", "Level", "Memory", "choose"]
