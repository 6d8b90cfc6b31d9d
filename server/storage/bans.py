"""Banned keys and addresses. Look-ups never touch the database, since every connection makes them."""

import ipaddress
import re
from collections.abc import Mapping

from engine.refusal import Refused
from engine.text import quoted
from server.peer import plain_address
from server.storage.database import Database

BANS_KEPT = 10_000
_KEY = re.compile(r"SHA256:[A-Za-z0-9+/]{43}|browser:[0-9a-f]{64}|account:[0-9a-f]{32}")


def spelled(target: str) -> str:
    """A key, or a network. One IPv6 address stands for its /64, as its holder has all of that."""
    if _KEY.fullmatch(target):
        return target
    try:
        if "/" in target:
            return str(ipaddress.ip_network(target, strict=False))
        address = plain_address(target)
        return str(ipaddress.ip_network((address, 32 if address.version == 4 else 64), strict=False))
    except ValueError:
        raise ValueError(
            f"{quoted(target, 64)} is no key (SHA256:... or browser:...), address or network. "
            "`mia admin players` shows everyone's key and address."
        ) from None


class Bans:
    """A change takes effect even if it cannot be stored. It then lasts until the server stops."""

    def __init__(self, database: Database) -> None:
        self._database = database
        with database.reading() as connection:
            self._notes: dict[str, str] = dict(connection.execute("SELECT target, note FROM bans"))
        self._networks: dict[tuple[int, int], set[int]] = {}  # by IP version and number of host bits
        for target in self._notes:
            self._index(target, banned=True)

    @property
    def notes(self) -> Mapping[str, str]:
        """Every ban, with the host's note on it."""
        return self._notes

    def has_key(self, fingerprint: str | None) -> bool:
        return fingerprint in self._notes

    def has_address(self, ip: str) -> bool:
        if not self._networks:
            return False
        try:
            address = plain_address(ip)
        except ValueError:
            return False
        return any(
            version == address.version and int(address) >> host_bits in prefixes
            for (version, host_bits), prefixes in self._networks.items()
        )

    def add(self, target: str, note: str = "") -> bool:
        """Says whether it was stored. A ValueError's message is for the host."""
        target = spelled(target)
        if len(self._notes) >= BANS_KEPT and target not in self._notes:
            raise ValueError(f"There are {BANS_KEPT} bans already. Lift some, or ban whole networks.")
        self._notes[target] = note
        self._index(target, banned=True)
        return self._store("INSERT OR REPLACE INTO bans VALUES (?, ?)", target, note)

    def remove(self, target: str) -> bool:
        """Answers as `add` does."""
        target = spelled(target)
        if self._notes.pop(target, None) is None:
            raise ValueError(f"There is no ban on {target}. `mia admin bans` lists them.")
        self._index(target, banned=False)
        return self._store("DELETE FROM bans WHERE target = ?", target)

    def _index(self, target: str, *, banned: bool) -> None:
        try:
            network = ipaddress.ip_network(target)
        except ValueError:
            return  # a key
        host_bits = network.max_prefixlen - network.prefixlen
        prefixes = self._networks.setdefault((network.version, host_bits), set())
        (prefixes.add if banned else prefixes.discard)(int(network.network_address) >> host_bits)

    def _store(self, statement: str, *values: str) -> bool:
        try:
            with self._database.writing() as connection:
                connection.execute(statement, values)
        except Refused:
            return False
        return True
