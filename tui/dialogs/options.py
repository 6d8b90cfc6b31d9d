"""The house rules and table settings. A change applies at once, so everyone sees it."""

from collections.abc import Sequence
from functools import partial

from engine.game.rules import PRESETS, Rules
from engine.options import choices
from engine.table.settings import PASSWORD_LENGTH, TableSettings
from tui.controls.menu import Item, stepped
from tui.dialogs.base import MenuDialog
from tui.dialogs.confirm import confirm
from tui.dialogs.prompt import Prompt
from tui.text.rulebook import RULES, rule_meaning, rule_value
from tui.text.settings import SETTINGS, setting_value

_SECONDS: dict[str, Sequence[object]] = {
    "turn_seconds": (0, 10, 15, 20, 30, 45, 60, 90, 120, 300),
    "bot_seconds": (0.5, 1.0, 1.5, 2.0, 3.0, 5.0),
}


class Options(MenuDialog[None]):
    WIDTH = 62

    def heading(self) -> str:
        return self._("Table options")

    def items(self) -> list[Item]:
        _, view = self._, self.conversation.table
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
        _, view = self._, self.conversation.table
        value = stepped(choices(Rules, key), getattr(view.rules, key), step)
        change = partial(self.client.at_table().set_options, {key: value}, {})
        if key == "preset" and "options" in view.actions and view.rules != PRESETS[view.rules.preset]:
            confirm(
                self, _("Change the game"), _("Another game replaces your house rules. Change it?"), change
            )
        else:
            change()

    def _step_setting(self, key: str, step: int) -> None:
        view = self.conversation.table
        if key == "password":
            self._ask_password()
            return
        values = _SECONDS.get(key) or choices(TableSettings, key)
        if key == "first":
            values = [None, *(seat.name for seat in view.seats)]
        elif key == "seats":
            values = [count for count in values if isinstance(count, int) and count >= len(view.seats)]
        self.client.at_table().set_options({}, {key: stepped(values, getattr(view.settings, key), step)})

    def _ask_password(self) -> None:
        _, client = self._, self.client

        async def accept(text: str) -> None:
            password = await client.new_password(text)
            client.at_table().set_options({}, {"password": password})

        question = _("Type a password for this table, or nothing for none.")
        self.app.push_screen(
            Prompt(self.conversation, _("Password"), question, accept, limit=PASSWORD_LENGTH, secret=True)
        )
