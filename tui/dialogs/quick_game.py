"""A game against bots, one Enter away."""

from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from engine.bots import LEVELS
from engine.game.length import LENGTHS, changes_for
from engine.game.rules import PRESETS, Rules
from engine.table.settings import BOT_COUNTS
from tui.controls.menu import Item, stepped
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.text import length
from tui.text.language import N_
from tui.text.rulebook import rule_meaning
from tui.text.values import LEVEL_NAMES, game_name

_CHOICES = {"preset": tuple(PRESETS), "length": LENGTHS, "level": LEVELS, "bots": BOT_COUNTS}
_ABOUT_LEVELS = {
    "easy": N_("Has habits that you can learn to read."),
    "normal": N_("Plays the odds, and bluffs."),
    "hard": N_("Plays the solved game. Among three, that is a ritual: 42, 43, lift."),
    "shark": N_("Learns your habits, and uses them against you."),
}


class QuickGame(MenuDialog[None]):
    WIDTH = 46
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "play", priority=True)]

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._chosen: dict[str, Any] = {"preset": "mia", "length": "full", "level": "normal", "bots": 2}

    def heading(self) -> str:
        return self._("Quick game")

    def items(self) -> list[Item]:
        _, chosen = self._, self._chosen
        rules, level = Rules().changed(self._changes()), chosen["level"]
        about_game = rule_meaning(_, rules, "preset")
        return [
            Item("play", _("Play"), hint=about_game, choose=self.action_play),
            Item("preset", _("Game"), game_name(_, rules), about_game, step=partial(self._step, "preset")),
            Item(
                "length",
                _("Length"),
                length.brief(_, rules, 1, chosen["bots"]),
                length.meaning(_, rules, 1, chosen["bots"]),
                step=partial(self._step, "length"),
            ),
            Item("bots", _("Bots"), str(chosen["bots"]), step=partial(self._step, "bots")),
            Item(
                "level",
                _("Level"),
                _(LEVEL_NAMES[level]),
                _(_ABOUT_LEVELS[level]),
                step=partial(self._step, "level"),
            ),
        ]

    def _changes(self) -> dict[str, object]:
        preset = self._chosen["preset"]
        return {"preset": preset, **changes_for(PRESETS[preset], self._chosen["length"])}

    def _step(self, key: str, step: int) -> None:
        self._chosen[key] = stepped(_CHOICES[key], self._chosen[key], step)
        self.update_content()

    def action_play(self) -> None:
        chosen = self._chosen
        self.client.quick_game(chosen["level"], chosen["bots"], self._changes())
