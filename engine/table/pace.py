"""When a table acts by itself. This file only reckons times; `Table` does the acting."""

from engine.table.seating import Seat, Seating
from engine.table.settings import TableSettings

PATIENCE = 60.0  # with an owner who is away, and with anyone who is idle
BARRED_SECONDS = 5 * 60.0  # after a kick, or a no to being let in
ON_WORD_SECONDS = 24 * 3600.0  # before someone who was let in on trust has the founder's powers
UNUSED_TABLE_SECONDS = 5 * 60.0
PAUSED_TABLE_SECONDS = 24 * 3600.0
OWNER_WAITS_SECONDS = 10 * 60.0  # for friends, before the others are offered the role
IN_MEMORY_SECONDS = 5 * 60.0  # after the last viewer has gone
UNVISITED_IN_MEMORY_SECONDS = 5.0  # if it was loaded, and nobody came
SAVE_RETRY_SECONDS = 5.0
_TIMER_SLACK = 0.002  # event loops round their timers

# In units of `bot_seconds`. They follow from public events alone, so a bot's timing tells nothing.
_THINK_AT_TURN_START = 1.0
_THINK_IN_TURN = 0.6
_THINK_AFTER_REVEAL = 3.0


class Pace:
    def __init__(self, now: float) -> None:
        self.empty_since: float | None = now  # no player is connected
        self.timed_out = False  # the clock ran out on this turn
        self._turn_began = self._last_move = now
        self._think = _THINK_AT_TURN_START

    def moved(self, now: float, *, new_turn: bool, new_round: bool = False) -> None:
        self._last_move, self._think = now, _THINK_IN_TURN
        if new_turn:
            self._turn_began, self.timed_out = now, False
            self._think = _THINK_AFTER_REVEAL if new_round else _THINK_AT_TURN_START

    def note_presence(self, seating: Seating, now: float) -> None:
        if not seating.anyone_playing:
            self.empty_since = now if self.empty_since is None else self.empty_since
        elif self.empty_since is not None:
            # A pause counts against nobody's turn, and a restart against nobody at all.
            self.empty_since = None
            self.moved(now, new_turn=True)
            for seat in seating.seats:
                if seat.awaited:
                    seat.away_since = now

    def is_automatic(self, seat: Seat) -> bool:
        return bool(seat.person.bot) or seat.stand_in or self.timed_out

    def bot_moves_at(self, seat: Seat, settings: TableSettings) -> float | None:
        return self._last_move + self._think * settings.bot_seconds if self.is_automatic(seat) else None

    def given_up_at(self, seat: Seat, settings: TableSettings) -> float | None:
        """When the stand-in takes over from a player who is away."""
        if not (seat.away and settings.stand_in_seconds) or self.is_automatic(seat):
            return None
        return max(self._turn_began, seat.away_since) + settings.stand_in_seconds

    def clock_ends_at(self, seat: Seat, settings: TableSettings) -> float | None:
        if not settings.turn_seconds or seat.awaited or self.is_automatic(seat):
            return None
        return self._turn_began + settings.turn_seconds

    def deadline(self, seat: Seat, settings: TableSettings) -> float | None:
        return _earliest(self.given_up_at(seat, settings), self.clock_ends_at(seat, settings))

    def turn_idle_at(self, seat: Seat) -> float | None:
        return None if self.is_automatic(seat) else self._last_move + PATIENCE


def owner_replaced_at(seating: Seating) -> float | None:
    owner = seating.owner
    return owner.away_since + PATIENCE if owner and owner.away and seating.heir() else None


def expires_at(empty_since: float | None, *, ever_started: bool) -> float | None:
    if empty_since is None:
        return None
    return empty_since + (PAUSED_TABLE_SECONDS if ever_started else UNUSED_TABLE_SECONDS)


def owner_quiet_at(seating: Seating) -> float | None:
    owner = seating.owner
    viewer = owner.viewer if owner and owner.present else None
    return viewer.active_at + PATIENCE if viewer and seating.heir() else None


def owner_idle_at(seating: Seating, *, waiting_for_friends: bool) -> float | None:
    """When the others are offered the owner's role."""
    quiet_at = owner_quiet_at(seating)
    if quiet_at is None or not waiting_for_friends:
        return quiet_at
    return max(quiet_at - PATIENCE, seating.last_sat_at) + OWNER_WAITS_SECONDS


def is_due(time: float | None, now: float) -> bool:
    return time is not None and time <= now + _TIMER_SLACK


def _earliest(*times: float | None) -> float | None:
    return min((time for time in times if time is not None), default=None)
