"""The log's answer to "why can't Fay get in?"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from engine.lobby.lobby import Lobby
from engine.refusal import Code, Refused
from engine.text import quoted
from server.logs import RationedLog
from server.peer import Peer
from server.session.access import Access, Login
from server.storage import Store
from server.storage.invitations import is_token

# A code or an invitation in the wrong part of a login must not reach the log. Both are shown in capitals.
_SECRET = re.compile(r"[0-9A-Z][0-9A-Z-]{9,}")


class RefusalLog:
    def __init__(self, access: Access, store: Store, lobby: Lobby) -> None:
        self._access = access
        self._store = store
        self._lobby = lobby
        # Scanners try names all day, and name no table. They must not use up the lines for real players.
        self._anybody = RationedLog("mia.session", lobby.clock, per_minute=2, burst=30)
        self._likely_players = RationedLog("mia.session", lobby.clock, per_minute=6, burst=60)

    def note(self, login: Login, refused: Refused, offered: Sequence[str] = ()) -> None:
        """`offered` has the keys that an SSH client showed, and never got to prove."""
        profiles = self._store.profiles
        keys = [login.device] if login.device else list(offered)
        cause, invitation, known = refused.template, None, False
        with suppress(Refused):
            known = any(profiles.last_name(profiles.account_of(key)) for key in keys)
            cause, invitation = self._cause(login, keys, refused, known=known)
        log = self._likely_players if login.table or login.code or known else self._anybody
        log.note(
            f"refused: {cause}",
            name=_shown(login.name),
            table=_shown(login.table),
            invitation=invitation,
            address=login.peer.address,
            key=",".join(keys),
        )

    @contextmanager
    def noting(self, login: Login) -> Iterator[None]:
        try:
            yield
        except Refused as refused:
            self.note(login, refused)
            raise

    def note_at_table(self, peer: Peer, name: str, table: str, refused: Refused) -> None:
        self._likely_players.note(
            f"refused at a table: {refused.code}",
            name=_shown(name),
            table=_shown(table),
            address=peer.address,
        )

    def _cause(
        self, login: Login, keys: list[str], refused: Refused, *, known: bool
    ) -> tuple[str, int | None]:
        """Returns a fixed phrase, and the number of the invitation that matters."""
        invitations = self._store.invitations
        invitation = invitations.with_token(login.invitation) if login.invitation else None
        number = invitation.id if invitation else None
        if self._access.is_banned(login.peer):
            return "the address is banned", number
        if any(self._access.is_banned(login.peer, key) for key in keys):
            return "the key is banned", number
        if refused.code == Code.WRONG_PASSWORD:
            return "wrong password", number
        if refused.code not in (Code.NOT_ALLOWED, Code.PASSWORD_NEEDED):
            return refused.template, number
        earlier = [invitations.latest_of(self._store.profiles.account_of(key)) for key in keys]
        if (
            login.table
            and login.rejoin_code
            and (by_code := self._lobby.admission_for(login.table, login.rejoin_code))
        ):
            earlier.append(invitations.admission(by_code))
        for admission in earlier:
            if admission and admission.revoked and number in (None, admission.invitation):
                return "the admission was revoked", admission.invitation
        if invitation and (state := invitation.state(invitations.now())) != "open":
            return f"the invitation is {state}", number
        if invitation:
            return "the player who invited them may bring nobody else", number
        if login.invitation:
            return "no such invitation, so perhaps it was cut short", None
        if refused.code == Code.PASSWORD_NEEDED:
            return "no password was given", None
        if known:
            return "has played here, but is neither invited nor listed (see `mia admin admit`)", None
        if login.rejoin_code:
            return "the code belongs to nobody who is admitted", None
        return ("an unknown key or browser, and no invitation" if keys else "no key and no invitation"), None


def _shown(text: str | None) -> str | None:
    if text and (_SECRET.search(text) or (is_token(text) and text.isalnum())):
        return "(perhaps a code)"
    return quoted(text) if text else None
