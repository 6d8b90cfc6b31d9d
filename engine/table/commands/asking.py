"""Requests that are answered, and change nothing."""

from engine.game.view import recap
from engine.refusal import Code, Refused
from engine.table import projection
from engine.table.changes import game, sharing
from engine.table.commands.base import RUNNING, Command, table_need
from engine.table.naming import Names
from engine.table.seating import Viewer
from engine.table.state import TableState
from engine.table.views import Evenings, Recap, Standings

__all__ = ["AskEvenings", "AskRecap", "AskStandings", "AskStory"]

EVENINGS_SHOWN = 200


def _recap(table: TableState, you: str | None, *, show_rolls: bool) -> Recap:
    match, names = game.match_at(table), table.people.names()
    # A long game's recap is costly, so the last one for each viewer is kept until it is out of date.
    made_from = match.length, match.notes.erasures, show_rolls, [names[each] for each in match.notes.seated]
    if you not in match.recaps or match.recaps[you][0] != made_from:
        lines = recap(match.history, you, show_rolls=show_rolls)
        made = projection.recap_of(table.name, match.game.rules, match.game.winners, lines, Names(names), you)
        match.recaps[you] = made_from, made
    return match.recaps[you][1]


class AskRecap(Command[Recap], frozen=True, tag="recap"):
    only_asks = True
    needs = (
        table_need(
            lambda table, _: table.phase == "over",
            Refused(Code.NOT_ALLOWED, "The recap comes when a game is over."),
        ),
    )

    def apply(self, table: TableState, viewer: Viewer) -> Recap:
        notes, seat = game.match_at(table).notes, sharing.seat_in_hand(table, viewer)
        you = seat.id if seat and seat.id in notes.seated else None
        return _recap(table, you, show_rolls=notes.show_rolls)


class AskStory(Command[Recap], frozen=True, tag="story"):
    """The running game so far, with no dice but those that were uncovered."""

    needs, only_asks, in_api = (RUNNING,), True, False

    def apply(self, table: TableState, viewer: Viewer) -> Recap:
        return _recap(table, None, show_rolls=False)


class AskStandings(Command[Standings], frozen=True, tag="standings"):
    spends, only_asks = None, True

    def apply(self, table: TableState, viewer: Viewer) -> Standings:
        return projection.standings(table, viewer)


class AskEvenings(Command[Evenings], frozen=True, tag="evenings"):
    only_asks, listed = True, False

    def apply(self, table: TableState, viewer: Viewer) -> Evenings:
        group, stored = table.group, table.around.journal.evenings(table.name, EVENINGS_SHOWN)
        latest = [group.evening] if group.evening else []  # which the journal may not have yet
        earlier = [
            each for each in stored if latest and group.first_evening <= each.number < latest[0].number
        ]
        return Evenings(table.name, projection.evenings(table, [*latest, *earlier][:EVENINGS_SHOWN]))
