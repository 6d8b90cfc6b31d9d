"""Who may enter: anybody, the listed keys, those who know the password, or either."""

import hmac
import unicodedata

from engine.lobby.limits import Rate
from engine.table.protocols import Clock
from server.peer import Peer
from server.settings import Settings
from server.ssh.authorized_keys import AuthorizedKeys


def _comparable(password: str) -> bytes:
    # SSH's password method applies NFKC, and keyboard-interactive does not.
    return unicodedata.normalize("NFKC", password[:1024]).encode(errors="replace")


class Access:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._keys = AuthorizedKeys(settings.home / "keys" / "authorized_keys")
        self._password = _comparable(settings.password.get_secret_value()) if settings.password else None
        self._clock = clock
        self._guesses = Rate(settings.guesses_per_minute, settings.guesses_per_minute)
        if not self.has_list():  # which also tells the host of a bad line, at the start
            self._keys.warn_of_lookalikes()

    @property
    def has_password(self) -> bool:
        return self._password is not None

    def has_list(self) -> bool:
        return self._keys.current() is not None

    def is_open(self) -> bool:
        return not self.has_password and not self.has_list()

    def admits_key(self, fingerprint: str) -> bool:
        listed = self._keys.current()
        return not self.has_password if listed is None else fingerprint in listed

    def may_guess(self, peer: Peer) -> bool:
        return not self._guesses.wait(peer.origin, self._clock.now())

    def admits_password(self, password: str, peer: Peer) -> bool:
        if self._password is None:
            return self.is_open()
        right = hmac.compare_digest(_comparable(password), self._password)
        if password and not right and not peer.trusted:
            self._guesses.spend(peer.origin, self._clock.now())
        return right

    def describe(self) -> str:
        listed = self._keys.current()
        ways = [] if listed is None else [f"the keys in keys/authorized_keys ({len(listed)})"]
        if self.has_password:
            ways.append("anybody with the password")
        return ", or ".join(ways) or "anybody"
