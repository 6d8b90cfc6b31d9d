"""Escape codes for styles, at each client's own depth of colour.

Rich and Textual cache these codes on styles that all apps share, so that one client would get another's.
"""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from rich.color import Color, ColorSystem
from rich.style import Style

Depth = Literal["truecolor", "256", "16", "none"]

_SYSTEMS = {"truecolor": ColorSystem.TRUECOLOR, "256": ColorSystem.EIGHT_BIT, "16": ColorSystem.STANDARD}
# A stylesheet can only name these by their RGB, which Rich would round to a neighbour.
_OF_256 = {colour.get_truecolor(): colour for colour in map(Color.from_ansi, range(16, 256))}
_EFFECTS = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7", "strike": "9"}
_SEEN_ON_A_BLANK = {"4", "7", "9"}


Pen = str  # one character that stands for a style, so that a line's styles fit into one string with its text
_FIRST_PEN = 0x3400  # text with a character from here on is of doubtful width, and so never in such a string


class _Ink(NamedTuple):
    """What a terminal shows of a style."""

    colour: Color | None
    background: Color | None
    effects: tuple[str, ...]

    @property
    def marks_blanks(self) -> bool:
        return not _SEEN_ON_A_BLANK.isdisjoint(self.effects)


# Styles come from the palettes and stylesheets, never from a player, so there are a few thousand at most.
_inks: dict[Pen, _Ink] = {}


@cache
def _pen(colour: Color | None, background: Color | None, effects: tuple[str, ...]) -> Pen:
    pen = chr(_FIRST_PEN + len(_inks))
    _inks[pen] = _Ink(colour, background, effects)
    return pen


@lru_cache(maxsize=2048)
def pens_of(style: Style | None) -> tuple[Pen, Pen]:
    """The pen for letters and the one for blanks, on which most of a style does not show."""
    style = style or Style.null()
    pen = _pen(
        style.color, style.bgcolor, tuple(code for name, code in _EFFECTS.items() if getattr(style, name))
    )
    return pen, pen if _inks[pen].marks_blanks else _pen(None, style.bgcolor, ())


@cache
def style_of(pen: Pen) -> Style:
    colour, background, effects = _inks[pen]
    shown = Style.parse(" ".join(name for name, code in _EFFECTS.items() if code in effects))
    return Style(color=colour, bgcolor=background) + shown


@cache
def ground_name(pen: Pen) -> str:
    """Stands for what a blank shows of it. Unlike a pen, it does not depend on what was drawn first."""
    return str(style_of(pens_of(style_of(pen))[1]))


def _code(colour: Color | None, depth: Depth, *, foreground: bool) -> str:
    if depth == "none":
        return ""
    if depth == "256" and colour and colour.triplet in _OF_256:
        colour = _OF_256[colour.triplet]
    return ";".join((colour or Color.default()).downgrade(_SYSTEMS[depth]).get_ansi_codes(foreground))


@lru_cache(maxsize=8192)
def change(held: Pen | None, wanted: Pen, depth: Depth, blank: bool) -> tuple[str, Pen]:
    """The code that prepares for text in `wanted`, and the pen that the terminal then holds."""
    old, new = _inks[held] if held else None, _inks[wanted]
    if old and blank and not (old.marks_blanks or new.marks_blanks):
        new = _Ink(old.colour, new.background, old.effects)
    codes: list[str] = []
    if old is None or not set(old.effects) <= set(new.effects):
        codes, old = ["0"], _Ink(None, None, ())
    codes += [effect for effect in new.effects if effect not in old.effects]
    for before, after, foreground in (
        (old.colour, new.colour, True),
        (old.background, new.background, False),
    ):
        if (code := _code(after, depth, foreground=foreground)) != _code(
            before, depth, foreground=foreground
        ):
            codes.append(code)
    return f"\x1b[{';'.join(codes)}m" if codes else "", _pen(*new)
