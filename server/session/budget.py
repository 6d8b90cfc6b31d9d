"""Each address has one budget of processor time, for all the work that it causes.

Work is charged after it is done. In debt, the address's sessions queue and go on one at a time, so that
they cannot all spend the same credit.
"""

from dataclasses import dataclass, field
from time import monotonic as _now
from weakref import WeakValueDictionary

from engine.lobby.limits import Rate
from server.link import UNLIMITED, Budget
from server.peer import Peer

# Savings, in seconds of processor time: enough for a full table to arrive at once and open a dialog each.
BURST_SECONDS = 3.0
# Even savings are spent with pauses, in which everybody else is served.
STRETCH_SECONDS = 0.03
STRETCH_SHARE = 0.6
TURN_GAP = 0.002  # between two sessions that leave the queue
TURN_SECONDS = 0.1  # for the last to leave it, to finish what it began
LATE_SECONDS = 0.05  # after which a session that has not come back for its turn loses it


@dataclass(eq=False)
class _Account:
    origin: str
    rates: tuple[Rate, ...]
    queue: dict[object, float] = field(default_factory=dict)  # who waits, and when they will ask again
    turn: object = None
    turn_began: float = 0.0
    asked_at: float = 0.0

    def charge(self, seconds: float) -> None:
        now = _now()
        for rate in self.rates:
            rate.spend(self.origin, now, seconds)

    def delay(self, asker: object) -> float:
        now = _now()
        if asker is self.turn and now - self.turn_began < TURN_SECONDS:
            return 0
        debt = max(rate.wait(self.origin, now, 0) for rate in self.rates)
        if not debt and not self.queue:
            return 0
        # By the last time that anybody asked, since after a stall all of them are late.
        overdue, self.asked_at = self.asked_at - LATE_SECONDS, now
        self.queue = {each: due for each, due in self.queue.items() if due >= overdue or each is asker}
        self.queue.setdefault(asker, now)
        place = list(self.queue).index(asker)
        wait = max(debt, self.turn_began + TURN_GAP - now, 0) + place * TURN_GAP
        if wait:
            self.queue[asker] = now + wait
            return max(wait, TURN_GAP)
        del self.queue[asker]
        self.turn, self.turn_began = asker, now
        return 0


class _Share:
    """Implements `server.link.Budget` for one session or connection."""

    def __init__(self, account: _Account) -> None:
        self._account = account
        self._ticket = object()

    def charge(self, seconds: float) -> None:
        self._account.charge(seconds)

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
