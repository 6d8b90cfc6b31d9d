"""Chooses the tables that go when a new one would pass a limit. Kept tables are never among them."""

from collections import Counter
from collections.abc import Callable, Collection

from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo
from engine.table.limits import Limits
from engine.table.stored import StoredTable


def tables_to_close(
    tables: list[StoredTable], in_use: Collection[str], info: ClientInfo, limits: Limits, started_at: float
) -> list[str]:
    """`in_use` names those that somebody is at. Refuses if there are not enough that may go.

    An address's paused games are counted apart from its other tables, so that a neighbour who opens
    tables does not close them.
    """
    account, origin, closing = info.account_digest, info.origin_digest, list[str]()
    paused = {each.name: each.opened_from for each in tables if each.expected and each.name not in in_use}

    def least_missed(table: StoredTable) -> tuple[bool, bool, int, float]:
        since, waits = max(table.visited_at, started_at), table.name in paused
        # Of two games that have got as far, the older is not the one that was opened to push it out.
        return waits, table.opened_by != account, table.step * waits, -since if waits else since

    def make_room(among: list[StoredTable], limit: int, may_go: Callable[[StoredTable], bool]) -> bool:
        counted = [each for each in among if each.name not in closing]
        if len(counted) < limit:
            return True
        if spare := [each for each in counted if each.name not in in_use and may_go(each)]:
            closing.append(min(spare, key=least_missed).name)
        return bool(spare)

    near = [each for each in tables if each.opened_from == origin]
    shares = [
        ([each for each in tables if each.opened_by == account], limits.tables_per_player),
        ([each for each in near if each.name not in paused], limits.tables_per_address),
        ([each for each in near if each.name in paused], limits.tables_per_address),
    ]
    for among, limit in () if info.trusted else shares:
        if not make_room(among, limit, lambda each: each.expected <= 1):  # no friends wait there
            raise Refused(
                Code.LIMIT_REACHED, "You have {limit} tables open, which is the limit.", limit=limit
            )
    paused_from = Counter(paused.values())
    most = max(paused_from.values(), default=0)

    def may_go_for_anyone(table: StoredTable) -> bool:
        """On a full server, the address with the most paused games gives one up to an address with fewer."""
        has_most = paused_from[table.opened_from] == most
        return not table.expected or (has_most and (table.expected == 1 or most > paused_from[origin] + 1))

    if not make_room(tables, limits.max_tables, may_go_for_anyone):
        raise Refused(Code.LIMIT_REACHED, "This server has no room for more tables.")
    return closing
