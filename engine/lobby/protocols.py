"""What the lobby needs from outside, besides what a table does. The server implements it."""

from typing import Protocol

from engine.lobby.records import Device, PastPlay, PlayerScore, Records
from engine.table.client_info import ClientInfo, Preferences
from engine.table.protocols import Players


class Profiles(Players, Protocol):
    """Accounts, and their players. Each change is one transaction, or is refused as UNAVAILABLE.

    The first five methods never raise: a failing disk keeps nobody from playing.
    """

    def account_of(self, device: str) -> str:
        """The key under which a proven key or browser plays: its own, unless it has been linked."""

    def last_name(self, account: str) -> str | None: ...

    def recognise(self, info: ClientInfo) -> ClientInfo:
        """Fills in the account, and the player if there is one. A browser's player overrules the name."""

    def arrive(self, info: ClientInfo) -> tuple[ClientInfo, Preferences]:
        """As `recognise`, but makes the player of a new name, and notes the visit."""

    def save_preferences(self, info: ClientInfo, preferences: Preferences) -> None: ...

    def rename(self, info: ClientInfo, name: str) -> None:
        """Refuses with NAME_TAKEN if the account has another player of that name."""

    def forget(self, info: ClientInfo) -> None: ...

    def records(self, info: ClientInfo) -> Records: ...

    def leaderboard(self, viewer: ClientInfo) -> tuple[PlayerScore, ...]: ...

    def past_game(self, info: ClientInfo, game_id: str) -> PastPlay | None: ...

    def link(self, owner: ClientInfo, newcomer: ClientInfo, label: str) -> None:
        """Adds the newcomer's device to the owner's account."""

    def devices(self, info: ClientInfo) -> tuple[Device, ...]: ...

    def unlink(self, info: ClientInfo, device: str) -> list[str]:
        """Any of the player's devices but the one that asks. Returns the players who are their own again."""
