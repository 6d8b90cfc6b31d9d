"""Every setting of a server. docs/settings.md says what each is for."""

import re
from contextlib import suppress
from dataclasses import replace
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Annotated, Any

import idna
from pydantic import BeforeValidator, Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from engine.table.limits import Limits
from engine.text import printable
from server.home import resolve_home
from tui.arrival import PublicAddress

_ENGINE = Limits()
_HOST_AND_PORT = re.compile(r"(?:(?P<name>\w[\w.-]{0,252})|\[(?P<ip>[0-9a-fA-F:.]+)\])(?::(?P<port>[0-9]+))?")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
PASSWORD_LENGTH = 256
MOTD_LENGTH = 400
MOTD_LINES = 4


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
Port = Annotated[Number, _whole_number(0, 65535)]
Size = Annotated[Number, _whole_number(1024)]
OwnAddress = Annotated[
    str | None, Field(min_length=1, description='an address of this machine, such as "::1"')
]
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


def in_ascii(address: str) -> str:
    """mäxchen.example becomes xn--mxchen-bua.example, which is all that ssh and Caddy understand."""
    name, colon, port = address.partition(":")
    if not name.isascii():
        with suppress(idna.IDNAError):
            name = idna.encode(name, uts46=True).decode()
    return name + colon + port


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MIA_", frozen=True, hide_input_in_errors=True)

    home: Path = Field(default_factory=resolve_home, description="a folder")
    host: OwnAddress = None
    port: Port = 2222
    public_address: str | None = Field(None, description='a host, or host:port, such as "dice.example:22"')
    password: SecretStr | None = Field(
        None,
        min_length=1,
        max_length=PASSWORD_LENGTH,
        description=f"1 to {PASSWORD_LENGTH} characters, in quotes",
    )
    password_file: Path | None = Field(None, description="the name of a file, in quotes")
    invite_only: bool = Field(False, description="true or false")
    player_invitations: Annotated[Number, _whole_number(0, 1000)] = 0
    web_host: OwnAddress = None
    web_port: Annotated[Port | None, Field(description="a whole number from 0 to 65535")] = None
    public_url: str | None = Field(
        None, description='an address with no path, such as "https://dice.example"'
    )
    motd: str = Field(
        "",
        max_length=MOTD_LENGTH,
        description=f"up to {MOTD_LENGTH} characters on {MOTD_LINES} lines, in quotes",
    )
    trusted: Networks = ()
    proxies: Networks = ()
    web_proxies: Networks = ()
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
    cpu_percent_per_address: Annotated[Number, _whole_number(1, 100)] = 25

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
    keep_tables_days: Count = _ENGINE.keep_tables_days
    max_kept_tables: CountOrNone = _ENGINE.max_kept_tables
    kept_tables_per_player: Count = _ENGINE.kept_tables_per_player
    kept_tables_per_address: Count = _ENGINE.kept_tables_per_address

    @field_validator("trusted", "proxies", "web_proxies", mode="before")
    @classmethod
    def _read_networks(cls, value: object) -> list[IPv4Network | IPv6Network]:
        listed = value if isinstance(value, list | tuple) else [value]
        words = re.findall(r"""[^\s,\[\]"']+""", " ".join(map(str, listed)))
        return [ip_network(word, strict=False) for word in words]

    @field_validator("public_address")
    @classmethod
    def _check_public_address(cls, value: str | None) -> str | None:
        if value is None:
            return None
        address = in_ascii(value)
        parse_public_address(address, 22)
        return address

    @field_validator("public_url")
    @classmethod
    def _check_public_url(cls, value: str | None) -> str | None:
        if value is None:
            return None
        scheme, _, address = value.removesuffix("/").lower().partition("://")
        address = in_ascii(address)
        if scheme not in _DEFAULT_PORTS or not _HOST_AND_PORT.fullmatch(address):
            raise ValueError("not a bare http or https address")
        parse_public_address(address, 80)
        return (
            f"{scheme}://{address.removesuffix(_DEFAULT_PORTS[scheme])}"  # as a browser writes it in Origin
        )

    @field_validator("motd")
    @classmethod
    def _clean_motd(cls, value: str) -> str:
        lines = [printable(line).rstrip() for line in value.strip().splitlines()]
        if len(lines) > MOTD_LINES:
            raise ValueError("too many lines")
        return "\n".join(lines)

    @property
    def everywhere(self) -> bool:
        """Whether the server listens on every address."""
        return self.host in (None, "0.0.0.0", "::")

    @property
    def web_listener(self) -> tuple[str | None, int] | None:
        """The address and the port for browsers, if they can play."""
        return None if self.web_port is None else (self.web_host or self.host, self.web_port)

    @property
    def proxies_on_web_port(self) -> tuple[IPv4Network | IPv6Network, ...]:
        return self.proxies + self.web_proxies

    @property
    def limits(self) -> Limits:
        return Limits(**{name: getattr(self, name) for name in Limits.__struct_fields__})

    def address_for_friends(self, fallback_host: str, port: int, web_port: int | None) -> PublicAddress:
        """`port` and `web_port` are those that are open."""
        address = PublicAddress(fallback_host, port)
        if self.public_address is not None:
            address = parse_public_address(self.public_address, port)
        if web_port is None:
            return address
        host = f"[{address.host}]" if ":" in address.host else address.host
        return replace(address, url=self.public_url or f"http://{host}:{web_port}")


# A reload applies these. The others are built into something at the start.
RELOADABLE = frozenset(
    {
        *("password", "password_file", "invite_only", "motd", "public_address", "public_url"),
        *("player_invitations", "web_port", "web_host", "web_proxies"),
        *("trusted", "proxies", "max_sessions", "spare_sessions", "sessions_per_address"),
        *("max_logins", "logins_per_address", "login_seconds", "lobby_idle_seconds"),
    }
)
