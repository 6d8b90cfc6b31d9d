"""A face for each seat, in the player's colour. It shows reactions and public fortunes, never dice."""

from functools import cache
from typing import Literal

from textual.geometry import Region

from tui.art.palette import Colour
from tui.art.picture import Picture, Sprite, coloured, has_pixels
from tui.art.text import Run

Mood = Literal["calm", "laugh", "gasp", "doubt", "applause", "hurt", "asleep", "out"]

SMALL, LARGE = (5, 2), (10, 4)  # in cells

_AS_TEXT: dict[Mood, tuple[str, str]] = {
    "calm": ("• •", " ─ "),
    "laugh": ("^ ^", "\\_/"),
    "gasp": ("O O", " o "),
    "doubt": ("- •", " ~ "),
    "applause": ("^ ^", "└─┘"),
    "hurt": ("> <", "┌─┐"),
    "asleep": ("- -", " . "),
    "out": ("x x", "───"),
}
_FEATURES = """
    ........ ........ .##..##. .....##. ........ .#....#. ........ #.#..#.#
    ..#..#.. .##..##. .##..##. .##..... ..#..#.. ..#..#.. ........ .#....#.
    ..#..#.. ........ ........ ..#..#.. ..#..#.. .#....#. .##..##. #.#..#.#
    ........ .######. ...##... ........ ........ ........ ........ ........
    .....#.. .#oooo#. ..####.. ..####.. .#....#. ..####.. ...##... ..####..
    ..###... ..####.. ...##... ........ ..####.. .#....#. ........ ........
"""
_AS_PIXELS = dict(
    zip(_AS_TEXT, zip(*map(str.split, _FEATURES.strip().splitlines()), strict=True), strict=True)
)


@cache
def _face(mood: Mood, colour: int, bot: bool) -> Sprite:
    rows = ["  ......  ", *(f".{row}." for row in _AS_PIXELS[mood]), "  ......  "]
    if bot:  # a square head with ears
        rows = [f" {row[1:-1].replace(' ', '.')} " for row in rows]
        rows[3:5] = [f"e{row[1:-1]}e" for row in rows[3:5]]
    else:
        rows[1], rows[6] = (f" {rows[index][1:-1]} " for index in (1, 6))
    return coloured(rows, {".": colour, "#": Colour.BLACK, "o": Colour.WHITE, "e": Colour.GREY})


def draw_face(
    picture: Picture, x: int, y: int, size: tuple[int, int], mood: Mood, colour: int, bot: bool
) -> None:
    if size == LARGE and has_pixels(picture.look):
        picture.stamp(x, 2 * y, _face(mood, colour, bot))
        return
    eyes, mouth = _AS_TEXT[mood]
    if size == LARGE:
        x, y = x + 3, y + 1
    picture.fill(Region(x, y, *SMALL), colour)
    picture.put(x + 1, y, Run(eyes.replace("•", "o") if picture.look.ascii_only else eyes, Colour.BLACK))
    picture.put(x + 1, y + 1, Run("===" if bot and mood == "calm" else mouth, Colour.BLACK))
