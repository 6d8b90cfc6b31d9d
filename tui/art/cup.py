"""The leather cup, upside down, with a band in the colour of whoever holds it."""

from functools import lru_cache

from textual.geometry import Region

from tui.art.palette import Colour
from tui.art.picture import Picture, Sprite, has_pixels, sprite
from tui.art.text import Run


@lru_cache(maxsize=256)
def _cup(width: int, height: int, band: int) -> Sprite:
    rim, band_top, band_height = max(1, height // 10), round(height * 0.25), max(1, height // 7)
    rows: list[list[int | None]] = []
    for y in range(height):
        margin = int((0.7 + height * 0.16) * (1 - y / height)) + (y == 0)
        row: list[int | None] = []
        for x in range(width - 2 * margin):
            across = (x + 0.5) / (width - 2 * margin)
            if band_top <= y < band_top + band_height:
                row.append(band)
            elif across > 0.78 or y >= height - rim:
                row.append(Colour.LEATHER_SHADE)
            else:
                row.append(Colour.LEATHER_LIGHT if 0.12 < across < 0.32 or y == 0 else Colour.LEATHER)
        rows.append([*[None] * margin, *row, *[None] * margin])
    return sprite(rows)


def draw_cup(picture: Picture, box: Region, band: int, raised: int = 0) -> None:
    """Covers whatever is behind it. `raised` is in pixels."""
    x, y, width, height = box
    if has_pixels(picture.look):
        picture.erase(Region(x, y - raised // 2, width, height))
        picture.stamp(x, 2 * y - raised, _cup(width, 2 * height, band))
        return
    for row in range(height):
        margin = min(height - 1 - row, (height - 1 - row) * width // (5 * height) + 1)
        inside = ("=" if row == height - 1 else "-" if row == 0 else " ") * (width - 2 * margin - 2)
        picture.put(x + margin, y + row - raised // 2, Run(f"/{inside}\\", Colour.BLACK, on=Colour.LEATHER))


def draw_small_cup(picture: Picture, x: int, y: int, band: int) -> None:
    """Seven cells by three in few styles, because it moves with every claim."""
    if not has_pixels(picture.look):
        draw_cup(picture, Region(x, y, 7, 3), band)
        return
    picture.put(x + 1, y, Run("▐███▌", Colour.LEATHER))
    picture.put(x + 1, y + 1, Run("▄▄▄▄▄", Colour.LEATHER, on=band))
    picture.put(x, y + 2, Run("▐█████▌", Colour.LEATHER))
