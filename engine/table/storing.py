"""Turns a table's state into the form that the journal keeps, and back."""

from collections.abc import Iterable

from engine.game.state import Entry
from engine.table.group import Group, Member
from engine.table.match import Match
from engine.table.score import Score
from engine.table.seating import Seat
from engine.table.state import TableState
from engine.table.stored import MatchNotes, StoredTable


def stored_form(table: TableState) -> StoredTable:
    seating, group, match = table.seating, table.group, table.match
    return StoredTable(
        name=table.name,
        opened_by=table.opened_by,
        opened_from=table.opened_from,
        visited_at=table.visited_at,
        rules=table.rules,
        settings=table.settings,
        password_hash=table.password_hash,
        solo=table.solo,
        guided=table.guided,
        seats=tuple(seat.stored() for seat in seating.seats),
        owner=seating.owner.name if seating.owner else None,
        retired_names=tuple(seating.retired_names),
        step=table.step,
        games=table.games,
        game_id=match.id if match else None,
        game=match.game if match else None,
        show_rolls=match.show_rolls if match else False,
        history_version=match.history_version if match else 0,
        notes=match.notes if match else MatchNotes(),
        kept=group.kept,
        kept_by=table.opened_by if group.kept else None,
        kept_from=table.opened_from if group.kept else None,
        founder=group.founder.id if group.founder else None,
        members=tuple(member.stored() for member in group.members),
        members_made=group.members_made,
        evening=group.evening,
        first_evening=group.first_evening,
        usual=table.usual,
    )


def load(table: TableState, stored: StoredTable, history: Iterable[Entry], *, started_at: float) -> None:
    """`started_at` is the server's start. Raises ValueError if the game could not go on."""
    table.opened_from, table.visited_at = stored.opened_from, stored.visited_at
    table.rules, table.settings, table.password_hash = stored.rules, stored.settings, stored.password_hash
    table.solo, table.guided = stored.solo, stored.guided
    table.step, table.games, table.usual = stored.step, stored.games, stored.usual
    if stored.game:
        match = Match(stored.game, show_rolls=stored.show_rolls, game_id=stored.game_id, history=history)
        table.match, match.history_version, match.notes = match, stored.history_version, stored.notes
        table.log.extend(entry.event for entry in match.history)
    seating = table.seating
    seating.seats = _seats(table.group, stored) if stored.members_made else _first_format(table, stored)
    seating.retired_names = list(stored.retired_names)
    seating.owner = seating.seat_named(stored.owner) if stored.owner else None
    # The time for which the server was down counts against nobody.
    table.pace.empty_since = max(stored.visited_at, started_at)
    for seat in seating.seats:
        seat.away_since, seat.awaited = stored.visited_at, stored.visited_at <= started_at
        seat.stand_in = seat.left and table.running
    if stored.game and table.running:
        seats = [(seat.name, seat.played_as) for seat in seating.seats]
        if table.on_turn is None or seats != [(each.name, each.name) for each in stored.game.players]:
            raise ValueError("the seats are not those of the game")


def _seats(group: Group, stored: StoredTable) -> list[Seat]:
    members = {each.id: Member.restored(each) for each in stored.members}
    group.members, group.members_made = list(members.values()), stored.members_made
    group.kept, group.first_evening = stored.kept, stored.first_evening
    group.founder = members.get(stored.founder or 0)
    group.resume(stored.evening)
    return [Seat.restored(seat, members[seat.member]) for seat in stored.seats]


def _first_format(table: TableState, stored: StoredTable) -> list[Seat]:
    """It had no members, and counted only wins and losses, for each seat."""
    group, seats = table.group, []
    for colour, old in enumerate(stored.seats):
        member = group.add(old.name, stored.visited_at, old.bot)
        member.holders = (old.holder,) if old.holder else ()
        member.code_hash, member.played_as = old.code_hash, old.played_as
        if games := old.wins + old.losses:
            member.regular = True
            group.count({member: Score(games=games, wins=old.wins, losses=old.losses)}, table.now)
        seats.append(Seat.restored(old, member))
        seats[-1].colour = member.colour = colour
    group.founder = group.member_named(stored.owner or "")
    return seats
