"""The house rules and table settings. A change applies at once, so everyone sees it."""

from collections.abc import Sequence
from functools import partial

from engine.game.rules import Rules
from engine.options import choices
from engine.table.settings import PASSWORD_LENGTH, TableSettings
from tui.line import Line
from tui.pages.menu import Item, MenuDialog, stepped
from tui.pages.prompt import Prompt
from tui.text.rulebook import RULES, rule_meaning, rule_value
from tui.text.settings import SETTINGS, setting_value

_SECONDS: dict[str, Sequence[object]] = {
    "turn_seconds": (0, 10, 15, 20, 30, 45, 60, 90, 120, 300),
    "bot_seconds": (0.5, 1.0, 1.5, 2.0, 3.0, 5.0),
}


class Options(MenuDialog):
    WIDTH = 62

    def title(self) -> str:
        return self._("Table options")

    def items(self) -> list[Item]:
        _, view = self._, self.ui.table
        rules = [
            Item(
                key,
                _(wording.label),
                rule_value(_, view.rules, key),
                rule_meaning(_, view.rules, key),
                step=partial(self._step_rule, key),
            )
            for key, wording in RULES.items()
        ]
        settings = [
            Item(key, _(label), setting_value(_, view, key), _(hint), step=partial(self._step_setting, key))
            for key, (label, hint) in SETTINGS.items()
        ]
        return [rules[0], Item("table", _("Table")), *settings, Item("rules", _("House rules")), *rules[1:]]

    def _step_rule(self, key: str, step: int) -> None:
        value = stepped(choices(Rules, key), getattr(self.ui.table.rules, key), step)
        self.ui.handle.set_options({key: value}, {})

    def _step_setting(self, key: str, step: int) -> None:
        view = self.ui.table
        if key == "password":
            self._ask_password()
            return
        values = _SECONDS.get(key) or choices(TableSettings, key)
        if key == "first":
            values = [None, *(seat.name for seat in view.seats)]
        elif key == "seats":
            values = [count for count in values if isinstance(count, int) and count >= len(view.seats)]
        self.ui.handle.set_options({}, {key: stepped(values, getattr(view.settings, key), step)})

    def _ask_password(self) -> None:
        def answer(text: str) -> None:
            self.ui.handle.set_options({}, {"password": text})

        _ = self._
        question = _("Type a password for this table, or nothing for none.")
        self.ui.open(Prompt(self.ui, _("Password"), question, Line(PASSWORD_LENGTH), answer, secret=True))
