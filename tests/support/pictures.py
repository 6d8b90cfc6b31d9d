"""Draws an emulated terminal as a PNG, cell by cell, so that a picture shows what a client would."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

CELL = (10, 20)
_NAMED = {
    "black": "000000",
    "red": "cd3131",
    "green": "0dbc79",
    "brown": "c4a000",
    "blue": "1f3fa8",
    "magenta": "bc3fbc",
    "cyan": "11a8cd",
    "white": "d3d7cf",
    "brightblack": "767676",
    "brightred": "f14c4c",
    "brightgreen": "23d18b",
    "brightbrown": "f5f543",
    "brightyellow": "f5f543",
    "brightblue": "6d9eff",
    "brightmagenta": "d670d6",
    "bfightmagenta": "d670d6",  # pyte's spelling, as a background
    "brightcyan": "55dcf0",
    "brightwhite": "ffffff",
}
# Lines are drawn and not set in type, so that they join as they do in a terminal: up, down, left, right.
_ARMS = dict(zip("─│┌┐└┘", ["lr", "ud", "dr", "dl", "ur", "ul"], strict=True))

# So are blocks: where they begin and end, in eighths from the top of the cell.
_BLOCKS = {"▀": (0, 4)} | {char: (7 - index, 8) for index, char in enumerate("▁▂▃▄▅▆▇█")}


@cache
def _font(bold, wide):
    name = "NotoSansCJK-Regular.ttc" if wide else "DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"
    return ImageFont.truetype(name, 16.6)


def _colours(char):
    front = "d0d0d0" if char.fg == "default" else _NAMED.get(char.fg, char.fg)
    back = "101010" if char.bg == "default" else _NAMED.get(char.bg, char.bg)
    return (f"#{back}", f"#{front}") if char.reverse else (f"#{front}", f"#{back}")


def picture(screen):
    width, height = CELL
    image = Image.new("RGB", (screen.columns * width, screen.lines * height))
    pen = ImageDraw.Draw(image)
    cells = [
        (x * width, y * height, screen.buffer[y][x])
        for y in range(screen.lines)
        for x in range(screen.columns)
    ]
    for x, y, char in cells:
        pen.rectangle((x, y, x + width, y + height), _colours(char)[1])
    for x, y, char in cells:
        colour, centre = _colours(char)[0], (x + width // 2, y + height // 2)
        ends = {
            "u": (centre[0], y),
            "d": (centre[0], y + height),
            "l": (x, centre[1]),
            "r": (x + width, centre[1]),
        }
        for arm in _ARMS.get(char.data, ""):
            pen.line((centre, ends[arm]), colour)
        if char.data in _BLOCKS:
            top, bottom = (y + height * eighths // 8 for eighths in _BLOCKS[char.data])
            pen.rectangle((x, top, x + width - 1, bottom - 1), colour)
        elif char.data in ("▌", "▐"):
            left = x + width // 2 * (char.data == "▐")
            pen.rectangle((left, y, left + width // 2 - 1, y + height - 1), colour)
        elif char.data.strip() and char.data not in _ARMS:
            pen.text((x, y + 15), char.data, colour, _font(char.bold, cell_len(char.data) > 1), anchor="ls")
        if char.underscore:
            pen.line((x, y + height - 2, x + width, y + height - 2), colour)
    return image


def sheet(images, width):
    """Several pictures in rows of at most that many pixels."""
    places, x, y, bottom = [], 0, 0, 0
    for image in images:
        if x and x + image.width > width:
            x, y = 0, bottom
        places.append((x, y))
        x, bottom = x + image.width + 12, max(bottom, y + image.height + 12)
    right = max(x + image.width for (x, _), image in zip(places, images, strict=True))
    page = Image.new("RGB", (right, bottom - 12), "#555555")
    for place, image in zip(places, images, strict=True):
        page.paste(image, place)
    return page
