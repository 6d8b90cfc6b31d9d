"""Chooses the tables that go when a new one would pass a limit. Kept tables are never among them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from engine.lobby.limits import Limits
from engine.lobby.summary import Summary
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo


def tables_to_close(tables: Sequence[Summary], info: ClientInfo, limits: Limits) -> list[Summary]:
    """Refuses if there are not enough that may go.

    An address's paused games are counted apart from its other tables, so that a neighbour who opens
    tables does not close them.
    """
    origin, closing = info.origin_digest, list[Summary]()

    def least_missed(table: Summary) -> tuple[bool, bool, int, float]:
        since, paused = table.empty_since or 0, table.expected > 0
        # Of two games that have got as far, the older is not the one that was opened to push it out.
        return (
            paused,
            table.opened_by != info.account_digest,
            table.step * paused,
            -since if paused else since,
        )

    def keep_below(
        limit: int, counts: Callable[[Summary], bool], may_go: Callable[[Summary], bool], refusal: Refused
    ) -> None:
        counted = [table for table in tables if counts(table) and table not in closing]
        if len(counted) >= limit:
            spare = [table for table in counted if table.deserted and may_go(table)]
            if not spare:
                raise refusal
            closing.append(min(spare, key=least_missed))

    def no_friends_wait(table: Summary) -> bool:
        return table.expected <= 1

    def is_near(table: Summary, *, paused: bool) -> bool:
        return table.opened_from == origin and _is_paused(table) == paused

    if not info.trusted:
        own, near = limits.tables_per_player, limits.tables_per_address
        keep_below(own, lambda each: each.opened_by == info.account_digest, no_friends_wait, _too_many(own))
        for paused in False, True:
            keep_below(near, partial(is_near, paused=paused), no_friends_wait, _too_many(near))
    paused_from = Counter(table.opened_from for table in tables if _is_paused(table))
    most = max(paused_from.values(), default=0)

    def may_go_for_anyone(table: Summary) -> bool:
        """On a full server, the address with the most paused games gives one up to an address with fewer."""
        greedy = paused_from[table.opened_from] == most > paused_from[origin] + 1
        return (
            not table.expected or greedy or (table.expected == 1 and paused_from[table.opened_from] == most)
        )

    keep_below(limits.max_tables, lambda _: True, may_go_for_anyone, _server_full())
    return closing


def _is_paused(table: Summary) -> bool:
    return table.deserted and table.expected > 0


def _server_full() -> Refused:
    return Refused(Code.LIMIT_REACHED, "This server has no room for more tables.")


def _too_many(limit: int) -> Refused:
    return Refused(Code.LIMIT_REACHED, "You have {limit} tables open, which is the limit.", limit=limit)
