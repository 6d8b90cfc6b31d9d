"""The head of the lobby: who I am, and the game's name on a piece of felt."""

from typing import NamedTuple

from textual.geometry import Region, Size

from tui.art import dice, lettering
from tui.art.palette import Colour
from tui.art.picture import Picture
from tui.art.text import Run, wrap
from tui.runtime import Lines, ValueWidget
from tui.terminal import Look

_TEXT_COLUMNS = 42


class Title(NamedTuple):
    look: Look
    name: str


def _draw(title: Title, width: int, height: int) -> Lines:
    _, picture = title.look.words, Picture(title.look, width, height)
    picture.fill(Region(0, 0, width, 1), Colour.PANEL)
    x = picture.put(1, 0, Run("Mia", Colour.ACCENT, "bold"), Run(f"  {_('Lobby')}", Colour.TEXT))
    picture.line(Region(x + 1, 0, width - x - 2, 1), (Run(title.name, Colour.ACCENT),), "right", may_cut=True)
    if height > 1:
        _draw_felt(picture, Region(0, 1, width, height - 2))
    return picture.lines()


def _draw_felt(picture: Picture, felt: Region) -> None:
    picture.fill(felt, Colour.FELT)
    dice_rows = felt.height - 2
    beside = dice.pair_width(dice_rows) + 3
    left = max(1, (felt.width - beside - _TEXT_COLUMNS) // 2)
    dice.draw_pair(picture, left, felt.y + 1, (2, 1), dice_rows)
    name = lettering.capitals("Mia", 2 if dice_rows > 5 else 1)
    lettering.draw(picture, left + beside, felt.y + 1, name, Colour.GOLD, Colour.FELT_SHADE)
    top = felt.y + 1 + lettering.rows_of(name)
    motto = wrap(
        picture.look.words("Two dice, one cup, and a straight face."), felt.width - left - beside - 1
    )
    if top + len(motto) <= felt.bottom:
        for row, text in enumerate(motto, top):
            picture.put(left + beside, row, Run(text, Colour.FELT_TEXT))


class TitleBar(ValueWidget[Title]):
    draw = staticmethod(_draw)

    def fit(self, title: Title, window: Size) -> None:
        dice_rows = 7 if window.height >= 36 and window.width >= 80 else 5 if window.height >= 22 else 0
        if title.look.touch and window.height < 30:
            dice_rows = 0  # rows for thumbs need the room
        self.styles.height = dice_rows + 4 if dice_rows else 1
        self.show(title)
