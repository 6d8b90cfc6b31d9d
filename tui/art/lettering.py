"""Large digits for a claim, and large capitals for a verdict."""

import re
import unicodedata
from functools import lru_cache

from textual.geometry import Region

from tui.art.palette import Colour
from tui.art.picture import Picture, Sprite, coloured, has_pixels
from tui.art.text import Run

Bitmap = tuple[str, ...]

_TALLEST_AS_TEXT = 10  # pixels


def _font(letters: str, drawing: str) -> dict[str, Bitmap]:
    """`drawing` has the letters side by side, with spaces between them."""
    glyphs = zip(*(row.split() for row in drawing.strip().splitlines()), strict=True)
    return dict(zip(letters, glyphs, strict=True))


_SMALL_DIGITS = _font(
    "123456",
    """
    .##.. ####. ####. ##.## ##### .###.
    ###.. ...## ...## ##.## ##... ##...
    .##.. .###. .###. ##### ####. ####.
    .##.. ##... ...## ...## ...## ##.##
    ####. ##### ####. ...## ####. .###.
    """,
)
_MEDIUM_DIGITS = _font(
    "123456",
    """
    ...##... .######. .######. ....###. ######## ..#####.
    ..###... ##....## ##....## ...####. ##...... .##.....
    .####... ......## ......## ..##.##. ##...... ##......
    ...##... .....##. ......## .##..##. #######. #######.
    ...##... ...###.. ..#####. ##...##. ......## ##....##
    ...##... ..##.... ......## ######## ......## ##....##
    ...##... .##..... ......## .....##. ......## ##....##
    ...##... ##...... ##....## .....##. ##....## ##....##
    .######. ######## .######. .....##. .######. .######.
    """,
)
_LARGE_DIGITS = _font(
    "123456",
    """
    ....###.... ..#######.. ..#######.. ......####. .#########. ...######..
    ...####.... .#########. .#########. .....#####. .#########. ..########.
    .######.... ####...#### ###....#### ....######. .###....... .####......
    .######.... ###.....### ........### ...###.###. .###....... ####.......
    ....###.... ........### .......#### ..###..###. .########.. ###.#####..
    ....###.... ......####. ...#######. .###...###. .#########. ##########.
    ....###.... ....#####.. ...#######. ###....###. .......#### ####...####
    ....###.... ...####.... .......#### ########### ........### ###.....###
    ....###.... ..####..... ........### ########### ........### ###.....###
    ....###.... .####...... ###.....### .......###. ###.....### ###.....###
    ....###.... ####....... ####...#### .......###. ####...#### ####...####
    .#########. ########### .#########. .......###. .#########. .#########.
    .#########. ########### ..#######.. .......###. ..#######.. ..#######..
    """,
)
_CAPITALS = _font(
    "ABCDEFGHIJKLMN",
    """
    .##. ###. .### ###. #### #### .### #..# ### ...# #..# #... #...# #..#
    #..# #..# #... #..# #... #... #... #..# .#. ...# #.#. #... ##.## ##.#
    #### ###. #... #..# ###. ###. #.## #### .#. ...# ##.. #... #.#.# #.##
    #..# #..# #... #..# #... #... #..# #..# .#. #..# #.#. #... #...# #..#
    #..# ###. .### ###. #### #... .### #..# ### .##. #..# #### #...# #..#
    """,
) | _font(
    "OPQRSTUVWXYZ! ",
    """
    .##. ###. .##. ###. .### ##### #..# #...# #...# #...# #...# #### # .
    #..# #..# #..# #..# #... ..#.. #..# #...# #...# .#.#. .#.#. ...# # .
    #..# ###. #..# ###. .##. ..#.. #..# #...# #.#.# ..#.. ..#.. .##. # .
    #..# #... #.#. #.#. ...# ..#.. #..# .#.#. ##.## .#.#. ..#.. #... . .
    .##. #... .#.# #..# ###. ..#.. .##. ..#.. #...# #...# ..#.. #### # .
    """,
)
_ACCENTS: dict[str, Bitmap] = {
    "": (".", "."),
    "\N{COMBINING ACUTE ACCENT}": ("..#", "##."),
    "\N{COMBINING GRAVE ACCENT}": ("#..", ".##"),
    "\N{COMBINING CIRCUMFLEX ACCENT}": (".##.", "#..#"),
    "\N{COMBINING CARON}": ("#..#", ".##."),
    "\N{COMBINING DIAERESIS}": ("....", "#..#"),
    "\N{COMBINING TILDE}": (".#.#", "#.#."),
    "\N{COMBINING RING ABOVE}": ("##", "##"),
}


def _doubled(glyph: Bitmap) -> Bitmap:
    """Twice the size with smooth slopes, by the Scale2x rule."""
    padded = ["." * (len(glyph[0]) + 2), *(f".{row}." for row in glyph), "." * (len(glyph[0]) + 2)]

    def quarter(x: int, y: int) -> str:
        column, row, across, down = x // 2 + 1, y // 2 + 1, x % 2 * 2 - 1, y % 2 * 2 - 1
        beside, opposite = padded[row][column + across], padded[row][column - across]
        is_corner = beside == padded[row + down][column] and opposite == padded[row - down][column] != beside
        return beside if is_corner else padded[row][column]

    return tuple("".join(quarter(x, y) for x in range(2 * len(glyph[0]))) for y in range(2 * len(glyph)))


