"""Turns a page's `hello` into the login and the arrival that a session starts from."""

import secrets
import unicodedata

from msgspec.structs import replace

from engine.lobby.lobby import Lobby
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo
from engine.text import TABLE_NAME_LENGTH, fold, printable, table_name, tidy_name
from server.peer import Peer
from server.session.access import Login
from server.session.context import ServerContext
from server.storage.invitations import is_token
from server.web.messages import Request
from tui.arrival import Arrival, PublicAddress
from tui.page.link import PageLink

CODE_LENGTH = 32

# The first that a User-Agent contains is right: most browsers also name those after them.
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "FxiOS": "Firefox", "Chrome": "Chrome", "CriOS": "Chrome"}
_SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


def device_label(user_agent: str) -> str:
    """Tells a player's devices apart in their list. It uses only our own words, and none of the client's."""
    other = "Safari" if "Safari" in user_agent else "Browser"
    browser = next((name for mark, name in _BROWSERS.items() if mark in user_agent), other)
    system = next((name for name in _SYSTEMS if name in user_agent), None)
    return f"{browser} ({system})" if system else browser


def link_device(context: ServerContext, peer: Peer, device: str, request: Request, label: str) -> Request:
    """Returns the request of the player whom this browser has become. Their login may be what lets it in."""
    info = ClientInfo(
        name="", key=device, connection=secrets.token_hex(12), origin=peer.origin, trusted=peer.trusted
    )
    client = context.lobby.enter(info)
    try:
        table = client.link_device(request.device or "", label)
        return replace(request, table=table or request.table, name=client.info.name)
    finally:
        client.close()


async def login_for(context: ServerContext, peer: Peer, device: str, request: Request) -> Login:
    table = _table_meant(context.lobby, request.table)
    knows_password = False
    if request.password and context.access.has_password:
        await context.access.check_password(peer, request.password)
        knows_password = True
    code = request.invite if request.invite and is_token(request.invite) else request.code
    return Login(
        peer=peer,
        device=device,
        name=tidy_name(request.name or ""),
        table=table,
        code=printable((code or "")[:CODE_LENGTH]) or None,
        knows_password=knows_password,
    )


def without_punctuation(name: str) -> str:
    """Chat apps often take what follows a link for part of it, such as a full stop or a bracket."""
    while name and unicodedata.category(name[-1])[0] not in "LMN" and name[-1] not in "-_":
        name = name[:-1]
    return name


def _table_meant(lobby: Lobby, name: str | None) -> str | None:
    """A name may end in a full stop, so a table of exactly that name comes first."""
    if not name:
        return None
    trimmed = without_punctuation(name)
    try:
        if trimmed != name and tidy_name(name, TABLE_NAME_LENGTH) == name and lobby.find(name):
            return name
        return table_name(trimmed)
    except Refused:
        raise Refused(Code.BAD_NAME, "This link does not name a table. Ask for it again.") from None


def arrival_for(request: Request, address: PublicAddress) -> Arrival:
    return Arrival(
        address=address,
        term=None if request.plain else "xterm-256color",
        size=(request.width or 80, request.height or 24),
        env={"LANGUAGE": request.language, "COLORTERM": "truecolor", "TZ": request.zone or ""},
        browser=True,
        touch=request.touch,
        watch=request.watch,
        page=None if request.plain else PageLink(),
    )


def plays_elsewhere(context: ServerContext, info: ClientInfo, table: str | None, connection: str) -> bool:
    """Whether this player is at `table` through some other connection than that one, whose link is up."""
    player = replace(info, key=info.key and context.lobby.profiles.account_of(info.key)).id
    detached = [each.info for each in context.registry.sessions if each.is_detached]
    return table is not None and any(
        client.handle and fold(client.handle.view.name) == fold(table)
        for client in context.lobby.clients
        if client.info.id == player and client.info.connection != connection and client.info not in detached
    )
