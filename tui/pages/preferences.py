"""A player's own language, looks and alerts."""

from functools import partial

from msgspec.structs import replace

from engine.options import choices
from engine.table.client_info import Preferences
from tui.pages.menu import Item, MenuDialog, stepped
from tui.text.settings import PREFERENCES, preference_value


class PreferencesDialog(MenuDialog):
    def title(self) -> str:
        return self._("My preferences")

    def items(self) -> list[Item]:
        _, preferences = self._, self.ui.client.preferences
        return [
            Item(key, _(label), preference_value(_, preferences, key), _(hint), step=partial(self._step, key))
            for key, (label, hint) in PREFERENCES.items()
        ]

    def _step(self, key: str, step: int) -> None:
        preferences = self.ui.client.preferences
        value = stepped(choices(Preferences, key), getattr(preferences, key), step)
        self.ui.client.set_preferences(replace(preferences, **{key: value}))
