"""What the lobby hands to each client."""

from dataclasses import dataclass

from engine.lobby.device_codes import DeviceCodes
from engine.lobby.directory import Directory
from engine.lobby.listings import Listings
from engine.lobby.passwords import Passwords
from engine.lobby.protocols import Profiles
from engine.lobby.quotas import Quotas
from engine.table.protocols import Clock


@dataclass(frozen=True, kw_only=True)
class Services:
    clock: Clock
    tables: Directory
    listings: Listings
    quotas: Quotas
    profiles: Profiles
    passwords: Passwords
    device_codes: DeviceCodes
