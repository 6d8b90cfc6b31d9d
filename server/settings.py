"""Every setting of a server. docs/settings.md says what each is for."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from engine.lobby.limits import Limits
from server.home import resolve_home
from tui.arrival import PublicAddress

_ENGINE = Limits()
_HOST_AND_PORT = re.compile(r"(?:(?P<name>\w[\w.-]{0,252})|\[(?P<ip>[0-9a-fA-F:.]+)\])(?::(?P<port>[0-9]+))?")


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("true and false are no numbers")
    return value


def _whole_number(low: int, high: int = 10**9) -> Any:
    allowed = f"a whole number from {low}" + (f" to {high}" if high < 10**9 else " up")
    return Field(ge=low, le=high, description=allowed)


# A field's description says what it allows, for the message about a wrong value.
Number = Annotated[int, BeforeValidator(_not_a_switch)]
Count = Annotated[Number, _whole_number(1)]
CountOrNone = Annotated[Number, _whole_number(0)]
Size = Annotated[Number, _whole_number(1024)]
Networks = Annotated[
    tuple[IPv4Network | IPv6Network, ...],
    NoDecode,
    Field(description='addresses or networks, such as ["192.168.1.0/24", "::1"]'),
]


def parse_public_address(text: str, default_port: int) -> PublicAddress:
    """Invitations are pasted into shells, so nothing but a host and a port gets through."""
    found = _HOST_AND_PORT.fullmatch(text)
    if found is None:
        return PublicAddress(str(ip_address(text.partition("%")[0])), default_port)
    if found["port"] and not 0 < int(found["port"]) < 2**16:
        raise ValueError("no such port")
    return PublicAddress(found["name"] or str(ip_address(found["ip"])), int(found["port"] or default_port))


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MIA_", frozen=True, hide_input_in_errors=True)

    home: Path = Field(default_factory=resolve_home, description="a folder")
    host: str | None = Field(None, min_length=1, description='an address of this machine, such as "::1"')
    port: Annotated[Number, _whole_number(0, 65535)] = 2222
    public_address: str | None = Field(None, description='a host, or host:port, such as "dice.example:22"')
    password: SecretStr | None = Field(
        None, min_length=1, max_length=256, description="1 to 256 characters, in quotes"
    )
    trusted: Networks = ()
    keep_games_days: Count = 365

    # Getting in
    max_sessions: Count = 500
    spare_sessions: CountOrNone = 250
    sessions_per_address: Count = 48
    sessions_per_connection: Count = 4
    max_logins: Count = 512
    logins_per_address: Count = 48
    connections_per_minute: Count = 300
    login_attempts: Count = 40
    login_seconds: Count = 60

    # A session
    packets_per_second: Annotated[Number, _whole_number(50)] = 500
    input_bytes_per_second: Size = 2048
    paste_bytes: Size = 32 * 1024
    api_line_bytes: Size = 8192
    api_requests_per_second: Count = 200
    output_buffer_bytes: Size = 128 * 1024
    stalled_seconds: Count = 60
    keepalive_seconds: Annotated[float, Field(gt=0, le=3600, description="above 0, up to 3600")] = 15
    lobby_idle_seconds: CountOrNone = 1800

    # Tables
    max_tables: Count = _ENGINE.max_tables
    tables_per_player: Count = _ENGINE.tables_per_player
    tables_per_address: Count = _ENGINE.tables_per_address
    max_bots: CountOrNone = _ENGINE.max_bots
    bots_per_player: CountOrNone = _ENGINE.bots_per_player
    spectators_per_table: CountOrNone = _ENGINE.spectators_per_table
    chat_per_minute: Count = _ENGINE.chat_per_minute
    table_changes_per_minute: Count = _ENGINE.table_changes_per_minute
    guesses_per_minute: Count = _ENGINE.guesses_per_minute

    @field_validator("trusted", mode="before")
    @classmethod
    def _read_networks(cls, value: object) -> list[IPv4Network | IPv6Network]:
        listed = value if isinstance(value, list | tuple) else [value]
        words = re.findall(r"""[^\s,\[\]"']+""", " ".join(map(str, listed)))
        return [ip_network(word, strict=False) for word in words]

    @field_validator("public_address")
    @classmethod
    def _check_public_address(cls, value: str | None) -> str | None:
        if value is not None:
            parse_public_address(value, 22)
        return value

    @property
    def limits(self) -> Limits:
        return Limits(**{name: getattr(self, name) for name in Limits.__struct_fields__})

    def address_for_friends(self, fallback_host: str, port: int) -> PublicAddress:
        if self.public_address is None:
            return PublicAddress(fallback_host, port)
        return parse_public_address(self.public_address, port)
