"""The house rules and table settings. A change applies at once, so everyone sees it."""

from collections.abc import Sequence
from functools import partial

from engine.game.length import LENGTHS, changes_for, length_of
from engine.game.rules import PRESETS, Rules
from engine.options import Changes, choices
from engine.table.commands import SetOptions
from engine.table.settings import PASSWORD_LENGTH, TableSettings
from tui.controls.menu import Item, stepped
from tui.dialogs.base import MenuDialog
from tui.dialogs.confirm import confirm
from tui.dialogs.prompt import Prompt
from tui.text import length
from tui.text.rulebook import RULES, applying, house_rules, rule_meaning, rule_value
from tui.text.settings import SETTINGS, setting_value

_OFTEN_CHANGED = ("on_top", "top_hits", "pass_on", "password", "turn_seconds")
_ABOUT_BOTS = ("bot_seconds", "bot_chat")
_ABOUT_VISITORS = ("seats", "listed", "password", "keep", "stand_in_seconds")
_SECONDS: dict[str, Sequence[object]] = {
    "turn_seconds": (0, 10, 15, 20, 30, 45, 60, 90, 120, 300),
    "stand_in_seconds": (0, 30, 60, 120, 300, 900, 3600, 4 * 3600, 24 * 3600),
    "bot_seconds": (0.5, 1.0, 1.5, 2.0, 3.0, 5.0),
}


class _OptionsMenu(MenuDialog[None]):
    WIDTH = 62

    def rule_items(self) -> list[Item]:
        _, rules = self._, self.conversation.table.rules
        return [
            Item(
                key,
                _(RULES[key].label),
                rule_value(_, rules, key),
                rule_meaning(_, rules, key),
                step=partial(self._step_rule, key),
            )
            for key in applying(rules)
        ]

    def setting_items(self) -> list[Item]:
        _, view = self._, self.conversation.table
        idle = () if any(seat.bot for seat in view.seats) else _ABOUT_BOTS
        closed = _ABOUT_VISITORS if self.conversation.arrival.address is None or view.shared else ()
        return [
            Item(key, _(label), setting_value(_, view, key), _(hint), step=partial(self._step_setting, key))
            for key, (label, hint) in SETTINGS.items()
            if key not in (*idle, *closed)
        ]

    def change(self, rules: Changes, settings: Changes) -> None:
        self.client.at_table().do(SetOptions(dict(rules), dict(settings)))

    def _step_rule(self, key: str, step: int) -> None:
        value = stepped(choices(Rules, key), getattr(self.conversation.table.rules, key), step)
        if key == "preset":
            self._change_game(Rules().changed({key: value}))
        else:
            self.change({key: value}, {})

    def _change_game(self, game: Rules) -> None:
        """A short game stays short."""
        _, view = self._, self.conversation.table
        chosen, preset = length_of(view.rules) or "full", PRESETS[view.rules.preset]
        change = partial(self.change, {"preset": game.preset, **changes_for(game, chosen)}, {})
        if "options" in view.actions and view.rules != preset.changed(changes_for(preset, chosen)):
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
        if key == "keep" and view.kept and view.founder == view.you:
            question = self._("Stop keeping this table? Its standings are deleted once everybody has left.")
            confirm(self, view.name, question, partial(self.change, {}, {"keep": False}))
            return
        values = _SECONDS.get(key) or choices(TableSettings, key)
        if key == "first":
            values = [None, *(seat.name for seat in view.seats)]
        elif key == "seats":
            values = [count for count in values if isinstance(count, int) and count >= len(view.seats)]
        self.change({}, {key: stepped(values, getattr(view.settings, key), step)})

    def _ask_password(self) -> None:
        _ = self._

        async def accept(text: str) -> None:
            self.change({}, {"password": await self.client.new_password(text)})

        question = _("Type a password for this table, or nothing for none.")
        self.app.push_screen(
            Prompt(self.conversation, _("Password"), question, accept, limit=PASSWORD_LENGTH, secret=True)
        )


class Options(_OptionsMenu):
    """The game, its length, and the few options that most tables change."""

    def heading(self) -> str:
        return self._("Table options")

    def items(self) -> list[Item]:
        _, view = self._, self.conversation.table
        by_key = {item.id: item for item in (*self.rule_items(), *self.setting_items())}
        company = length.company(view)
        further = [key for key in house_rules(view.rules) if key not in (*_OFTEN_CHANGED, "lives", "glasses")]
        return [
            by_key["preset"],
            Item(
                "length",
                _("Length"),
                length.brief(_, view.rules, *company),
                length.meaning(_, view.rules, *company),
                step=self._step_length,
            ),
            *(by_key[key] for key in _OFTEN_CHANGED if key in by_key),
            Item(
                "more",
                _("More options"),
                _.plural("{n} house rule", "{n} house rules", len(further)) if further else "",
                _("Every other house rule and setting."),
                choose=lambda: self.app.push_screen(MoreOptions(self.conversation)),
            ),
        ]

    def _step_length(self, step: int) -> None:
        rules = self.conversation.table.rules
        self.change(changes_for(rules, stepped(LENGTHS, length_of(rules) or "short", step)), {})


class MoreOptions(_OptionsMenu):
    def heading(self) -> str:
        return self._("More options")

    def items(self) -> list[Item]:
        _ = self._
        items = [
            Item("rules", _("House rules")),
            *self.rule_items(),
            Item("table", _("Table")),
            *self.setting_items(),
        ]
        return [item for item in items if item.id not in ("preset", *_OFTEN_CHANGED)]
