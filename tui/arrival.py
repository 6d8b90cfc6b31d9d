"""What is known about a client when it connects, and how others can reach the same server."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol
from urllib.parse import quote

from tui.page.link import PageLink

# The only variables that a client may pass.
CLIENT_VARIABLES = frozenset(
    {"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "COLORTERM", "NO_COLOR", "TERM_PROGRAM", "TZ"}
)


@dataclass(frozen=True, slots=True)
class PublicAddress:
    host: str
    port: int
    url: str | None = None  # with no final slash; None unless browsers can play

    def command(self, login: str) -> str:
        port = "" if self.port == 22 else f"-p {self.port} "
        return f"ssh {port}{login}@{self.host}"

    def link(self, table: str | None = None, *, invitation: str | None = None) -> str | None:
        """A secret stands after the #, where no proxy, log or link preview sees it."""
        if self.url is None:
            return None
        path = f"/t/{quote(table)}" if table else "/"
        if path.endswith("."):
            path = path[:-1] + "%2E"  # or a chat app would leave it out of the link
        return self.url + path + (f"#invite={invitation}" if invitation else "")


class Invitation(NamedTuple):
    token: str
    people: int  # whom it can still let in
    expires_at: float


class Inviter(Protocol):
    """How this player's friends get into the server. It follows the host's settings."""

    @property
    def needed(self) -> bool:
        """Whether the table's plain address would turn a newcomer away."""

    @property
    def offered(self) -> bool:
        """Whether this player can make invitations."""

    def invite(self, table: str) -> Invitation:
        """Raises Refused."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Arrival:
    address: PublicAddress | None = None  # None in `mia play`
    table: str | None = None
    watch: bool = False  # comes back to `table` as a spectator, and wants no seat
    code: str | None = field(default=None, repr=False)
    term: str | None = None  # None without a PTY
    size: tuple[int, int] = (80, 24)
    env: Mapping[str, str] = field(default_factory=dict)
    inviter: Inviter | None = None  # None where anybody can follow `address`
    browser: bool = False
    touch: bool = False  # a touch screen, which has no keys to name
    page: PageLink | None = None  # a browser's own buttons and fields, unless it is in plain mode
    echo: bool = True  # false for a PTY whose echo is off
    motd: str = ""  # the host's message, as lines that are safe to print
    perhaps_meant: str | None = None  # the login "ana+kitchen", if it came as "ana kitchen"

    def notices(self, _: Callable[..., str]) -> list[str]:
        """The lines to show on arrival."""
        lines = self.motd.splitlines()
        if self.address and self.perhaps_meant:
            command = self.address.command(self.perhaps_meant)
            lines.append(_("If you meant to go to a table, type: {command}", command=command))
        return lines
