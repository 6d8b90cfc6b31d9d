"""What all connections to one server share."""

from dataclasses import dataclass
from typing import Protocol

from engine.lobby.lobby import Lobby
from server.settings import Settings
from server.ssh.access import Access
from server.ssh.crowd import Crowd


class Bans(Protocol):
    def has_key(self, fingerprint: str) -> bool: ...

    def has_address(self, ip: str) -> bool: ...


@dataclass(frozen=True, slots=True)
class House:
    settings: Settings
    lobby: Lobby
    bans: Bans
    access: Access
    crowd: Crowd
