"""The middle of the table: the claim to beat, the cup, and what the last lift showed."""

from typing import NamedTuple

from engine.game.dice import TOP, Dice, value_of
from engine.game.events import Lifted, Passed, Rerolled, Rolled
from engine.game.public import Outcome
from engine.game.view import GameView
from engine.live.events import Happened
from engine.live.views import TableView
from tui.draw import art
from tui.draw.canvas import Box, Canvas, Run
from tui.draw.cells import first_fit, wrap
from tui.draw.inks import Ink
from tui.table.layout import Layout
from tui.table.scene import Scene
from tui.words import coach, events, status
from tui.words.language import Words
from tui.words.settings import table_summary
from tui.words.values import nickname


class Zones(NamedTuple):
    """Each of the first two has a caption, the dice, and in a roomy window a note."""

    claim: Box
    cup: Box
    story: Box | None
    foot: Box  # for the ladder
    dice: art.DieSize


def zones(plan: Layout) -> Zones:
    felt, size = plan.felt, plan.dice
    if plan.compact:
        top, half = felt.rows(0, felt.height - 1), felt.width // 2
        return Zones(top.columns(0, half), top.columns(half, half), None, felt.row(-1), size)
    padding = int(felt.height > size.height + 3)
    top, width = felt.rows(padding, size.height + 2), size.pair_width + (2 if felt.width < 90 else 4)
    top = top.centred(min(felt.width, 2 * width + 44), top.height)
    story = top.columns(2 * width + 2, top.width - 2 * width - 3)
    return Zones(top.columns(1, width), top.columns(1 + width, width), story, felt.row(-1 - padding), size)


def shows_rules(view: TableView) -> bool:
    """Before the first game, and when the options have changed since the last one."""
    if view.phase != "over":
        return view.phase == "waiting"
    news = (event.what for event in reversed(view.log) if isinstance(event, Happened))
    return next((what for what in news if what in ("options", "won")), None) == "options"


def revealed(game: GameView) -> Outcome | None:
    """The lift stays on the felt until the next roll."""
    outcome = game.outcome
    if outcome is None or game.round_events:
        return None
    return outcome if game.turn or outcome.loss.out else None


def draw_welcome(canvas: Canvas, plan: Layout, scene: Scene) -> None:
    _, view = scene.words, scene.view
    box = plan.felt.inset(1 if plan.compact else 3)
    command = status.invitation(scene.arrival, view)
    parts = [(_("Invite your friends:"), Ink.FELT_DIM), (command, Ink.FELT_ACCENT)] if command else []
    game, *details = table_summary(_, view)
    parts += [(game, Ink.FELT_STRONG), (" ".join(details), Ink.FELT)]
    height = _rows(parts, box)
    if command and height < box.height:
        parts.insert(2, (" ", Ink.FELT))
    top = max(0, box.height - height - 1) // 2
    box = box.rows(top, box.height - top)
    for text, ink in parts:
        box = canvas.paragraph(box, text, ink, "centre", may_cut=True)


def draw_play(canvas: Canvas, where: Zones, scene: Scene, game: GameView) -> None:
    _ = scene.words
    if outcome := revealed(game):
        _draw_reveal(canvas, where, scene, game, outcome)
    else:
        _draw_claim(canvas, where, _, game)
        _draw_cup(canvas, where, scene, game)
    if where.story and scene.cup_raised is None:
        _draw_story(canvas, where.story, scene, game)


def _labelled(
    canvas: Canvas, zone: Box, size: art.DieSize, caption: str, note: str = "", ink: Ink = Ink.FELT
) -> Box:
    """Returns the room for the dice."""
    canvas.text(zone.row(0), caption, ink, "centre")
    if zone.height > size.height + 1:
        canvas.text(zone.row(-1), note, Ink.FELT, "centre", may_cut=True)
    return zone.rows(1, size.height)


def _draw_dice(canvas: Canvas, box: Box, dice: Dice, size: art.DieSize) -> None:
    art.pair(canvas, box, dice, size, Ink.DIE_TOP if value_of(dice) == TOP else Ink.DIE, Ink.DIE_EDGE)


def _draw_claim(canvas: Canvas, where: Zones, _: Words, game: GameView) -> None:
    zone, claim = where.claim, game.claim
    if claim is None:
        caption = _("no claim yet") if game.turn else ""
        art.empty_pair(
            canvas, _labelled(canvas, zone, where.dice, caption, ink=Ink.FELT_DIM), where.dice, Ink.FELT_DIM
        )
        return
    caption = _("to beat: {value}", value=claim.value)
    if name := nickname(_, game.rules, claim.value):
        caption = first_fit(
            zone.width, _("{name}!", name=name) if claim.value == TOP else f"{caption}, {name}", caption
        )
    box = _labelled(canvas, zone, where.dice, caption, _("says {name}", name=claim.by), Ink.FELT_ACCENT)
    art.claim(canvas, box, claim.value, where.dice)


