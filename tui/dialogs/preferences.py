"""A player's own language, looks and alerts."""

from functools import partial

from msgspec.structs import replace

from engine.options import choices
from engine.table.client_info import Preferences
from tui.controls.menu import Item, stepped
from tui.dialogs.base import MenuDialog
from tui.dialogs.devices import Devices
from tui.text.settings import PREFERENCES, preference_value


class PreferencesDialog(MenuDialog[None]):
    def heading(self) -> str:
        return self._("My preferences")

    def items(self) -> list[Item]:
        _, preferences, arrival = self._, self.client.preferences, self.conversation.arrival
        items = [
            Item(key, _(label), preference_value(_, preferences, key), _(hint), step=partial(self._step, key))
            for key, (label, hint) in PREFERENCES.items()
            if not (key == "mouse" and arrival.browser)
        ]
        if arrival.address and self.client.info.key:
            hint = _("Be the same player on your phone, or with another SSH key.")
            items.append(Item("devices", _("My devices"), hint=hint, choose=self._show_devices))
        return items

    def _step(self, key: str, step: int) -> None:
        preferences = self.client.preferences
        value = stepped(choices(Preferences, key), getattr(preferences, key), step)
        self.client.set_preferences(replace(preferences, **{key: value}))

    def _show_devices(self) -> None:
        self.app.push_screen(Devices(self.conversation))
