"""What a table does next by itself, and when."""

from typing import Literal

from engine.table import pace
from engine.table.state import TableState

Task = Literal["make_way", "expire", "unload", "stand_in", "time_out", "bot_move", "publish", "refresh"]


def tasks(table: TableState, *, unload_at: float) -> list[tuple[float, Task]]:
    """The most urgent kind first, for when several are due at once."""
    seating, seat, timing = table.seating, table.waited_for, table.pace
    times: list[tuple[float | None, Task]] = [
        (_given_to_newcomers_at(table), "make_way"),
        (pace.expires_at(timing.empty_since, ever_started=table.games > 0), "expire"),
        (None if seating.viewers else unload_at, "unload"),
    ]
    if seat:
        times += [
            (timing.given_up_at(seat), "stand_in"),
            (timing.clock_ends_at(seat, table.settings), "time_out"),
            (timing.bot_moves_at(seat, table.settings), "bot_move"),
        ]
    times += [(pace.owner_replaced_at(seating), "publish"), (table.retry_save_at, "refresh")]
    # These change only what the views say, so they matter once.
    notices = timing.turn_idle_at(seat) if seat else None, pace.owner_quiet_at(seating), table.owner_idle_at
    times += [(time, "refresh") for time in notices if not table.is_due(time)]
    return [(time, task) for time, task in times if time is not None]


def _given_to_newcomers_at(table: TableState) -> float | None:
    """Without a player there is no owner to end the game or free a seat for those who wait."""
    since, seating = table.pace.empty_since, table.seating
    if since is None or not seating.waiting or (table.running and seating.held_seats):
        return None
    return since + pace.PATIENCE
