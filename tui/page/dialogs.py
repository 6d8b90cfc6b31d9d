"""The page's controls in the lobby and in a dialog. They are the hints of its footer."""

from functools import partial
from typing import Any

from textual import events

from tui.controls.footer import FooterHint
from tui.controls.framed import FramedScreen
from tui.dialogs.base import MenuDialog
from tui.page.messages import Button
from tui.page.offers import Offers

_ARROWS = {"left", "right", "up", "down"}
_SCROLLING = {"pageup", "pagedown"}  # which a swipe or the wheel does


def hint_buttons(screen: FramedScreen[Any], offers: Offers, shown_for: object) -> dict[str, Button]:
    """By their keys."""

    def button(hint: FooterHint) -> Button:
        is_arrow = hint.key in _ARROWS
        return offers.button(
            hint.key,
            f"{hint.label} {hint.printed}".strip() if is_arrow else hint.label,
            partial(events.Key, hint.key, hint.key if len(hint.key) == 1 else None),
            shown_for=shown_for,
            key="" if is_arrow else hint.printed,
            repeats=is_arrow,
        )

    # A tap on a row chooses it.
    needless = _SCROLLING | {"enter"} if screen.look.touch and isinstance(screen, MenuDialog) else _SCROLLING
    return {hint.key: button(hint) for hint in screen.hints() if hint.key not in needless}
