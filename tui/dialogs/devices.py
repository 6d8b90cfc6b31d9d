"""The SSH keys and browsers that are one player."""

from functools import partial

from engine.lobby.records import Device
from tui.controls.menu import Item
from tui.conversation import Conversation
from tui.dialogs.base import MenuDialog
from tui.dialogs.confirm import confirm
from tui.dialogs.prompt import Prompt
from tui.dialogs.qr_code import QrCode
from tui.text import devices

_TYPED_CODE_LENGTH = 32


class Devices(MenuDialog[None]):
    def __init__(self, conversation: Conversation) -> None:
        self._devices = conversation.client.devices()
        super().__init__(conversation)

    def heading(self) -> str:
        return self._("My devices")

    def items(self) -> list[Item]:
        _ = self._
        remove = _("Choose it to remove it.")
        return [
            Item("add", _("Add a device"), hint=_("Shows a code to use there."), choose=self._offer_code),
            Item("link", _("I have a code"), hint=devices.link_warning(_), choose=self._ask_code),
            Item("gap", ""),
            *(
                Item(each.id, devices.line(_, each), hint=remove, choose=partial(self._ask_to_remove, each))
                for each in self._devices
            ),
        ]

    def _offer_code(self) -> None:
        _, address, view = self._, self.conversation.arrival.address, self.conversation.view
        offer = self.client.device_code()
        link = address.link(view.name if view else None) if address else None
        text = devices.offer(_, offer, self.client.now())
        dialog = QrCode(self.conversation, _("Add a device"), link and f"{link}#device={offer.code}", text)
        self.app.push_screen(dialog, self._reload)

    def _ask_code(self) -> None:
        _, conversation = self._, self.conversation

        async def accept(code: str) -> None:
            conversation.link_device(code)

        prompt = Prompt(
            conversation, _("I have a code"), devices.ask_code(_), accept, limit=_TYPED_CODE_LENGTH
        )
        self.app.push_screen(prompt, self._reload)

    def _ask_to_remove(self, device: Device) -> None:
        def remove() -> None:
            self.client.remove_device(device.id)
            self._reload()

        confirm(self, self._("My devices"), devices.remove_warning(self._, device), remove)

    def _reload(self, _result: object = None) -> None:
        self._devices = self.client.devices()
        self.update_content()
