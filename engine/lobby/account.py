"""Who a client is: their name, preferences, records and devices. Every session and table follows a change."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from engine.advice.review import Review, review
from engine.game.view import recap
from engine.lobby.device_codes import DeviceCode, DeviceCodes
from engine.lobby.directory import Directory
from engine.lobby.records import Device, PastPlay, PlayerScore, Records
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo, Preferences
from engine.table.commands import Leave
from engine.table.handle import TableHandle
from engine.table.inbox import Inbox, LobbyChanged
from engine.table.naming import Names
from engine.table.projection import recap_of
from engine.table.state import Viewer
from engine.table.table import Table
from engine.table.views import Recap
from engine.text import player_name, printable

LABEL_LENGTH = 40


class Account:
    """The part of a `Client` that does not find tables."""

    def __init__(
        self, info: ClientInfo, lobby: Directory, connected: Collection["Account"], device_codes: DeviceCodes
    ) -> None:
        self.inbox = Inbox()
        self.handle: TableHandle | None = None
        self.on_removed: Callable[[], None] = lambda: None  # set by a session: its device has been removed
        self.info, self.preferences = lobby.profiles.arrive(info)
        self._lobby = lobby
        self._profiles = lobby.profiles
        self._connected = connected
        self._device_codes = device_codes
        self._place: tuple[Table, Viewer] | None = None

    def now(self) -> float:
        return self._lobby.clock.now()

    def _arrive(self) -> ClientInfo:
        """Somebody who was forgotten is stored again only when they go on to do something."""
        if self.info.key and not self.info.player:
            self.info, _ = self._profiles.arrive(self.info)
        return self.info

    def _become(self, info: ClientInfo, preferences: Preferences) -> None:
        self.info, self.preferences = info, preferences
        if self._place:
            self._place[1].info = info
        else:
            self.inbox.put(LobbyChanged())

    def _sessions_of(self, info: ClientInfo) -> list["Account"]:
        return [each for each in self._connected if each.info.id == info.id]

    def rename(self, name: str) -> None:
        """Also how someone who came without a name gives one."""
        if self.handle:
            raise Refused(Code.NOT_ALLOWED, "Leave the table to change your name.")
        name = player_name(name)
        self._lobby.quotas.spend_rename(self.info)
        old = self._profiles.recognise(self.info) if self.info.in_browser else self.info
        if old.key and not old.player:
            self.info, self.preferences = self._profiles.arrive(replace(old, name=name))
            return
        self._profiles.rename(old, name)
        self.info = old
        self._device_codes.revoke(old)
        for each in {self, *self._sessions_of(old)}:
            each._become(replace(each.info, name=name, renames=old.renames + 1), each.preferences)
        self._lobby.follow({old.id: self.info.profile}, stored_too=not old.player)

    def set_preferences(self, preferences: Preferences) -> None:
        self.preferences = preferences
        if self._arrive().player:
            self._profiles.save_preferences(self.info, preferences)

    # Records

    def leaderboard(self) -> tuple[PlayerScore, ...]:
        self._lobby.quotas.spend_change(self.info)
        return self._profiles.leaderboard(self.info)

    def records(self) -> Records:
        return self._profiles.records(self._keyed())

    def past_recap(self, game_id: str) -> Recap:
        past = self._past_play(game_id)
        lines = recap(past.game.history, past.seat, show_rolls=past.game.show_rolls)
        return recap_of(past.game.table, past.game, lines, Names(past.names), past.seat)

    def past_review(self, game_id: str) -> Review:
        """With the tells that the player had then."""
        past = self._past_play(game_id)
        earlier = self._profiles.notes(self.info.player or "", before=game_id)
        return review(past.game.played_by(past.seat), earlier)

    def _past_play(self, game_id: str) -> PastPlay:
        if (past := self._profiles.past_game(self._keyed(), game_id)) is None:
            raise Refused(Code.BAD_REQUEST, "That game is no longer kept.")
        return past

    def forget_me(self) -> None:
        """A guest is forgotten by the tables that they have been at on this connection."""
        info = self.info
        self._lobby.quotas.spend_change(info)
        self._profiles.forget(info)
        self._device_codes.revoke(info)
        self._lobby.follow({info.id: None}, stored_too=True)
        for each in self._sessions_of(info):
            # A terminal still has the name that was typed to open it. A browser would store it again.
            name = "" if each.info.in_browser else each.info.name
            each._become(self._profiles.recognise(replace(each.info, name=name, player=None)), Preferences())

    def _keyed(self) -> ClientInfo:
        if not self.info.key:
            raise Refused(Code.NOT_ALLOWED, "Records are kept only for players who connect with an SSH key.")
        self._lobby.quotas.spend_change(self.info)
        return self.info

    # Devices

    def device_code(self) -> DeviceCode:
        """Whoever gives it to `link_device` within a few minutes is this player too."""
        if not self._with_device().name:
            raise choose_a_name()
        return self._device_codes.issue(self._arrive())

    def link_device(self, code: str, label: str) -> str | None:
        """Makes this key or browser the code's player. Returns the table that they are sitting at, if any."""
        info = self._with_device()
        owner = self._device_codes.player_for(code)
        if owner is None:
            self._lobby.quotas.spend_wrong_code(info)
            raise Refused(Code.WRONG_CODE, "That code is wrong, used or too old. Make a new one.")
        if owner.device == info.device:
            raise Refused(Code.NOT_ALLOWED, "Enter the code on your other device.")
        self._profiles.link(owner, info, printable(label[:LABEL_LENGTH]))
        for whose in owner, info:
            self._device_codes.revoke(whose)
        for each in [each for each in self._connected if each.info.device == info.device]:
            each._leave_table()
            each._become(*self._profiles.arrive(replace(each.info, name=owner.name)))
        if info.player:
            self._lobby.follow(self._profiles.look_up([info.player]), stored_too=True)
        places = (each._place for each in self._sessions_of(owner) if each._place)
        return next((table.name for table, viewer in places if viewer.plays), None)

    def devices(self) -> tuple[Device, ...]:
        return self._profiles.devices(self._with_device())

    def remove_device(self, device: str) -> None:
        """Its open sessions stop being this player at once."""
        info = self._with_device()
        own_again = self._profiles.unlink(info, device)
        self._device_codes.revoke(info)
        for each in [each for each in self._connected if each.info.device == device]:
            if each._place:
                each._place[0].drop(each._place[1], "replaced")
            each._become(self._profiles.recognise(replace(each.info, player=None)), Preferences())
            each.on_removed()
        self._lobby.follow(self._profiles.look_up(own_again), stored_too=True)

    def _with_device(self) -> ClientInfo:
        if not self.info.device:
            raise Refused(
                Code.NOT_ALLOWED, "Only an SSH key or a browser can be linked, and you have no key."
            )
        self._lobby.quotas.spend_change(self.info)
        return self.info

    def _leave_table(self) -> None:
        if self._place and self._place[0].running:
            self._place[0].drop(self._place[1])  # a running game keeps the seat, as for a dropped link
        elif self._place:
            self._place[0].do(self._place[1], Leave())


def choose_a_name() -> Refused:
    return Refused(Code.BAD_NAME, "Choose your name first.")
