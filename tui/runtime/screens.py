"""A screen that leaves out what a remote terminal has no use for. Textual's own screens work too."""

from typing import TypeVar

from textual import events
from textual.screen import Screen
from textual.widget import Widget

Result = TypeVar("Result")


class RemoteScreen(Screen[Result], inherit_bindings=False):
    """It has no border, padding or content of its own, and is taken apart once it has been closed."""

    BLANK = True

    def before_frame(self) -> None:
        """Called when the app has settled, while this screen can be seen. It may be called several times."""

    async def take_key(self, event: events.Key) -> bool:
        """Says whether it has dealt with the key, which is then not posted to the app and its widgets."""
        return False

    def unbound_key(self, event: events.Key) -> None:
        """No widget took the key, and no binding for it is allowed now."""

    def update_pointer_shape(self) -> None:
        """The driver sends none, and Textual would work it out for each key."""

    def _extend_compose(self, widgets: list[Widget]) -> None:
        """Leaves out the tooltip, and the rack for notifications, which the app mounts when there is one."""