# By the rows that they take.
_DIGITS = {
    3: _SMALL_DIGITS,
    5: _MEDIUM_DIGITS,
    7: _LARGE_DIGITS,
    10: {digit: _doubled(glyph) for digit, glyph in _MEDIUM_DIGITS.items()},
    14: {digit: _doubled(glyph) for digit, glyph in _LARGE_DIGITS.items()},
}
DIGIT_ROWS = tuple(_DIGITS)


@lru_cache(maxsize=256)
def digits(value: str, rows: int) -> Bitmap:
    gap = "." * (1 if rows == 3 else 2 if rows < 10 else 3)
    return tuple(map(gap.join, zip(*(_DIGITS[rows][digit] for digit in value), strict=True)))


def _letters(text: str) -> list[str]:
    """Each letter with the accents that it carries."""
    return re.findall(".[\u0300-\u036f]*", unicodedata.normalize("NFKD", text.upper()))


def can_spell(text: str) -> bool:
    return all(letter[0] in _CAPITALS and letter[1:] in _ACCENTS for letter in _letters(text))


def _accented(letter: str) -> Bitmap:
    accent, glyph = _ACCENTS[letter[1:]], _CAPITALS[letter[0]]
    width = max(len(glyph[0]), len(accent[0]))
    return tuple(row.center(width, ".") for row in (*accent, ".", *glyph))


@lru_cache(maxsize=256)
def capitals(text: str, scale: int = 1) -> Bitmap:
    """Five pixels high, and three more with accents. What `can_spell` refuses is left out."""
    letters = [letter for letter in _letters(text) if can_spell(letter)] or [" "]
    plain = all(len(letter) == 1 for letter in letters)
    rows = map(
        ".".join, zip(*(_CAPITALS[each] if plain else _accented(each) for each in letters), strict=True)
    )
    return tuple("".join(pixel * scale for pixel in row) for row in rows for _ in range(scale))


def banner(text: str, scale: int = 1) -> Bitmap:
    """Capitals that keep half a row from whatever is above, unless their accents take that room."""
    bitmap = capitals(text, scale)
    return lowered(bitmap) if len(bitmap) == 5 * scale else bitmap


def fits(bitmap: Bitmap, *, width: int, rows: int) -> bool:
    return len(bitmap[0]) <= width and rows_of(bitmap) <= rows


def rows_of(bitmap: Bitmap) -> int:
    return (len(bitmap) + 1 + (len(bitmap) > _TALLEST_AS_TEXT)) // 2  # with its shadow


def lowered(bitmap: Bitmap) -> Bitmap:
    """By half a row, to keep it from whatever is above."""
    return ("." * len(bitmap[0]), *bitmap)


@lru_cache(maxsize=512)
def _sprite(bitmap: Bitmap, colour: int) -> Sprite:
    return coloured(bitmap, {"#": colour})


@lru_cache(maxsize=512)
def _as_text(bitmap: Bitmap, ascii_only: bool) -> tuple[str, ...]:
    blocks = dict(zip(("..", "#.", ".#", "##"), ' "m#' if ascii_only else " ▀▄█", strict=True))
    rows = (*bitmap, "." * len(bitmap[0]))
    return tuple(
        "".join(blocks[above + below] for above, below in zip(*pair, strict=True))
        for pair in zip(rows[::2], rows[1::2], strict=False)
    )


def draw(picture: Picture, x: int, y: int, bitmap: Bitmap, colour: int, shadow: int = Colour.PAGE) -> None:
    """Small lettering is sent as text in one style, which takes far fewer bytes than pixels do."""
    if has_pixels(picture.look) and len(bitmap) > _TALLEST_AS_TEXT:
        picture.stamp(x + 1, 2 * y + 1, _sprite(bitmap, shadow))
        picture.stamp(x, 2 * y, _sprite(bitmap, colour))
    else:
        for row, text in enumerate(_as_text(bitmap, picture.look.ascii_only)):
            picture.put(x, y + row, Run(text, colour))


def draw_value(picture: Picture, box: Region, value: str, colour: int, shadow: int, *, low: bool) -> None:
    """In ASCII, digits are made of whole blank cells in their colour."""
    bitmap = digits(value, box.height)
    if not picture.look.ascii_only or box.height < 5:
        draw(picture, box.x, box.y, lowered(bitmap) if low else bitmap, colour, shadow)
        return
    if box.height == 5:
        widened = ([row[:2] + row[2] * 4 + row[3:] for row in _SMALL_DIGITS[digit]] for digit in value)
        rows = list(map("..".join, zip(*widened, strict=True)))
    else:
        rows = list(bitmap[::2])
    picture.stamp(box.x, 2 * box.y, _sprite(tuple(row for row in rows for _ in range(2)), colour))
