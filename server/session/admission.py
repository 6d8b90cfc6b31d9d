"""Turns a login into a session, for every transport."""

import secrets
from dataclasses import replace as with_changes

from msgspec.structs import replace

from engine.table.client_info import ClientInfo
from engine.table.credentials import hash_code
from server.session.access import Login
from server.session.context import ServerContext
from server.session.front_ends import Mode
from server.session.session import Session
from server.session.transport import Transport
from tui.arrival import Arrival

NAMELESS_PROGRAM = "guest"


def identify(context: ServerContext, login: Login) -> ClientInfo:
    """Who this is. Raises Refused if they may not enter, and uses up no invitation."""
    peer, device = login.peer, login.device
    context.check_bans(peer, device)
    context.access.check(login)
    info = ClientInfo(
        name=login.name,
        key=device,
        connection=secrets.token_hex(12),
        origin=peer.origin,
        trusted=peer.trusted,
    )
    return context.lobby.identify(info)


def open_session(
    context: ServerContext, login: Login, mode: Mode, arrival: Arrival, transport: Transport
) -> Session:
    """Raises Refused, having written nothing. It adds to `arrival` what the login and the settings say."""
    info = identify(context, login)
    if mode == "api" and not info.name:
        info = replace(info, name=NAMELESS_PROGRAM)
    add = context.registry.find_room(login.peer, lambda: _held_seat(context, login, info))
    # Last, so that a client who is refused for another reason has not used up an invitation.
    info = replace(info, admission=context.access.admit(login))
    table = None if mode == "api" else login.table
    arrival = with_changes(
        arrival,
        table=table,
        code=login.rejoin_code if table else None,
        motd=context.settings.motd,
        friends_only=not (context.access.is_open() or context.access.has_password),
    )
    session = Session(context, login.peer, context.lobby.enter(info), mode, arrival, transport)
    add(session)
    return session


def _held_seat(context: ServerContext, login: Login, info: ClientInfo) -> str | None:
    code = login.rejoin_code
    if not context.lobby.holds_seat(info, login.table, code):
        return None
    return hash_code(code) if code else info.id