def _draw_cup(canvas: Canvas, where: Zones, scene: Scene, game: GameView) -> None:
    _, zone, size = scene.words, where.cup, where.dice
    if scene.dice:
        caption = first_fit(zone.width, _("only you see this"), _("your dice"))
        box = _labelled(
            canvas, zone, size, caption, status.about_my_dice(_, game, scene.dice), Ink.FELT_STRONG
        )
        _draw_dice(canvas, box._replace(x=box.x + scene.shake), scene.dice, size)
    else:
        caption = _("hidden (h)") if scene.hiding_dice else _("under the cup") if game.round_events else ""
        box = _labelled(canvas, zone, size, caption, _about_the_cup(_, game), Ink.FELT_DIM)
        art.cup(canvas, box._replace(x=box.x + scene.shake), size, "?" if game.round_events else "")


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


def _draw_reveal(canvas: Canvas, where: Zones, scene: Scene, game: GameView, outcome: Outcome) -> None:
    _, call, size = scene.words, outcome.call, where.dice
    value = call.value if isinstance(call, Lifted) else TOP
    caption, note = _("the claim: {value}", value=value), _("said by {name}", name=call.claimant)
    art.claim(canvas, _labelled(canvas, where.claim, size, caption, note, Ink.FELT_STRONG), value, size)
    if not isinstance(call, Lifted):
        art.cup(canvas, _labelled(canvas, where.cup, size, _("never shown"), ink=Ink.FELT_STRONG), size)
        return
    rising = scene.cup_raised is not None
    caption = "..." if rising else _("the dice: {value}", value=value_of(call.dice))
    box = _labelled(canvas, where.cup, size, caption, _("lifted by {name}", name=call.by), Ink.FELT_STRONG)
    raised = size.height if scene.cup_raised is None else round(scene.cup_raised * size.height)
    _draw_dice(canvas, box, call.dice, size)
    canvas.fill(box.rows(0, size.height - raised), Ink.FELT)
    art.cup(canvas, box, size, raised=raised)


def verdict_ink(outcome: Outcome) -> Ink:
    if not isinstance(outcome.call, Lifted):
        return Ink.PICK
    return Ink.BANNER_GOOD if outcome.call.truthful else Ink.BANNER_BAD


def _draw_story(canvas: Canvas, box: Box, scene: Scene, game: GameView) -> None:
    _, fresh = scene.words, revealed(game)
    parts: list[Run] = []
    if game.turn is None:
        parts.append((events.result(_, game.winners), Ink.PICK))
    if fresh:
        if game.turn:
            parts.append((events.verdict(_, fresh.call), verdict_ink(fresh)))
        why = (events.explanation(_, game.rules, fresh.call), Ink.FELT)
        parts.append((events.loss(_, game.rules, fresh.loss) + ".", Ink.FELT_ACCENT))
        # With very long names it has to go. The dice beside it tell the same.
        if _rows([*parts, why], box) <= box.height:
            parts.insert(-1, why)
    elif game.turn:
        if scene.coach and game.claim:
            parts += [(coach.odds(_, game), Ink.FELT), (" ", Ink.FELT)]
        if game.outcome:
            told = "" if game.claim else events.explanation(_, game.rules, game.outcome.call)
            loss = events.loss(_, game.rules, game.outcome.loss)
            parts += [(_("Last round:"), Ink.FELT_DIM), (f"{told} {loss}.".strip(), Ink.FELT_DIM)]
    _stack(canvas, box, parts)


def _rows(parts: list[Run], box: Box) -> int:
    return sum(len(wrap(text, box.width)) for text, _ink in parts)


def _stack(canvas: Canvas, box: Box, parts: list[Run]) -> None:
    """Centred from top to bottom. Inks that are not the felt's make banners."""
    spare = box.height - _rows(parts, box)
    banners = (Ink.PICK, Ink.BANNER_GOOD, Ink.BANNER_BAD)
    top = max(0, spare) // 2
    box = box.rows(top, box.height - top)
    for text, ink in parts:
        if ink in banners:
            canvas.fill(box.rows(0, min(box.height, len(wrap(text, box.width)))), ink)
        box = canvas.paragraph(box, text, ink, "centre")
        if ink in banners and spare > 1:
            box = box.rows(1, box.height - 1)
