"""What the seats show during a game, and the finale after it."""

from math import ceil

from engine.game.events import Lifted
from engine.table.views import Finale, SeatView
from tui.art.faces import Mood
from tui.art.palette import Colour, player_fill
from tui.art.text import Paragraph, Run
from tui.screens.table.scene import Scene
from tui.text import events, finale, reading
from tui.text.values import presence
from tui.widgets.finale import FinaleValue, Standing
from tui.widgets.places import Place, Side
from tui.widgets.seats import Card, SeatsValue


def seats(scene: Scene) -> dict[Side, SeatsValue]:
    cards: dict[Side, list[tuple[Place, Card]]] = {"near": [], "left": [], "far": [], "right": []}
    view, game = scene.view, scene.view.game
    rules, turn = (game.rules, game.turn) if game else (view.rules, None)
    _ = scene.look.words
    for seat in view.seats:
        number, place = seat.glasses + 1, scene.places[seat.name]
        glass = f"{min(number, rules.glasses)}/{rules.glasses}" if rules.glasses else f"#{number}"
        mood, notes = _mood(scene, seat)
        card = Card(
            name=seat.name,
            colour=seat.colour,
            mine=seat.name == view.you,
            bot=seat.bot is not None,
            on_turn=seat.name == turn,
            mood=mood,
            left=seat.lives,
            most=rules.lives,
            glass=glass if rules.stakes == "sips" else "",
            record=seat.record,
            notes=notes,
            role=presence(_, seat)
            if seat.bot
            else _("owner")
            if not game and seat.name == view.owner
            else "",
        )
        cards[place.side].append((place, card))
    return {side: SeatsValue(scene.look, tuple(along)) for side, along in cards.items()}


def _mood(scene: Scene, seat: SeatView) -> tuple[Mood, tuple[Run, ...]]:
    """The face, and a note in ever shorter words."""
    _, outcome = scene.look.words, None if scene.lifting else scene.revealed
    if (reaction := scene.reactions.get(seat.name)) and not scene.lifting:
        return reaction, (Run(f" {_(reading.EXCLAMATIONS[reaction])} ", Colour.PAGE, "bold", Colour.STRONG),)
    if seat.out:
        return "out", (Run(f" {_('out')} ", Colour.WHITE, "bold", Colour.RED), Run(_("out"), Colour.BAD))
    if seat.stand_in_at is not None:
        seconds = max(0, ceil(seat.stand_in_at - scene.now))
        texts = _("stand-in in {seconds} s", seconds=seconds), _("{seconds} s", seconds=seconds)
        return "asleep", tuple(Run(text, Colour.BAD) for text in texts)
    if seat.away or seat.stand_in:
        return "asleep", (Run(presence(_, seat), Colour.BAD),)
    if outcome and outcome.loss.by == seat.name:
        return "hurt", (Run(f" -{outcome.loss.amount} ", Colour.WHITE, "bold", Colour.RED),) * (
            not scene.cramped
        )
    if outcome and isinstance(outcome.call, Lifted) and seat.name in (outcome.call.by, outcome.call.claimant):
        return "applause", ()
    return "calm", ()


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
        return Paragraph(
            text, Colour.FELT_TEXT, "", name, player_fill(colours[name]) if name in colours else Colour.WHITE
        )

    notes = [about(finale.bluff(_, bluff), bluff.by) for bluff in reversed(result.bluffs)]
    notes += [about(finale.award(_, award), award.name) for award in result.awards]
    if calls := reading.call_scores(_, view):
        notes.append(Paragraph(calls, Colour.FELT_DIM))
    if view.game and (outcome := scene.revealed):
        notes.append(Paragraph(events.explanation(_, view.game.rules, outcome.call), Colour.FELT_DIM))
    standings = tuple(
        Standing(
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
