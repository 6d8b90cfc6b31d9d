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
    if not server.access.is_open():
        person.admission = _admission(server, table, person)
    person.host_code = credentials.hash_code(code)
    table.publish()
    log.info("code made table=%s name=%s", table.name, name)
    login = f"{name}+{table.name}+{code}"
    return {
        "login": login,
        "ssh": address.command(login),
        "url": personal_link(address, table.name, name, code),
    }


def _admission(server: Server, table: Table, person: Person) -> int:
    """The member's own, so that revoking them reaches whoever uses the code. Failing that, a new one."""
    invitations, player = server.store.invitations, person.keyed_player
    own = invitations.admission_of(table.people.profiles[player].account) if player else None
    if (admission := own or person.admission) and invitations.is_admitted(admission):
        return admission
    try:
        return invitations.admit_known([(None, table.people.name(person))], "for a member's code")[0]
    except ValueError as error:
        raise AdminError(error) from None
