"""What is known about a client when it connects, and how others can reach the same server."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# The only variables that a client may pass.
CLIENT_VARIABLES = frozenset(
    {"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "COLORTERM", "NO_COLOR", "TERM_PROGRAM"}
)


@dataclass(frozen=True, slots=True)
class PublicAddress:
    host: str
    port: int

    def command(self, login: str) -> str:
        port = "" if self.port == 22 else f"-p {self.port} "
        return f"ssh {port}{login}@{self.host}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Arrival:
    address: PublicAddress | None = None  # None in `mia play`
    table: str | None = None
    code: str | None = field(default=None, repr=False)
    term: str | None = None  # None without a PTY
    size: tuple[int, int] = (80, 24)
    env: Mapping[str, str] = field(default_factory=dict)
