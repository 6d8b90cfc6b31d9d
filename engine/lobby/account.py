"""Who a client is: their name, preferences, records and devices."""

from collections.abc import Collection

from msgspec.structs import replace

from engine.lobby.device_codes import DeviceCode
from engine.lobby.records import Device, Records, Standing
from engine.lobby.services import Services
from engine.refusal import Code, Refused
from engine.table.client_info import ClientInfo, Preferences
from engine.table.handle import TableHandle
from engine.table.inbox import Inbox
from engine.table.match import recap_of
from engine.table.seating import Viewer
from engine.table.table import Table
from engine.table.views import Recap
from engine.text import player_name, printable

LABEL_LENGTH = 40


class Account:
    """The part of a `Client` that does not find tables."""

    def __init__(self, info: ClientInfo, services: Services, connected: Collection["Account"]) -> None:
        self.info = info
        self.inbox = Inbox()
        self.handle: TableHandle | None = None
        self.preferences = services.profiles.arrive(info) if info.name else Preferences()
        self._services = services
        self._connected = connected
        self._place: tuple[Table, Viewer] | None = None
        self._last_recap: tuple[str, Recap] | None = None

    def now(self) -> float:
        return self._services.clock.now()

    def rename(self, name: str) -> None:
        """Also how someone who came without a name gives one."""
        if self.handle:
            raise Refused(Code.NOT_ALLOWED, "Leave the table to change your name.")
        services, old, new = self._services, self.info, replace(self.info, name=player_name(name))
        services.quotas.spend_rename(old)
        if old.name and new.id != old.id and (self._connections_of(new) or services.listings.own(new)):
            raise name_taken()
        if old.key and old.name:
            services.profiles.rename(old, new)
        elif not old.name:
            self.preferences = services.profiles.arrive(new)
        services.device_codes.revoke(old)
        for each in self._connections_of(old) if old.name else [self]:
            each.info = replace(each.info, name=new.name)
            if each._place:
                each._place[1].info = each.info
        for table in services.tables.knowing(old, set()) if old.name else ():
            table.rename(old, new)

    def _connections_of(self, info: ClientInfo) -> list["Account"]:
        return [each for each in self._connected if each.info.key == info.key and each.info.id == info.id]

    def set_preferences(self, preferences: Preferences) -> None:
        self.preferences = preferences
        if self.info.key and self.info.name:
            self._services.profiles.save_preferences(self.info, preferences)

    # Records

    def leaderboard(self) -> tuple[Standing, ...]:
        self._services.quotas.spend_change(self.info)
        return self._services.profiles.leaderboard(self.info)

    def records(self) -> Records:
        return self._services.profiles.records(self._keyed())

    def past_recap(self, game_id: str) -> Recap:
        info = self._keyed()
        if self._last_recap and self._last_recap[0] == game_id:
            return self._last_recap[1]
        found = self._services.profiles.past_game(info, game_id)
        if found is None:
            raise Refused(Code.BAD_REQUEST, "That game is no longer kept.")
        game, you = found
        recap = recap_of(
            game.table, game.rules, game.winners, game.history, you=you, show_rolls=game.show_rolls
        )
        self._last_recap = game_id, recap
        return recap

    def forget_me(self) -> None:
        """A guest is forgotten by the tables that they have been at on this connection."""
        services, info = self._services, self.info
        services.quotas.spend_change(info)
        played_as = self._names_in_last_games() if info.key else {}
        tables = services.tables.knowing(info, set(played_as))
        services.profiles.forget(info)
        for table in tables:
            table.forget(info, played_as.get(table.name))
        services.device_codes.revoke(info)
        for each in self._connected:
            each._last_recap = None  # it may show their rolls
        self.preferences = Preferences()

    def _names_in_last_games(self) -> dict[str, str]:
        """By table. One stored before there were members knows its last game's players only by name."""
        profiles, names = self._services.profiles, {}
        past = profiles.records(self.info).past_games
        for name in {game.table for game in past}:
            stored = self._services.tables.peek(name)
            if stored and stored.game_id and (found := profiles.past_game(self.info, stored.game_id)):
                names[stored.name] = found[1]
        return names

    def _keyed(self) -> ClientInfo:
        if not self.info.key:
            raise Refused(Code.NOT_ALLOWED, "Records are kept only for players who connect with an SSH key.")
        self._services.quotas.spend_change(self.info)
        return self.info

    # Devices

    def device_code(self) -> DeviceCode:
        """Whoever gives it to `link_device` within a few minutes is this player too."""
        info = self._with_device()
        if not info.name:
            raise choose_a_name()
        return self._services.device_codes.issue(info)

    def link_device(self, code: str, label: str) -> str | None:
        """Makes this key or browser the code's player. Returns the table that they are sitting at, if any."""
        services, info = self._services, self._with_device()
        assert info.device
        player = services.device_codes.player_for(code)
        if player is None:
            services.quotas.spend_wrong_code(info)
            raise Refused(Code.WRONG_CODE, "That code is wrong, used or too old. Make a new one.")
        if player.device == info.device:
            raise Refused(Code.NOT_ALLOWED, "Enter the code on your other device.")
        services.profiles.link(player, info.device, printable(label[:LABEL_LENGTH]))
        services.device_codes.revoke(player)
        self._leave_table()
        self._become(replace(info, key=player.key, name=player.name))
        places = (each._place for each in self._connections_of(player) if each._place)
        return next((table.name for table, viewer in places if viewer.member or viewer.waiting), None)

    def devices(self) -> tuple[Device, ...]:
        return self._services.profiles.devices(self._with_device())

    def remove_device(self, device: str) -> None:
        """Its open sessions stop being this player at once."""
        services, info = self._services, self._with_device()
        services.profiles.unlink(info, device)
        services.device_codes.revoke(info)
        for each in self._connected:
            if each.info.device == device and each.info.key == info.key:
                if each._place:
                    each._place[0].drop(each._place[1], "replaced")
                each._become(replace(each.info, key=services.profiles.account_of(device)))

    def _with_device(self) -> ClientInfo:
        if not self.info.device:
            raise Refused(
                Code.NOT_ALLOWED, "Only an SSH key or a browser can be linked, and you have no key."
            )
        self._services.quotas.spend_change(self.info)
        return self.info

    def _become(self, info: ClientInfo) -> None:
        self.info, self._last_recap = info, None
        self.preferences = self._services.profiles.arrive(info) if info.name else Preferences()

    def _leave_table(self) -> None:
        if self._place and self._place[0].running:
            self._place[0].drop(self._place[1])  # a running game keeps the seat, as for a dropped link
        elif self._place:
            self._place[0].leave(self._place[1])


def name_taken() -> Refused:
    return Refused(Code.NAME_TAKEN, "That name is in use. Choose another.")


def choose_a_name() -> Refused:
    return Refused(Code.BAD_NAME, "Choose your name first.")
