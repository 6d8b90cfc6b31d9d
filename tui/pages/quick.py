"""A game against bots, one Enter away."""

from functools import partial
from typing import TYPE_CHECKING, Any

from engine.bots import LEVELS
from engine.game.rules import PRESETS
from engine.table.settings import BOT_COUNTS
from tui.pages.menu import Item, MenuDialog, stepped
from tui.text.rulebook import rule_meaning
from tui.text.values import LEVEL_NAMES, game_name

if TYPE_CHECKING:
    from tui.ui import Ui

_CHOICES = {"preset": tuple(PRESETS), "level": LEVELS, "bots": BOT_COUNTS}


class QuickGame(MenuDialog):
    WIDTH = 46

    def __init__(self, ui: "Ui") -> None:
        super().__init__(ui)
        self._chosen: dict[str, Any] = {"preset": "mia", "level": "normal", "bots": 2}

    def title(self) -> str:
        return self._("Quick game")

    def items(self) -> list[Item]:
        _, chosen = self._, self._chosen
        rules = PRESETS[chosen["preset"]]
        about_level = {
            "easy": _("Has habits that you can learn to read."),
            "normal": _("Plays the odds, and bluffs."),
            "hard": _("Plays from the solved game."),
        }[chosen["level"]]
        about_game = rule_meaning(_, rules, "preset")
        return [
            Item("play", _("Play"), hint=about_game, choose=self._play),
            Item("preset", _("Game"), game_name(_, rules), about_game, step=partial(self._step, "preset")),
            Item("bots", _("Bots"), str(chosen["bots"]), step=partial(self._step, "bots")),
            Item(
                "level",
                _("Level"),
                _(LEVEL_NAMES[chosen["level"]]),
                about_level,
                step=partial(self._step, "level"),
            ),
        ]

    def _step(self, key: str, step: int) -> None:
        self._chosen[key] = stepped(_CHOICES[key], self._chosen[key], step)

    def _play(self) -> None:
        chosen = self._chosen
        self.ui.client.quick_game(chosen["level"], chosen["bots"], {"preset": chosen["preset"]})
