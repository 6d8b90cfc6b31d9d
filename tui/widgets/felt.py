"""The felt during a game: the claim to beat, the cup, my dice, and what a lift showed."""

from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace
from textual.geometry import Region

from engine.game.dice import Dice, Value
from tui.art import lettering
from tui.art.cup import draw_cup, draw_small_cup
from tui.art.dice import draw_pair
from tui.art.palette import Colour
from tui.art.picture import Align, Picture, Rows
from tui.art.table import draw_table
from tui.art.text import Line, Paragraph, Run, first_fit, line_width, lines_of, width_of
from tui.runtime import Lines, ValueWidget
from tui.terminal import Look
from tui.widgets.felt_layout import RAILED_ROWS, Exhibit, FeltLayout, cup_before, felt_layout
from tui.widgets.felt_text import FeltText, draw_felt_text
from tui.widgets.places import Place

_CHAIN_WIDTH = 50
_ORDINARY_ROWS = 14  # of the felt


class ChainLink(Struct, frozen=True, cache_hash=True, gc=False):
    """One claim in the round's chain. The last has no value: it is whoever must answer."""

    name: str
    colour: int
    value: str


class Verdict(Struct, frozen=True, cache_hash=True, gc=False):
    word: str
    colour: int
    loss: str
    why: str


class Cup(Struct, frozen=True, cache_hash=True, gc=False):
    band: int
    before: Place | None = None  # a seat; otherwise it stands in the middle
    coming_from: Place | None = None
    travelled: float = 1
    shake: int = 0  # columns
    raised: float = 0  # of its height


class RoundValue(Struct, frozen=True, cache_hash=True, gc=False):
    look: Look
    ends: bool  # there are seats to the left and right
    claim: Value | None
    claim_words: tuple[Paragraph, ...]  # a caption, and then what is said if there is room
    dice: Dice | None
    cup: Cup | None
    cup_words: tuple[Paragraph, ...]
    chain: tuple[ChainLink, ...] = ()
    top: str = ""  # the name of 21, while it stands
    lifted: bool = False
    verdict: Verdict | None = None
    shake: int = 0  # of my dice
    flash: bool = False


def draw_felt(value: RoundValue | FeltText, width: int, height: int) -> Lines:
    """Each viewer sits at the near side, so as a rule only the cup's place differs between their screens."""
    if not (isinstance(value, RoundValue) and value.cup and value.cup.before):
        return _felt(value, width, height).lines()
    picture, cup = _felt(replace(value, cup=None), width, height), value.cup
    lines, box = picture.lines(), cup_before(value.cup.before, width, height)
    if height >= RAILED_ROWS:
        if cup.coming_from:
            start = cup_before(cup.coming_from, width, height).offset
            box = box.at_offset(start.blend(box.offset, cup.travelled))
        x, y, columns, rows = box
        lines[y : y + rows] = _with_cup(picture.rows(y, y + rows), x + cup.shake, columns, cup.band)
    return lines


@lru_cache(maxsize=512)
def _with_cup(rows: Rows, x: int, width: int, band: int) -> Lines:
    """The cup comes to the same few places, turn after turn."""
    picture = Picture.of(rows)
    if picture.area.height == 3:
        draw_small_cup(picture, x, 0, band)
    else:
        draw_cup(picture, Region(x, 0, width, picture.area.height), band)
    return picture.lines()


@lru_cache(maxsize=64)
def _felt(value: RoundValue | FeltText, width: int, height: int) -> Picture:
    if isinstance(value, FeltText):
        picture = _bare(
            value.look, width, height, Colour.GOLD if value.red else Colour.RAIL, value.red
        ).copy()
        draw_felt_text(picture, value)
        return picture
    second: Exhibit = "dice" if value.dice or value.lifted else "cup" if value.cup else None
    where = felt_layout(
        width, height, claim=bool(value.claim), second=second, lifted=value.lifted, ends=value.ends
    )
    rail = value.verdict.colour if value.verdict else Colour.GOLD if value.top else Colour.RAIL
    ground = _bare(value.look, width, height, rail, bool(value.top))
    picture = _with_claim(ground, where, value.claim, bool(value.top), value.flash).copy()
    _draw_round(picture, where, value)
    return picture


@lru_cache(maxsize=128)
def _with_claim(ground: Picture, where: FeltLayout, claim: Value | None, red: bool, flash: bool) -> Picture:
    """The large digits are the same at every table."""
    picture = ground.copy()
    if claim:
        colour, shadow = Colour.WHITE if flash else Colour.GOLD, _shadow(red)
        # Large digits have a shadow, which would reach into a row of text right below them.
        low = where.foot.height > 0 if where.rows <= 5 else not where.beside and picture.area.width >= 60
        lettering.draw_value(picture, where.claim, claim, colour, shadow, low=low)
    return picture


def _shadow(red: bool) -> int:
    return Colour.RED_FELT_SHADE if red else Colour.FELT_SHADE


@lru_cache(maxsize=32)
def _bare(look: Look, width: int, height: int, rail: int, red: bool) -> Picture:
    if height < RAILED_ROWS:
        return Picture(look, width, height, Colour.RED_FELT if red else Colour.FELT)
    picture = Picture(look, width, height)
    draw_table(picture, rail, red=red)
    return picture


