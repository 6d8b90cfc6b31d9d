"""Turns a login into a session, for every transport."""

import secrets
from dataclasses import replace as with_changes
from functools import partial

from msgspec.structs import replace

from engine.refusal import Refused
from engine.table.client_info import ClientInfo
from engine.table.credentials import hash_code
from server.session.access import Login
from server.session.context import ServerContext
from server.session.front_ends import Mode
from server.session.inviter import PlayerInviter
from server.session.session import Session
from server.session.transport import Transport
from tui.arrival import Arrival

NAMELESS_PROGRAM = "guest"


def identify(context: ServerContext, login: Login) -> ClientInfo:
    """Who this is. Raises Refused if they may not enter, and uses up no invitation."""
    peer, device = login.peer, login.device
    with context.refusals.noting(login):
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
    for earlier in _sessions_of(context, login):
        if earlier.is_detached:  # its page has started afresh, and would otherwise meet itself at the table
            earlier.connection_lost()
    with context.refusals.noting(login):
        add = context.registry.find_room(login.peer, lambda: _held_seat(context, login, info))
        # Last, so that a client who is refused for another reason has not used up an invitation.
        info = replace(info, admission=context.access.admit(login))
    table = None if mode == "api" else login.table
    arrival = with_changes(
        arrival,
        table=table,
        code=login.rejoin_code if table else None,
        motd=context.settings.motd,
        inviter=PlayerInviter(context.access, context.invitations, login.device, info.admission),
    )
    client = context.lobby.enter(info)
    client.on_turned_away = partial(context.refusals.note_at_table, login.peer)
    session = Session(context, login, client, mode, arrival, transport)
    add(session)
    return session


def find_session(context: ServerContext, login: Login, mode: Mode, connection: str | None) -> Session | None:
    """The session that a page has lost its link to. Only the browser that began it can have it back."""
    lost = (each for each in _sessions_of(context, login) if each.info.connection == connection)
    return next((each for each in lost if each.mode == mode and each.can_attach), None)


def attach_session(context: ServerContext, login: Login, session: Session, transport: Transport) -> None:
    """After `identify`. A phone may come back from another address, whose limits then apply."""
    registry = context.registry
    if login.peer.origin == session.peer.origin:
        session.peer = login.peer
    else:
        registry.remove(session)
        try:
            add = registry.find_room(login.peer, lambda: _held_seat(context, login, session.info))
        except Refused:
            session.drop(None)
            raise
        session.peer = login.peer
        add(session)
    session.attach(transport)


def _sessions_of(context: ServerContext, login: Login) -> list[Session]:
    sessions = context.registry.sessions if login.device else ()
    return [each for each in sessions if isinstance(each, Session) and each.device == login.device]


def _held_seat(context: ServerContext, login: Login, info: ClientInfo) -> str | None:
    code = login.rejoin_code
    if not context.lobby.holds_seat(info, login.table, code):
        return None
    return hash_code(code) if code else info.id
