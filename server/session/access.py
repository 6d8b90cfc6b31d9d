"""Who may enter, by any transport: anybody, listed keys, those who know the password, and the invited."""

import hmac
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from engine.lobby.lobby import Lobby
from engine.lobby.passwords import Turns
from engine.refusal import Code, Refused
from engine.table.limits import Rate
from server.peer import Peer
from server.settings import Settings
from server.storage import Store
from server.storage.invitations import admission_in, is_token, maker


@dataclass(frozen=True, slots=True, kw_only=True)
class Login:
    """What a client has said and proven about itself."""

    peer: Peer
    device: str | None = None  # a proven key's fingerprint, or "web:" and the hash of a browser's cookie
    name: str = ""  # valid, or ""
    table: str | None = None
    code: str | None = field(default=None, repr=False)  # a rejoin code or an invitation
    knows_password: bool = False  # `Access.check_password` has passed

    @property
    def invitation(self) -> str | None:
        return self.code if self.code and is_token(self.code) else None

    @property
    def rejoin_code(self) -> str | None:
        return None if self.invitation else self.code


class KeyList(Protocol):
    def current(self) -> frozenset[str] | None:
        """Fingerprints, or None if the host keeps no list."""


def banned() -> Refused:
    return Refused(Code.NOT_ALLOWED, "The host has banned you from this server.")


def password_needed() -> Refused:
    return Refused(Code.PASSWORD_NEEDED, "This server has a password. Ask the host for it.")


def describe_access(settings: Settings, listed: frozenset[str] | None) -> str:
    ways = [] if listed is None else [f"the keys in keys/authorized_keys ({len(listed)})"]
    if settings.password:
        ways.append("anybody with the password")
    if ways or settings.invite_only:  # an invitation works on any closed server
        ways.append("those whom you invite (mia admin invite)")
    return ", or ".join(ways) or "anybody"


def _comparable(password: str) -> bytes:
    # SSH's password method applies NFKC, and keyboard-interactive does not.
    return unicodedata.normalize("NFKC", password[:1024]).encode(errors="replace")


class Access:
    def __init__(self, settings: Callable[[], Settings], keys: KeyList, store: Store, lobby: Lobby) -> None:
        self._settings = settings
        self._keys = keys
        self._store = store
        self._lobby = lobby
        guesses = Rate(settings().guesses_per_minute, settings().guesses_per_minute)
        self._guesses = Turns(guesses, lobby.clock, successes_are_free=True)

    @property
    def has_password(self) -> bool:
        return self._settings().password is not None

    def has_list(self) -> bool:
        return self._keys.current() is not None

    def lists(self, device: str | None) -> bool:
        return device in (self._keys.current() or ())

    def is_open(self) -> bool:
        return not (self.has_password or self._settings().invite_only or self.has_list())

    def describe(self) -> str:
        return describe_access(self._settings(), self._keys.current())

    def is_banned(self, peer: Peer, device: str | None = None) -> bool:
        bans = self._store.bans
        keys = (device, self._store.profiles.account_of(device)) if device else ()
        return not peer.is_self and (bans.has_address(peer.address) or any(map(bans.has_key, keys)))

    async def check_password(self, peer: Peer, password: str) -> None:
        """An address's guesses wait their turn, so a neighbour's wrong ones never refuse a right one."""
        async with self._guesses.take(peer.origin, trusted=peer.trusted or not password):
            if not self._is_password(password):
                raise Refused(Code.WRONG_PASSWORD, "That is not the server's password.")

    def _is_password(self, typed: str) -> bool:
        right = self._settings().password
        return bool(right and hmac.compare_digest(_comparable(typed), _comparable(right.get_secret_value())))

    def check(self, login: Login) -> None:
        """Raises why `login` may not enter, bans apart. It uses up no invitation."""
        if self._needs_no_invitation(login) or self._earlier_admission(login) is not None:
            return
        if login.invitation:
            self._store.invitations.check(login.invitation, login.device)
            self._check_maker(login.invitation)
        elif self.has_password:
            raise password_needed()
        else:
            raise Refused(Code.NOT_ALLOWED, "This server is for invited friends. Ask the host to invite you.")

    def admit(self, login: Login) -> int | None:
        """After `check`. Uses the invitation, if any, and returns the admission that the client holds."""
        admission, invitations = self._earlier_admission(login), self._store.invitations
        if admission is not None and login.device and invitations.admission_of(login.device) is None:
            return invitations.extend(admission, login.device)  # by a code, which it then needs no more
        if admission is not None or not login.invitation or self.lists(login.device):
            return admission
        try:
            self._check_maker(login.invitation)
            return self._store.invitations.redeem(login.invitation, login.device, login.name)
        except Refused:
            if self._needs_no_invitation(login):
                return None
            raise

    # Invitations that players make

    def maker_for(self, device: str | None, admission: int | None) -> str | None:
        """In whose name this player may invite. None if they may not."""
        if not self._settings().player_invitations:
            return None
        if admission := self._store.invitations.admission_of(device) or admission:
            return maker(admission)
        return device if self.lists(device) else None

    def places_left(self, made_by: str) -> int:
        """How many more people they may bring this week: nobody, once they cannot enter themselves."""
        invitations, key = self._store.invitations, made_by
        if number := admission_in(made_by):
            admission = invitations.admission(number)
            if admission is None or admission.revoked:
                return 0
            key = admission.account or ""
        elif not self.lists(made_by):
            return 0
        if any(map(self._store.bans.has_key, (key, self._store.profiles.account_of(key)))):
            return 0
        return max(0, self._settings().player_invitations - invitations.brought_this_week(made_by))

    def _check_maker(self, token: str) -> None:
        invitation = self._store.invitations.with_token(token)
        if invitation and invitation.made_by and not self.places_left(invitation.made_by):
            raise Refused(
                Code.NOT_ALLOWED,
                "Whoever invited you cannot bring anybody else now. Ask the host to invite you.",
            )

    def _needs_no_invitation(self, login: Login) -> bool:
        return login.peer.is_self or login.knows_password or self.is_open() or self.lists(login.device)

    def _earlier_admission(self, login: Login) -> int | None:
        invitations = self._store.invitations
        admission = invitations.admission_of(login.device) if login.device else None
        if admission is None and login.table and login.rejoin_code:
            by_code = self._lobby.admission_for(login.table, login.rejoin_code)
            if by_code is not None and invitations.is_admitted(by_code):
                return by_code
        return admission
