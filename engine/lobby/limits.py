"""The engine's counts and rates. The host's settings fill them in."""

from collections import OrderedDict

from msgspec import Struct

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
