"""The palette as Textual themes, so that the stylesheets can call its colours by name."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import get_args

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.theme import Theme

from engine.table.client_info import Colours
from tui.art import palette
from tui.art.palette import Colour
from tui.terminal import Look

_FADE = 0.6  # of the way to the page's colour
_WITHOUT_BLOCKS = str.maketrans("▀▄█", "   ")
_OF_16 = [
    f"ansi_{bright}{name}"
    for bright in ("", "bright_")
    for name in ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
]
_NAMES = {
    "page": Colour.PAGE,
    "bar": Colour.PANEL,
    "button": Colour.BUTTON,
    "ink": Colour.TEXT,
    "strong": Colour.STRONG,
    "muted": Colour.DIM,
    "faint": Colour.FAINT,
    "gold": Colour.ACCENT,
    "pick": Colour.GOLD,
    "on-pick": Colour.BLACK,
    "alarm": Colour.RED,
    "on-alarm": Colour.WHITE,
}
_LOOKS = {
    f"{theme}-{colours}": (theme, colours) for theme in ("dark", "light") for colours in get_args(Colours)
}


def theme_name(look: Look) -> str:
    return f"{look.theme}-{look.colours}"


def style_of(theme: str, colour: str, background: str = "page") -> Style:
    brightness, colours = _LOOKS[theme]
    return palette.style(brightness, colours, _NAMES[colour], _NAMES[background], "")


def _spelled(colour: RichColor | None) -> str:
    if colour is None:
        return "gray"  # for a terminal that is sent no colours
    if colour.number is not None and colour.number < len(_OF_16):
        return _OF_16[colour.number]
    return colour.get_truecolor().hex


def _theme(name: str) -> Theme:
    brightness, colours = _LOOKS[name]
    variables = {key: _spelled(style_of(name, key).color) for key in _NAMES}
    variables["stand-out"] = "bold reverse" if colours == "none" else "bold"
    return Theme(name, primary="gray", dark=brightness == "dark", variables=variables)


THEMES = {name: _theme(name) for name in _LOOKS}


@cache
def fading(theme: str) -> Callable[[Segment], Segment]:
    """What becomes of the screen behind a dialog."""
    colours, flat = _LOOKS[theme][1], style_of(theme, "faint")
    if flat.bgcolor is None or colours == "16":
        # With so few colours, a blend turns into noise. Only the text stays.
        flat += Style(dim=colours == "none")
        return lambda segment: Segment(segment.text.translate(_WITHOUT_BLOCKS), flat)
    page = Color(*flat.bgcolor.get_truecolor())

    @lru_cache(maxsize=1024)
    def faded(style: Style | None) -> Style:
        if not (style and style.bgcolor):
            return flat
        front, back = (
            Color(*colour.get_truecolor()).blend(page, _FADE).rich_color
            for colour in (style.color or style.bgcolor, style.bgcolor)
        )
        return Style(color=front, bgcolor=back)

    return lambda segment: Segment(segment.text, faded(segment.style))
