"""A target for a thumb."""

from collections.abc import Sequence

from textual.geometry import Region

from tui.art.picture import Picture, has_pixels
from tui.art.text import Line


def draw_button(picture: Picture, box: Region, face: int, label: Sequence[Line]) -> None:
    """All of `box` takes the tap. Its last column and, if they can, its outer pixels stay free."""
    inside = Region(box.x, box.y, box.width - 1, box.height)
    if len(label) == 1 and has_pixels(picture.look):
        picture.fill_pixels(inside.x, 2 * inside.y + 1, inside.width, box.height + 1, face)
    else:
        picture.fill(inside, face)
    picture.block(inside, [()] * (len(label) == 1) + list(label), "centre")
