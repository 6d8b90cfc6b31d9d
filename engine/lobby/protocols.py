"""What the lobby needs from outside, besides what a table does. The server implements it."""

from typing import Protocol

from engine.lobby.records import Device, Records, Standing
from engine.table.client_info import ClientInfo, Preferences
from engine.table.stored import FinishedGame


class Profiles(Protocol):
    """Preferences and records of players with keys. What a fault prevents is refused as UNAVAILABLE.

    The first four methods never raise: a failing disk keeps nobody from playing.
    """

    def account_of(self, device: str) -> str:
        """The key under which a proven key or browser plays: its own, unless it has been linked."""

    def last_name(self, key: str) -> str | None: ...

    def arrive(self, info: ClientInfo) -> Preferences:
        """Notes the name as the key's last, and as the admission's if that has none."""

    def save_preferences(self, info: ClientInfo, preferences: Preferences) -> None: ...

    def rename(self, info: ClientInfo, renamed: ClientInfo) -> None:
        """Moves everything to the new name, or refuses with NAME_TAKEN."""

    def records(self, info: ClientInfo) -> Records: ...

    def leaderboard(self, viewer: ClientInfo) -> tuple[Standing, ...]: ...

    def past_game(self, info: ClientInfo, game_id: str) -> tuple[FinishedGame, str] | None:
        """A game that the player was in, and their name in it."""

    def forget(self, info: ClientInfo) -> None:
        """For a guest too, since the files may hold traces of what the tables are about to drop."""

    def link(self, info: ClientInfo, device: str, label: str) -> None: ...

    def devices(self, info: ClientInfo) -> tuple[Device, ...]: ...

    def unlink(self, info: ClientInfo, device: str) -> None:
        """Any of the player's devices but the one that asks."""
