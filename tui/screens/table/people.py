"""What the seats show during a game, and the finale after it."""

from functools import lru_cache
from math import ceil
from operator import attrgetter

from msgspec.structs import replace

from engine.game.events import Uncovered
from engine.game.public import Outcome
from engine.game.rules import Rules
from engine.table.views import Finale, SeatView
from tui.art.faces import Mood
from tui.art.palette import Colour, player_fill
from tui.art.text import Paragraph, Run, marked, naming
from tui.screens.table.scene import Scene
from tui.text import events, finale, reading
from tui.text.language import Words
from tui.text.values import presence
from tui.widgets.finale import FinaleValue, Placing
from tui.widgets.seats import Card, Count, SeatsValue

_ABSENCE = attrgetter("out", "away", "stand_in", "stand_in_at")
_Moods = tuple[tuple[Mood, tuple[Run, ...]], ...]


def seats(scene: Scene) -> list[SeatsValue]:
    view, game, outcome = scene.view, scene.view.game, scene.revealed
    rules, turn = (game.rules, game.turn) if game else (view.rules, None)
    moods: _Moods = (("calm", ()),) * len(view.seats)
    if outcome or scene.reactions or view.my_call or any(map(any, map(_ABSENCE, view.seats))):
        moods = tuple([_mood(scene, seat, outcome) for seat in view.seats])
    owner, me = None if game or view.shared else view.owner, game and game.you if view.shared else view.you
    cards = _cards(scene.look.words, view.seats, moods, rules, turn, owner)
    if me and me in cards:
        cards = cards | {me: replace(cards[me], mine=True)}
    look, card_of = scene.look, cards.__getitem__
    return [SeatsValue(look, side, tuple(map(card_of, names))) for side, names in scene.layout.sides.items()]


@lru_cache(maxsize=64)
def _cards(
    _: Words, seats: tuple[SeatView, ...], moods: _Moods, rules: Rules, turn: str | None, owner: str | None
) -> dict[str, Card]:
    return {
        seat.name: Card(
            name=seat.name,
            colour=seat.colour,
            mine=False,
            bot=seat.bot is not None,
            on_turn=seat.name == turn,
            mood=mood,
            lives=Count(seat.lives, rules.lives),
            glasses=Count(rules.glasses - seat.glasses, rules.glasses) if rules.stakes == "sips" else None,
            notes=notes,
            role=presence(_, seat) if seat.bot else _("owner") if seat.name == owner else "",
        )
        for seat, (mood, notes) in zip(seats, moods, strict=True)
    }


def _mood(scene: Scene, seat: SeatView, revealed: Outcome | None) -> tuple[Mood, tuple[Run, ...]]:
    """The face, and a note in ever shorter words."""
    _, outcome = scene.look.words, None if scene.lifting else revealed
    if (reaction := scene.reactions.get(seat.name)) and not scene.lifting:
        return reaction, (Run(f" {_(reading.EXCLAMATIONS[reaction])} ", Colour.PAGE, "bold", Colour.STRONG),)
    if seat.out:
        if call := _call(scene, seat, revealed):
            return "out", call
        return "out", (Run(f" {_('out')} ", Colour.WHITE, "bold", Colour.RED), Run(_("out"), Colour.BAD))
    if seat.stand_in_at is not None:
        seconds = max(0, ceil(seat.stand_in_at - scene.now))
        texts = _("stand-in in {seconds} s", seconds=seconds), _("{seconds} s", seconds=seconds)
        return "asleep", tuple(Run(text, Colour.BAD) for text in texts)
    if seat.away or seat.stand_in:
        return "asleep", (Run(presence(_, seat), Colour.BAD),)
    for loss in outcome.losses if outcome else ():
        if loss.by == seat.name:
            return "hurt", (Run(f" -{loss.amount} ", Colour.WHITE, "bold", Colour.RED),) * (not scene.cramped)
    if (
        outcome
        and isinstance(outcome.call, Uncovered)
        and seat.name in (outcome.call.by, outcome.call.claimant)
    ):
        return "applause", ()
    return "calm", _call(scene, seat, revealed)


def _call(scene: Scene, seat: SeatView, revealed: Outcome | None) -> tuple[Run, ...]:
    """Before the lift only my own call shows. All do as the cup rises, and are marked once it is up."""
    _, view = scene.look.words, scene.view
    if seat.name == view.you and view.my_call:
        return (Run(f" {_(reading.CALLS[view.my_call])}? ", Colour.PAGE, "", Colour.DIM),)
    called = next((each for each in view.calls if each.by == seat.name), None) if revealed else None
    if called is None:
        return ()
    if scene.lifting:
        return (Run(f" {_(reading.CALLS[called.call])}? ", Colour.PAGE, "bold", Colour.STRONG),)
    if called.right:
        return tuple(
            Run(f" {text} ", Colour.BLACK, "bold", Colour.GREEN) for text in (_("right call"), _("right"))
        )
    return tuple(Run(text, Colour.DIM) for text in (_("wrong call"), _("wrong")))


def ending(scene: Scene, result: Finale) -> FinaleValue:
    _, view = scene.look.words, scene.view
    bots = {seat.name for seat in view.seats if seat.bot}
    # Someone who has left since has no seat, and gets a colour that no seat has.
    spare = (
        number
        for number in range(2 * len(result.rows) + len(view.seats))
        if number not in scene.colours.values()
    )
    colours = {
        row.name: scene.colours[row.name] if row.name in scene.colours else next(spare) for row in result.rows
    }

    def about(text: str, name: str) -> Paragraph:
        return naming(text, Colour.FELT_TEXT, player_fill(colours[name]) if name in colours else Colour.WHITE)

    notes = [
        about(finale.bluff(_, replace(bluff, by=marked(bluff.by))), bluff.by)
        for bluff in reversed(result.bluffs)
    ]
    notes += [
        about(finale.award(_, replace(each, name=marked(each.name))), each.name) for each in result.awards
    ]
    standings = tuple(
        Placing(
            place=row.place,
            name=row.name,
            colour=colours[row.name],
            bot=row.name in bots,
            won=row.name in result.winners,
            lost=row.name in result.losers,
            lives=row.lives,
            wins=row.total.wins,
            losses=row.total.losses,
        )
        for row in result.rows
    )
    title = _.plural("{n} round", "{n} rounds", result.rounds) if result.rounds else ""
    winners = events.result(_, result.winners)
    return FinaleValue(
        scene.look, finale.losers(_, result), winners, standings, result.most, title, tuple(notes)
    )
