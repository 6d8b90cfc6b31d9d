"""`mia admin admit`: lets in those who had a place at a table before the server was closed."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from engine.refusal import Refused
from engine.table.people import People
from engine.table.stored import StoredTable
from engine.text import fold, quoted
from server.admin.messages import AdminError, Answer
from server.admin.server import Server
from server.admin.tables import every_table
from server.admin.wording import some_of
from server.storage.names import devices_of

log = logging.getLogger("mia.admin")

NOTE = "by `mia admin admit`"


@dataclass
class LeftOut:
    """Somebody with a place at a table, and no way into the server."""

    name: str
    account: str | None  # None for a guest
    places: list[tuple[str, str]] = field(default_factory=list)  # each table, and their id there


async def offer(server: Server) -> list[str]:
    """A warning for the host, if one is due. Where there is a password, that is everybody's way in."""
    if server.access.is_open() or server.access.has_password:
        return []
    with suppress(Refused):
        if people := await _left_out(server):
            return [
                f"These players have a place at a table, and cannot enter: {_names(people)}.",
                "To let them in: mia admin admit --all",
            ]
    return []


async def admit(server: Server, names: Sequence[str], *, everyone: bool) -> Answer:
    """With no names, it only lists them."""
    people = await _left_out(server)
    if not (names or everyone):
        return [
            {"name": each.name, "tables": [table for table, _ in each.places], "key": each.account}
            for each in people
        ]
    chosen = people if everyone else [_called(people, name) for name in dict.fromkeys(map(fold, names))]
    if not chosen:
        return "Nobody with a place at a table is waiting to be let in."
    try:
        admissions = server.store.invitations.admit_known(
            [(each.account, each.name) for each in chosen], NOTE
        )
    except ValueError as error:
        raise AdminError(error) from None
    for person, admission in zip(chosen, admissions, strict=True):
        for name, id_ in person.places:
            if (table := server.lobby.find(name)) and id_ in table.people.by_id:
                table.people.by_id[id_].admission = admission
                table.publish()
    log.info("admitted by the host people=%d", len(chosen))
    return f"Admitted {_names(chosen)}."


def _names(people: list[LeftOut]) -> str:
    return some_of([each.name for each in people])


def _called(people: list[LeftOut], who: str) -> LeftOut:
    found = [each for each in people if who in (fold(each.name), fold(each.account or each.name))]
    if len(found) != 1:
        problem = "Several people are" if found else "Nobody who is waiting to be let in is"
        raise AdminError(f"{problem} called {quoted(who)}. `mia admin admit` lists them, with their keys.")
    return found[0]


async def _left_out(server: Server) -> list[LeftOut]:
    found: dict[str, LeftOut] = {}
    async for table in every_table(server):
        for id_, name, account in _left_out_of(server, table):
            found.setdefault(account or id_, LeftOut(name, account)).places.append((table.name, id_))
    return list(found.values())


def _left_out_of(server: Server, table: StoredTable) -> Iterator[tuple[str, str, str | None]]:
    people, seated = People(table.people), {seat.person for seat in table.seats}
    profiles = server.store.profiles.look_up([each.keyed_player for each in people if each.keyed_player])
    for person in people:
        if person.bot or not (person.id in seated or (table.group.kept and people.is_member(person))):
            continue
        if profile := profiles.get(person.keyed_player or ""):
            if not _is_decided(server, profile.account):
                yield person.id, profile.name, profile.account
        elif person.guest and person.name and person.codes and person.admission is None:
            yield person.id, person.name, None


def _is_decided(server: Server, account: str) -> bool:
    """Whether the host has let this account in, or shut it out."""
    store = server.store
    keys = [account, *devices_of(store.database, account)]
    return bool(store.invitations.latest_of(account)) or any(
        server.access.lists(key) or store.bans.has_key(key) for key in keys
    )
