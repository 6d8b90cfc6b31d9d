"""The host's requests about invitations, and about those whom they admitted."""

import logging
from collections import Counter
from collections.abc import Collection

from engine.refusal import Code, Refused
from engine.text import table_name
from server.admin import people
from server.admin.messages import AdminError, Invite, Row
from server.admin.server import Server
from server.admin.wording import clean_note, counted, moment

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
            "note": each.note,
        }
        for each in invitations.all()
    ]


def admitted_rows(server: Server) -> list[Row]:
    return [
        {
            "person": each.id,
            "name": each.name,
            "invitation": each.invitation,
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


def revoke_person(server: Server, admission: int) -> str:
    invitations = server.store.invitations
    try:
        invitation, ended = invitations.revoke_admission(admission)
    except ValueError as error:
        raise AdminError(error) from None
    log.info("admission revoked id=%d", admission)
    done = f"Revoked the admission of person {admission}, {_shut_out(server, ended)}."
    if invitation.state(invitations.now()) == "open":
        done += f" Invitation {invitation.id} would still let them in as a guest or with another key."
    return done


def _shut_out(server: Server, admissions: Collection[int]) -> str:
    theirs = [each for each in server.connections if each.info and each.info.admission in admissions]
    people.disconnect(server, theirs, Refused(Code.NOT_ALLOWED, "The host has revoked that invitation."))
    return f"and disconnected {counted(len(theirs), 'connection')}"
