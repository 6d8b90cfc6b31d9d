"""Holds people to the engine's limits. Trusted addresses are exempt from all but the server's totals."""

from collections.abc import Collection
from math import ceil

from engine.lobby.limits import Limits, Rate
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo
from engine.table.protocols import Clock, Journal, Spent
from engine.table.state import TableState


class Quotas:
    """Implements `engine.table.protocols.Allowance`."""

    def __init__(
        self, limits: Limits, clock: Clock, journal: Journal, tables: Collection[TableState]
    ) -> None:
        self._limits = limits
        self._clock = clock
        self._journal = journal
        self._tables = tables
        self._chat = Rate(limits.chat_per_minute, ceil(limits.chat_per_minute / 4))
        self._changes = Rate(limits.table_changes_per_minute, ceil(limits.table_changes_per_minute / 3))
        self._wrong_codes = Rate(limits.guesses_per_minute, ceil(limits.guesses_per_minute / 2))

    def _spend(self, rate: Rate, key: str, info: ClientInfo) -> None:
        now = self._clock.now()
        if not info.trusted and not rate.allows(key, now):
            raise Refused(
                Code.TOO_FAST, "Too fast. Try again in {seconds} s.", seconds=ceil(rate.wait(key, now))
            )

    def spend(self, what: Spent, info: ClientInfo) -> None:
        self._spend(self._chat if what == "chat" else self._changes, info.id, info)

    def spend_rename(self, info: ClientInfo) -> None:
        """Counted against the account, since a new name may be a new player with a new allowance."""
        self._spend(self._changes, info.account_digest, info)

    def spend_wrong_code(self, info: ClientInfo) -> None:
        """A right code is never held up: with 50 bits, no rate that a server can answer at finds one."""
        self._spend(self._wrong_codes, info.origin, info)

    def check_spectators(self, present: int) -> None:
        if present >= self._limits.spectators_per_table:
            raise Refused(Code.TABLE_FULL, "That table has no room for more spectators.")

    def check_bots(self, info: ClientInfo, opened_by: str, wanted: int) -> None:
        """The bots of a table without a player do nothing, and do not count."""
        in_play = [table for table in self._tables if table.pace.empty_since is None]
        bots = [table.opened_by for table in in_play for seat in table.seating.seats if seat.person.bot]
        if len(bots) + wanted > self._limits.max_bots:
            raise Refused(Code.LIMIT_REACHED, "This server has no room for more bots.")
        if not info.trusted and bots.count(opened_by) + wanted > self._limits.bots_per_player:
            raise Refused(
                Code.LIMIT_REACHED,
                "One player can have {limit} bots at most.",
                limit=self._limits.bots_per_player,
            )

    def check_keeping(self, kept_by: str, opened_from: str | None, *, passing: bool = False) -> None:
        """A table that is only `passing` to another founder is counted already, but for their own limit."""
        limits, count = self._limits, self._journal.count
        if not passing and count(True) >= limits.max_kept_tables:
            raise Refused(Code.LIMIT_REACHED, "This server has no room to keep more tables.")
        if opened_from is None:
            return
        if count(True, by=kept_by) >= limits.kept_tables_per_player:
            raise Refused(
                Code.LIMIT_REACHED,
                "One player can keep {limit} tables at most. Delete one first.",
                limit=limits.kept_tables_per_player,
            )
        if not passing and count(True, origin=opened_from) >= limits.kept_tables_per_address:
            raise Refused(
                Code.LIMIT_REACHED,
                "One address can keep {limit} tables at most. Delete one first.",
                limit=limits.kept_tables_per_address,
            )
