"""The host's help for a member who has lost every key, browser and code."""

import logging

from engine.table import credentials
from engine.table.people import Person
from engine.table.table import Table
from engine.text import quoted
from server.admin.messages import AdminError, Row
from server.admin.server import Server
from tui.text.way_back import personal_link

log = logging.getLogger("mia.admin")


def make_code(server: Server, table: Table, name: str) -> Row:
    """A code that makes its first user that member. An earlier one from the host stops working."""
    people = [each for each in table.in_standings if not each.bot]
    if (person := table.people.named(name, people)) is None:
        known = ", ".join(map(table.people.name, people)) or "nobody"
        raise AdminError(f"{table.name} has no member called {quoted(name)}. It has {known}.")
    name, code, address = table.people.name(person), credentials.new_code(), server.public_address()
    admits = False
    if not server.access.is_open():
        own = _own_admission(server, table, person)
        person.admission, admits = own or _new_admission(server, name), own is None
    person.host_code = credentials.hash_code(code)
    table.publish()
    log.info("code made table=%s name=%s", table.name, name)
    login = f"{name}+{table.name}+{code}"
    return {
        "login": login,
        "ssh": address.command(login),
        "url": personal_link(address, table.name, name, code),
        "admits": admits,
    }


def _own_admission(server: Server, table: Table, person: Person) -> int | None:
    """The code shares it, so that revoking the member reaches whoever uses the code."""
    invitations, player = server.store.invitations, person.keyed_player
    own = invitations.admission_of(table.people.profiles[player].account) if player else None
    admission = own or person.admission
    return admission if admission and invitations.is_admitted(admission) else None


def _new_admission(server: Server, name: str) -> int:
    try:
        return server.store.invitations.admit_known([(None, name)], "for a member's code")[0]
    except ValueError as error:
        raise AdminError(error) from None
