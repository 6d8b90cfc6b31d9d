"""The middle of the table: the claim to beat, the cup, and what the last lift showed."""

from functools import lru_cache
from typing import NamedTuple

from engine.game.dice import TOP, Dice, Value, value_of
from engine.game.events import Conceded, Lifted, Passed, Rerolled, Rolled
from engine.game.public import Outcome
from engine.game.view import GameView
from tui.draw import art
from tui.draw.canvas import Box, Canvas
from tui.draw.cells import first_fit
from tui.draw.inks import Ink
from tui.draw.parts import part
from tui.table.layout import Layout
from tui.table.scene import Scene
from tui.text import status
from tui.text.language import Words
from tui.text.values import nickname


class Zones(NamedTuple):
    claim: Box
    cup: Box
    story: Box | None
    foot: Box  # for the ladder
    dice: art.DieSize


class Exhibit(NamedTuple):
    """What stands in the claim's zone or the cup's. With none of the three, two empty places."""

    caption: str
    note: str  # left out in a small window
    ink: Ink
    claim: Value | None = None
    dice: Dice | None = None
    cup: str | None = None  # what is written on it
    raised: float = 0
    shake: int = 0


@lru_cache(maxsize=256)
def zones(plan: Layout) -> Zones:
    felt, size = plan.felt, plan.dice
    if plan.compact:
        top, half = felt.rows(0, felt.height - 1), felt.width // 2
        return Zones(top.columns(0, half), top.columns(half, half), None, felt.row(-1), size)
    padding = int(felt.height > size.height + 3)
    top, width = felt.rows(padding, size.height + 2), size.pair_width + (2 if felt.width < 90 else 4)
    top = top.centred(min(felt.width, 2 * width + 44), top.height)
    story = top.columns(2 * width + 2, top.width - 2 * width - 3)
    foot = felt.row(-1 - padding).inset(2)
    return Zones(top.columns(1, width), top.columns(1 + width, width), story, foot, size)


def revealed(game: GameView) -> Outcome | None:
    """The lift stays on the felt until the next claim. Only the opener needs the place sooner, to roll."""
    outcome = game.outcome
    if game.turn is None:
        return outcome if outcome and outcome.loss.out and not game.round_events else None
    return None if game.claim or (game.rolled and game.turn == game.you) else outcome


def draw_claim_and_cup(canvas: Canvas, where: Zones, scene: Scene, game: GameView) -> None:
    _, width = scene.words, where.claim.width
    if outcome := revealed(game):
        claim, cup = _reveal(_, outcome.call, scene.cup_raised)
    else:
        claim, cup = _standing_claim(_, game, width), _cup(scene, game, width)
    _draw_exhibit(canvas, where.claim, where.dice, claim)
    _draw_exhibit(canvas, where.cup, where.dice, cup)


def _standing_claim(_: Words, game: GameView, width: int) -> Exhibit:
    claim = game.claim
    if claim is None:
        return Exhibit(_("no claim yet") if game.turn else "", "", Ink.FELT_DIM)
    caption = _("to beat: {value}", value=claim.value)
    if name := nickname(_, game.rules, claim.value):
        caption = first_fit(
            width, _("{name}!", name=name) if claim.value == TOP else f"{caption}, {name}", caption
        )
    return Exhibit(caption, _("says {name}", name=claim.by), Ink.FELT_ACCENT, claim=claim.value)


def _cup(scene: Scene, game: GameView, width: int) -> Exhibit:
    _ = scene.words
    if game.dice:
        caption = first_fit(width, _("only you see this"), _("your dice"))
        note = status.about_my_dice(_, game, game.dice)
        return Exhibit(caption, note, Ink.FELT_STRONG, dice=game.dice, shake=scene.shake)
    if not game.round_events:
        return Exhibit("", "", Ink.FELT_DIM, cup="")
    caption = _("hidden (h)") if scene.hiding_dice else _("under the cup")
    return Exhibit(caption, _about_the_cup(_, game), Ink.FELT_DIM, cup="?", shake=scene.shake)


def _about_the_cup(_: Words, game: GameView) -> str:
    """Whether the player who answers for these dice has seen them. All of it is public."""
    last = game.round_events[-1:] if game.rolled else game.round_events[-2:]
    for event in reversed(last):
        match event:
            case Passed():
                return _("passed on unseen")
            case Rolled(blind=True) | Rerolled():
                return _("rolled unseen")
    return ""


def _reveal(_: Words, call: Lifted | Conceded, raised: float | None) -> tuple[Exhibit, Exhibit]:
    value, ink = call.value if isinstance(call, Lifted) else TOP, Ink.FELT_STRONG
    claim = Exhibit(
        _("the claim: {value}", value=value), _("said by {name}", name=call.claimant), ink, claim=value
    )
    if isinstance(call, Conceded):
        return claim, Exhibit(_("never shown"), "", ink, cup="?")
    note = _("lifted by {name}", name=call.by)
    if raised is None:
        return claim, Exhibit(_("the dice: {value}", value=value_of(call.dice)), note, ink, dice=call.dice)
    return claim, Exhibit("...", note, ink, dice=call.dice, cup="?", raised=raised)


@part
def _draw_exhibit(canvas: Canvas, zone: Box, size: art.DieSize, shown: Exhibit) -> None:
    canvas.fill(zone, Ink.FELT)
    canvas.text(zone.row(0), shown.caption, shown.ink, "centre")
    if zone.height > size.height + 1:
        canvas.text(zone.row(-1), shown.note, Ink.FELT, "centre", may_cut=True)
    box = Box(zone.x + shown.shake, zone.y + 1, zone.width, size.height)
    if shown.dice:
        ink = Ink.DIE_TOP if value_of(shown.dice) == TOP else Ink.DIE
        art.pair(canvas, box, shown.dice, size, ink, Ink.DIE_EDGE)
    if shown.cup is not None:
        raised = round(shown.raised * size.height)
        canvas.fill(box.rows(0, size.height - raised)._replace(x=zone.x), Ink.FELT)
        art.cup(canvas, box, size, shown.cup, raised)
    elif shown.claim:
        art.claim(canvas, box, shown.claim, size)
    elif not shown.dice:
        art.empty_pair(canvas, box, size, Ink.FELT_DIM)
