"""Holds people to the engine's limits. Trusted addresses are exempt from all but the server's totals."""

from collections.abc import Collection
from math import ceil

from engine.lobby.limits import Limits, Rate
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo
from engine.table.protocols import Clock
from engine.table.table import Table


class Quotas:
    def __init__(self, limits: Limits, clock: Clock, tables: Collection[Table]) -> None:
        self._limits = limits
        self._clock = clock
        self._tables = tables
        self._chat = Rate(limits.chat_per_minute, ceil(limits.chat_per_minute / 4))
        self._changes = Rate(limits.table_changes_per_minute, ceil(limits.table_changes_per_minute / 3))
        self._guesses = Rate(limits.guesses_per_minute, ceil(limits.guesses_per_minute / 2))

    def _check(self, rate: Rate, key: str, info: ClientInfo) -> None:
        if not info.trusted and (seconds := rate.wait(key, self._clock.now())):
            raise Refused(Code.TOO_FAST, "Too fast. Try again in {seconds} s.", seconds=ceil(seconds))

    def _spend(self, rate: Rate, key: str, info: ClientInfo) -> None:
        self._check(rate, key, info)
        if not info.trusted:
            rate.spend(key, self._clock.now())

    def spend_chat(self, info: ClientInfo) -> None:
        self._spend(self._chat, info.id, info)

    def spend_change(self, info: ClientInfo) -> None:
        self._spend(self._changes, info.id, info)

    def spend_rename(self, info: ClientInfo) -> None:
        """Counted against the key, since each new name would bring a new allowance."""
        self._spend(self._changes, info.account, info)

    def check_guess(self, info: ClientInfo) -> None:
        self._check(self._guesses, info.origin, info)

    def guessed_wrong(self, info: ClientInfo) -> None:
        if not info.trusted:
            self._guesses.spend(info.origin, self._clock.now())

    def check_spectators(self, table: Table) -> None:
        if len(table.seating.spectators) >= self._limits.spectators_per_table:
            raise Refused(Code.TABLE_FULL, "That table has no room for more spectators.")

    def check_bots(self, info: ClientInfo, opened_by: str, wanted: int) -> None:
        bots = [table.opened_by for table in self._tables for seat in table.seating.seats if seat.bot]
        if len(bots) + wanted > self._limits.max_bots:
            raise Refused(Code.LIMIT_REACHED, "This server has no room for more bots.")
        if not info.trusted and bots.count(opened_by) + wanted > self._limits.bots_per_player:
            raise Refused(
                Code.LIMIT_REACHED,
                "One player can have {limit} bots at most.",
                limit=self._limits.bots_per_player,
            )

    def make_room_for_table(self, info: ClientInfo) -> None:
        """At a limit, closes the table that has been deserted longest, or else refuses."""
        limits, tables = self._limits, self._tables
        counts = [(list(tables), limits.max_tables, _no_room_for_tables())]
        if not info.trusted:
            own = [table for table in tables if table.opened_by == info.account]
            near = [table for table in tables if table.opened_from == info.origin]
            counts[:0] = [
                (own, limits.tables_per_player, _too_many_tables(limits.tables_per_player)),
                (near, limits.tables_per_address, _too_many_tables(limits.tables_per_address)),
            ]
        closing: list[Table] = []
        for counted, limit, refusal in counts:
            staying = [table for table in counted if table not in closing]
            if len(staying) >= limit:
                deserted = [table for table in staying if _is_deserted(table)]
                if not deserted:
                    raise refusal
                closing.append(min(deserted, key=lambda table: table.pace.empty_since or 0))
        for table in closing:
            table.close("expired")


def _no_room_for_tables() -> Refused:
    return Refused(Code.LIMIT_REACHED, "This server has no room for more tables.")


def _too_many_tables(limit: int) -> Refused:
    return Refused(Code.LIMIT_REACHED, "You have {limit} tables open, which is the limit.", limit=limit)


def _is_deserted(table: Table) -> bool:
    """Nobody is there, and nobody is on their way back to a running game with other people."""
    against_bots = table.solo and len(table.seating.kept_seats) == 1
    return not table.seating.viewers and (against_bots or not table.expects_players)
