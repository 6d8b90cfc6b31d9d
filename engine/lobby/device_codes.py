"""The short-lived codes with which a player links another key or browser. A restart forgets them."""

from msgspec import Struct

from engine.table import credentials
from engine.table.client_info import ClientInfo
from engine.table.protocols import Clock

VALID_SECONDS = 5 * 60
CODES_KEPT = 10_000


class DeviceCode(Struct, frozen=True):
    code: str
    expires_at: float  # by the Clock

    def __repr__(self) -> str:
        return "DeviceCode(hidden)"


class DeviceCodes:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._players: dict[str, tuple[ClientInfo, float]] = {}  # by the code's hash, the oldest first
        self._latest: dict[str, str] = {}  # that hash, by account

    def issue(self, info: ClientInfo) -> DeviceCode:
        """The account's earlier code stops working."""
        self.revoke(info)
        if len(self._players) >= CODES_KEPT:
            self.revoke(next(iter(self._players.values()))[0])
        issued = DeviceCode(credentials.new_code(), self._clock.now() + VALID_SECONDS)
        hashed = self._latest[info.account_digest] = credentials.hash_code(issued.code)
        self._players[hashed] = info, issued.expires_at
        return issued

    def player_for(self, code: str) -> ClientInfo | None:
        info, expires_at = self._players.get(credentials.hash_code(code), (None, 0))
        return info if self._clock.now() < expires_at else None

    def revoke(self, info: ClientInfo) -> None:
        self._players.pop(self._latest.pop(info.account_digest, ""), None)