def _draw_round(picture: Picture, where: FeltLayout, shown: RoundValue) -> None:
    cup, shadow = shown.cup, _shadow(bool(shown.top))
    if shown.dice:
        draw_pair(picture, where.cup.x + shown.shake, where.cup.y, shown.dice, where.rows)
    _draw_words(picture, where, shown, shadow)
    if shown.verdict:
        _draw_verdict(picture, where, shown.verdict, shadow)
    elif where.foot.height:
        dim = Colour.RED_FELT_DIM if shown.top else Colour.FELT_DIM
        picture.line(*_chain(where.foot, picture.area.height, shown.chain, dim), may_cut=True)
    if cup:
        more = 1 + where.rows // 3  # to hide two dice
        box = where.cup.grow((where.rows // 5, more, 0, more)) if shown.lifted else where.cup
        draw_cup(picture, box.translate((cup.shake, 0)), cup.band, round(cup.raised * 2 * where.rows))


def _draw_name_of_top(picture: Picture, where: FeltLayout, top: str, shadow: int) -> Region:
    """Beside the digits, if it fits. Returns the room that the claim's words keep."""
    claim, words = where.claim, where.claim_words
    for scale in (2, 1):
        name = lettering.capitals(top, scale)
        width, rows, gap = len(name[0]), lettering.rows_of(name), 3 * scale
        if claim.x - gap - width < 4 + 2 * scale or rows + 2 > claim.height:
            continue
        y = claim.y + (claim.height - rows - where.beside) // 2
        lettering.draw(picture, claim.x - gap - width, y, name, Colour.WHITE, shadow)
        if where.beside:
            return Region(words.x, y + rows, words.width, claim.bottom - y - rows)
        if not where.cup.width:
            lettering.draw(picture, claim.right + gap, y, name, Colour.WHITE, shadow)
        break
    return words


def _draw_words(picture: Picture, where: FeltLayout, shown: RoundValue, shadow: int) -> None:
    left, right = where.claim_words, where.cup_words
    if shown.top and not shown.lifted:
        left = _draw_name_of_top(picture, where, shown.top, shadow)
    if where.beside:
        _draw_as_fits(picture, left, shown.claim_words, "right")
        _draw_as_fits(picture, right, shown.cup_words, "left")
    elif where.claim.width and where.cup.width:
        for box, art, words in ((left, where.claim, shown.claim_words), (right, where.cup, shown.cup_words)):
            for line in lines_of(words[:1], 999):
                size = min(box.width, line_width(line))
                x = max(box.x, min(box.right - size, art.x + (art.width - size) // 2))
                picture.line(Region(x, box.y, size, 1), line, may_cut=True)
    else:
        caption, *rest = shown.claim_words[:1] + shown.cup_words or (Paragraph("", Colour.FELT_TEXT),)
        picture.line(left, caption.lines(999)[0], "centre", may_cut=True)
        _draw_as_fits(picture, right, tuple(rest), "centre")


def _draw_as_fits(picture: Picture, box: Region, words: tuple[Paragraph, ...], align: Align) -> None:
    """Whole paragraphs, from the first on, which stays in its row while it can."""
    lines: list[Line] = []
    for paragraph in words:
        more = paragraph.lines(box.width)
        if len(lines) + len(more) > box.height:
            break
        lines += more
    top = max(0, min((box.height - 2) // 2, box.height - len(lines)))
    picture.block(box.shrink((top, 0, 0, 0)), lines, align)


@lru_cache(maxsize=64)
def _chain(box: Region, height: int, chain: tuple[ChainLink, ...], dim: int) -> tuple[Region, Line, Align]:
    """A chain that is too long loses its start.

    In an ordinary terminal it grows from a fixed place, and begins again when that is full, since moving
    it would double the bytes of a claim.
    """
    fixed = box.width > 60 and height < _ORDINARY_ROWS
    box = box.shrink((0, (box.width - _CHAIN_WIDTH) // 2 if fixed else 1) * 2)
    runs: list[Run] = []
    room, cut = box.width - 2, False
    for link, following in pairwise(chain):
        runs += Run(f"{link.name} {link.value}", link.colour), Run(" → ", dim)
        room -= line_width(runs[-2:])
        while len(runs) > 2 and room < width_of(following.name):
            lost = len(runs) - 2 if fixed else 2
            runs, room, cut = runs[lost:], room + line_width(runs[:lost]), True
    line = (Run("… " * cut, dim), *runs, Run(chain[-1].name, chain[-1].colour)) if runs else ()
    return box, line, "left" if fixed else "centre"


def _draw_verdict(picture: Picture, where: FeltLayout, verdict: Verdict, shadow: int) -> None:
    """In large capitals if there is room, and otherwise on the plate that says who pays."""
    heading, foot, width = where.heading, where.foot, picture.area.width
    words = (lettering.banner(verdict.word, scale) for scale in (2, 1))
    word = next(
        (each for each in words if lettering.fits(each, width=heading.width, rows=heading.height)), None
    )
    if word:
        colour = Colour.LIGHT_RED if verdict.colour == Colour.RED else verdict.colour
        lettering.draw(picture, (width - len(word[0])) // 2, heading.y, word, colour, shadow)
    if foot.height > 1:
        row, below = foot.split_horizontal(1)
    elif heading.height:  # a plate on the rail
        row, below = foot.translate((0, 1)), foot
    else:
        row, below = Region(0, foot.y if foot.height else 0, width, 1), Region()
        picture.erase(row)
    text = first_fit(row.width - 2, verdict.loss if word else f"{verdict.word} {verdict.loss}", verdict.word)
    front = Colour.WHITE if verdict.colour == Colour.RED else Colour.BLACK
    padding = " " * min(3, (row.width - width_of(text)) // 2)
    picture.line(row, (Run(f"{padding}{text}{padding}", front, "bold", verdict.colour),), "centre")
    _draw_as_fits(picture, below.shrink((0, 2) * 2), (Paragraph(verdict.why, Colour.FELT_TEXT),), "centre")


class Felt(ValueWidget[RoundValue | FeltText]):
    draw = staticmethod(draw_felt)
