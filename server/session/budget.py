"""Each address has one budget of processor time, for all the work that it causes.

Work is charged after it is done. In debt, the address's sessions queue and go on one at a time, so that
they cannot all spend the same credit.
"""

from time import monotonic as _now
from weakref import WeakValueDictionary

from engine.table.limits import Rate
from server.link import UNLIMITED, Budget
from server.peer import Peer

# Savings, in seconds of processor time: enough for a full table to arrive at once, or to open a dialog each.
BURST_SECONDS = 1.0
# Seconds of waiting. Packets are charged but never held up, and a flood must not outlast itself by hours.
LONGEST_DEBT = 5
# Even savings are spent with pauses, in which everybody else is served.
STRETCH_SECONDS = 0.03
STRETCH_SHARE = 0.6
# A screen is charged for a dialog bit by bit, long after it has asked. So only a few may start together.
STARTS_AT_ONCE = 3
STARTS_PER_SECOND = 1000
TURN_SECONDS = 0.1  # for the last to leave the queue, to finish what it began
TURN_GAP = 0.002  # without a charge, after which it counts as finished
LATE_SECONDS = 0.05  # after which a session that has not come back for its turn loses it


class _Account:
    def __init__(self, origin: str, rates: tuple[Rate, ...]) -> None:
        self._origin = origin
        self._rates = rates
        self._starts = Rate(60 * STARTS_PER_SECOND, STARTS_AT_ONCE)
        self._queue: dict[object, float] = {}  # who waits, and when they will ask again
        self._asked_at = 0.0
        self._last_started: object = None
        self._turn: object = None
        self._turn_ends = self._next_turn = 0.0

    def charge(self, payer: object, seconds: float) -> None:
        now = _now()
        for rate in self._rates:
            if rate.wait(self._origin, now, 0) < LONGEST_DEBT:
                rate.spend(self._origin, now, seconds)
        if payer is self._turn and now < self._turn_ends:
            self._next_turn = now + TURN_GAP

    def delay(self, asker: object) -> float:
        now = _now()
        if asker is self._turn and now < self._turn_ends:
            return 0
        debt = max(rate.wait(self._origin, now, 0) for rate in self._rates)
        if not debt and not self._queue and (asker is self._last_started or self._starts.allows("", now)):
            self._last_started = asker
            return 0
        if not self._queue:
            self._next_turn = max(self._next_turn, now + TURN_GAP)
        place = self._place_of(asker, now)
        if wait := max(debt, self._next_turn - now, 0) + place * TURN_GAP:
            self._queue[asker] = now + wait
            return max(wait, TURN_GAP)
        del self._queue[asker]
        self._turn, self._turn_ends, self._next_turn = asker, now + TURN_SECONDS, now + TURN_GAP
        return 0

    def _place_of(self, asker: object, now: float) -> int:
        # Late by the last time that anybody asked, since after a stall of the server all of them are late.
        overdue, self._asked_at = self._asked_at - LATE_SECONDS, now
        self._queue = {each: due for each, due in self._queue.items() if due >= overdue or each is asker}
        self._queue.setdefault(asker, now)
        return list(self._queue).index(asker)


class _Share:
    """Implements `server.link.Budget` for one session or connection."""

    def __init__(self, account: _Account) -> None:
        self._account = account
        self._ticket = object()

    def charge(self, seconds: float) -> None:
        self._account.charge(self._ticket, seconds)

    def delay(self) -> float:
        return self._account.delay(self._ticket)


class Budgets:
    def __init__(self, share: float) -> None:
        """`share` is the part of the server's time that one address may go on using."""
        # The rates outlive an account, so that connecting again clears no debt.
        self._rates = (
            Rate(60 * share, BURST_SECONDS),
            Rate(60 * max(share, STRETCH_SHARE), STRETCH_SECONDS),
        )
        self._accounts: WeakValueDictionary[str, _Account] = WeakValueDictionary()

    def of(self, peer: Peer) -> Budget:
        """Each result has its own place in the address's queue."""
        if peer.trusted:
            return UNLIMITED
        return _Share(self._accounts.setdefault(peer.origin, _Account(peer.origin, self._rates)))
