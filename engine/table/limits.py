"""The engine's counts and rates, which the host's settings fill in, and what holds people to them."""

from collections import OrderedDict
from collections.abc import Callable
from math import ceil

from msgspec import Struct

from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo
from engine.table.protocols import Clock, Journal

RATE_KEYS_KEPT = 10_000


class Limits(Struct, frozen=True, kw_only=True):
    max_tables: int = 1000
    tables_per_player: int = 8
    tables_per_address: int = 48
    keep_tables_days: int = 180
    max_kept_tables: int = 20_000
    kept_tables_per_player: int = 10
    kept_tables_per_address: int = 40
    max_bots: int = 2000
    bots_per_player: int = 33
    spectators_per_table: int = 50
    chat_per_minute: int = 40
    table_changes_per_minute: int = 180
    guesses_per_minute: int = 10


class Rate:
    """A token bucket for each key. A key that has been quiet may spend `burst` at once."""

    def __init__(self, per_minute: float, burst: float) -> None:
        self._per_second = per_minute / 60
        self._burst = burst
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def _tokens(self, key: str, now: float) -> float:
        tokens, then = self._buckets.get(key, (self._burst, now))
        return min(self._burst, tokens + max(0.0, now - then) * self._per_second)

    def wait(self, key: str, now: float, cost: float = 1) -> float:
        """Seconds until `key` can afford `cost`."""
        return max(0.0, (cost - self._tokens(key, now)) / self._per_second)

    def spend(self, key: str, now: float, cost: float = 1) -> None:
        self._buckets[key] = self._tokens(key, now) - cost, now
        self._buckets.move_to_end(key)
        # A full bucket says nothing that a missing one does not.
        while self._buckets and (
            len(self._buckets) > RATE_KEYS_KEPT or self._tokens(next(iter(self._buckets)), now) >= self._burst
        ):
            self._buckets.popitem(last=False)

    def allows(self, key: str, now: float, cost: float = 1) -> bool:
        """Spends `cost` if `key` can afford it."""
        affordable = not self.wait(key, now, cost)
        if affordable:
            self.spend(key, now, cost)
        return affordable


class Quotas:
    """Each method refuses what goes past a limit. Trusted addresses are held only to the server's totals."""

    def __init__(self, limits: Limits, clock: Clock, journal: Journal, bots: Callable[[], list[str]]) -> None:
        """`bots` gives, for each bot in play, the account that opened its table."""
        self._limits = limits
        self._clock = clock
        self._journal = journal
        self._bots = bots
        self._chat = Rate(limits.chat_per_minute, ceil(limits.chat_per_minute / 4))
        self._changes = Rate(limits.table_changes_per_minute, ceil(limits.table_changes_per_minute / 3))
        self._wrong_codes = Rate(limits.guesses_per_minute, ceil(limits.guesses_per_minute / 2))

    def _spend(self, rate: Rate, key: str, info: ClientInfo) -> None:
        now = self._clock.now()
        if not info.trusted and not rate.allows(key, now):
            seconds = ceil(rate.wait(key, now))
            raise Refused(Code.TOO_FAST, "Too fast. Try again in {seconds} s.", seconds=seconds)

    def spend_chat(self, info: ClientInfo) -> None:
        self._spend(self._chat, info.id, info)

    def spend_change(self, info: ClientInfo) -> None:
        self._spend(self._changes, info.id, info)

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
        bots, limit = self._bots(), self._limits.bots_per_player
        if len(bots) + wanted > self._limits.max_bots:
            raise Refused(Code.LIMIT_REACHED, "This server has no room for more bots.")
        if not info.trusted and bots.count(opened_by) + wanted > limit:
            raise Refused(Code.LIMIT_REACHED, "One player can have {limit} bots at most.", limit=limit)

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
