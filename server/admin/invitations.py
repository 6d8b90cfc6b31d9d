"""The host's requests about invitations, and about those whom they admitted."""

import logging
from collections import Counter
from collections.abc import Collection

from engine.refusal import Code, Refused
from engine.text import fold, quoted, table_name
from server.admin import people
from server.admin.messages import AdminError, Invite, Row
from server.admin.server import Server
from server.admin.wording import clean_note, counted, moment, some_of
from server.storage.invitations import Invitation, admission_in
from server.storage.names import accounts_called

log = logging.getLogger("mia.admin")


def invite(server: Server, request: Invite) -> Row:
    table = None if request.table is None else table_name(request.table)
    try:
        invitation, token = server.store.invitations.create(
            table, uses=request.uses, days=request.days, note=clean_note(request.note)
        )
    except ValueError as error:
        raise AdminError(error) from None
    log.info("invitation made id=%d uses=%d", invitation.id, invitation.uses)
    address, login = server.public_address(), f"+{table or ''}+{token}"
    return {
        "login": login,
        "ssh": address.command(login),
        "url": address.link(table, invitation=token),
        "id": invitation.id,
        "uses": invitation.uses,
        "expires": moment(invitation.expires_at),
        "needed": not server.access.is_open(),
    }


def invitation_rows(server: Server) -> list[Row]:
    invitations = server.store.invitations
    admitted, now = Counter(each.invitation for each in invitations.admitted()), invitations.now()
    return [
        {
            "id": each.id,
            "state": each.state(now),
            "table": each.table,
            "used": each.used,
            "uses": each.uses,
            "admitted": admitted[each.id],
            "expires": moment(each.expires_at),
            "made_by": _maker_name(server, each),
            "note": each.note,
        }
        for each in invitations.all()
    ]


def _maker_name(server: Server, invitation: Invitation) -> str | None:
    """None for the host."""
    if invitation.made_by is None:
        return None
    if number := admission_in(invitation.made_by):
        admission = server.store.invitations.admission(number)
        return (admission and admission.name) or f"person {number}"
    profiles = server.store.profiles
    return profiles.last_name(profiles.account_of(invitation.made_by)) or invitation.made_by


def admitted_rows(server: Server) -> list[Row]:
    makers = {each.id: _maker_name(server, each) for each in server.store.invitations.all()}
    return [
        {
            "person": each.id,
            "name": each.name,
            "invitation": each.invitation,
            "invited_by": makers[each.invitation],
            "since": moment(each.admitted_at),
            "key": each.device,
        }
        for each in server.store.invitations.admitted()
    ]


def revoke(server: Server, invitation: int, *, admitted: bool) -> str:
    try:
        ended = server.store.invitations.revoke(invitation, admitted=admitted)
    except ValueError as error:
        raise AdminError(error) from None
    log.info("invitation revoked id=%d admissions=%d", invitation, len(ended))
    if not admitted:
        return f"Revoked invitation {invitation}. Those whom it admitted stay, unless you add --admitted."
    return (
        f"Revoked invitation {invitation} and {counted(len(ended), 'admission')}, {_shut_out(server, ended)}."
    )


def revoke_person(server: Server, who: int | str, *, admitted: bool) -> str:
    invitations = server.store.invitations
    number = who if isinstance(who, int) else _number_of(server, who, revoked_too=admitted)
    before = invitations.admitted()
    try:
        ended = invitations.revoke_admission(number, invited_too=admitted)
    except ValueError as error:
        raise AdminError(error) from None
    log.info("admission revoked id=%d admissions=%d", number, len(ended))
    gone = set(ended)
    names = {each.person: each.name or f"person {each.person}" for each in before if each.id in gone}
    whose = some_of(list(names.values())) or "nobody new"
    done = f"Revoked the admission of {whose}, {_shut_out(server, gone)}."
    theirs = {each.id for each in invitations.all() if admission_in(each.made_by or "") in gone}
    if stay := [
        each.name or f"person {each.id}" for each in invitations.admitted() if each.invitation in theirs
    ]:
        done += f" Those whom they invited stay, unless you add --admitted: {some_of(stay)}."
    if server.access.is_open():
        done += " This server is open to anybody, so only a ban keeps them out."
    elif usable := [str(each.id) for each in invitations.all() if each.state(invitations.now()) == "open"]:
        done += f" An open invitation would still let them in, if they have one: {some_of(usable)}."
    return done


def _number_of(server: Server, name: str, *, revoked_too: bool) -> int:
    """By the name under which they came, or any that they play under."""
    accounts = accounts_called(server.store.database, name)
    called = [
        each
        for each in server.store.invitations.admitted(revoked_too=revoked_too)
        if name and (fold(each.name) == fold(name) or each.account in accounts)
    ]
    numbers = {each.person: each.id for each in [each for each in called if not each.revoked] or called}
    if len(numbers) > 1:
        choices = some_of([str(number) for number in numbers.values()])
        raise AdminError(f"{len(numbers)} people are called {quoted(name)}. Give --person one of: {choices}.")
    if not numbers:
        raise AdminError(
            f"Nobody called {quoted(name)} has come by an invitation. "
            "`mia admin admitted` lists those who have, and `mia admin ban` keeps out anybody else."
        )
    return next(iter(numbers.values()))


def _shut_out(server: Server, admissions: Collection[int]) -> str:
    """Somebody who was admitted while connected is found by their account, or by their place at a table."""
    accounts = {each.account for each in map(server.store.invitations.admission, admissions) if each} - {None}
    at_tables = {
        viewer.info.connection
        for table in server.lobby.tables.values()
        for viewer in table.viewers
        if not viewer.info.key and viewer.person.admission in admissions
    }
    theirs = [
        each
        for each in server.connections
        if (info := each.info)
        and (info.admission in admissions or info.key in accounts or info.connection in at_tables)
    ]
    people.disconnect(
        server,
        theirs,
        Refused(Code.NOT_ALLOWED, "That invitation has been revoked. Ask the host for a new one."),
    )
    return f"and disconnected {counted(len(theirs), 'connection')}"
