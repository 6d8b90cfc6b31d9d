"""When a table acts by itself. This file only reckons times; `Table` does the acting."""

from engine.table.state import NEVER, Seat, TableState

PATIENCE = 60.0  # with an owner who is away, and with anyone who is idle
BARRED_SECONDS = 5 * 60.0  # after a kick, or a no to being let in
ON_WORD_SECONDS = 24 * 3600.0  # before someone who was let in on trust has the founder's powers
OWNER_WAITS_SECONDS = 10 * 60.0  # for friends, before the others are offered the role
IN_MEMORY_SECONDS = 5 * 60.0  # after the last viewer has gone
UNVISITED_IN_MEMORY_SECONDS = 5.0  # if it was loaded, and nobody came
SAVE_RETRY_SECONDS = 5.0

# In units of `bot_seconds`. They follow from public events alone, so a bot's timing tells nothing.
_THINK_AT_TURN_START = 1.0
_THINK_IN_TURN = 0.6
_THINK_AFTER_REVEAL = 3.0


def begin_turn(table: TableState, *, new_round: bool = False) -> None:
    table.turn_began_at = table.moved_at = table.now
    table.think, table.timed_out = _THINK_AFTER_REVEAL if new_round else _THINK_AT_TURN_START, False


def go_on_with_turn(table: TableState) -> None:
    table.moved_at, table.think = table.now, _THINK_IN_TURN


def note_presence(table: TableState) -> None:
    was_paused, table.paused = table.paused, not table.anyone_playing
    if not (was_paused and table.paused):
        table.visited_at = table.now
    if was_paused and not table.paused:
        # A pause counts against nobody's turn, and a restart against nobody at all.
        begin_turn(table)
        for seat in table.seats:
            if seat.awaited:
                seat.away_since = table.now


def waited_for(table: TableState) -> Seat | None:
    """The seat on turn, unless the game is paused, or a bot or the stand-in is about to move."""
    seat = None if table.paused or table.timed_out else table.on_turn
    return seat if seat and not (seat.person.bot or seat.stand_in) else None


def bot_moves_at(table: TableState) -> float:
    if table.paused or not table.running or waited_for(table):
        return NEVER
    return table.moved_at + table.think * table.settings.bot_seconds


def given_up_at(table: TableState) -> float:
    """When the stand-in takes over from a player who is away."""
    seat, seconds = waited_for(table), table.settings.stand_in_seconds
    return max(table.turn_began_at, seat.away_since) + seconds if seat and seat.away and seconds else NEVER


def clock_ends_at(table: TableState) -> float:
    seat, seconds = waited_for(table), table.settings.turn_seconds
    return table.turn_began_at + seconds if seat and seconds and not seat.awaited else NEVER


def deadline(table: TableState) -> float | None:
    time = min(given_up_at(table), clock_ends_at(table))
    return None if time == NEVER else time


def turn_idle_at(table: TableState) -> float:
    return table.moved_at + PATIENCE if waited_for(table) else NEVER


def makes_way_at(table: TableState) -> float:
    """Without a player there is no owner to end the game, or to free a seat for those who wait."""
    is_blocked = table.paused and table.waiting and not (table.running and table.held_seats)
    return max(table.visited_at, table.around.started_at) + PATIENCE if is_blocked else NEVER


def owner_replaced_at(table: TableState) -> float:
    return table.owner.away_since + PATIENCE if table.owner and table.owner.away and table.heir else NEVER


def owner_quiet_at(table: TableState) -> float:
    viewer = table.owner.viewer if table.owner and table.owner.present else None
    return viewer.active_at + PATIENCE if viewer and table.heir else NEVER


def owner_idle_at(table: TableState) -> float:
    """When the others are offered the owner's role. Before the first game, the owner waits for friends."""
    quiet_at = owner_quiet_at(table)
    return quiet_at if table.match else max(quiet_at - PATIENCE, table.last_sat_at) + OWNER_WAITS_SECONDS
