"""The handle that one connection has on the lobby: it finds seats, and keeps the player's profile."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from engine.bots import Level
from engine.game.play import MAX_PLAYERS
from engine.game.view import recap
from engine.lobby.identity import forget_at, rename_at
from engine.lobby.records import Records, Standing
from engine.lobby.table_names import new_table_name
from engine.options import out_of_range
from engine.refusal import Code, Refused
from engine.table import credentials
from engine.table.client_info import ClientInfo, Preferences
from engine.table.events import Happened
from engine.table.handle import TableHandle, bot_level, not_at_table
from engine.table.inbox import Inbox, TableUpdate
from engine.table.seating import Seat, Viewer
from engine.table.table import Table
from engine.table.views import Listing, Recap
from engine.text import player_name, table_name

if TYPE_CHECKING:
    from engine.lobby.lobby import Lobby

Changes = Mapping[str, object]

GUIDED_RULES = {"preset": "mia", "lives": 3}


class Client:
    """At one table at most. All that happens to it, by its own requests too, arrives in `inbox`."""

    def __init__(self, lobby: "Lobby", info: ClientInfo) -> None:
        self.info = info
        self.inbox = Inbox()
        self.handle: TableHandle | None = None
        self.browsing = False  # set by a front end that wants LobbyChanged
        self.preferences = lobby.profiles.arrive(info) if info.key and info.name else Preferences()
        self._lobby = lobby
        self._place: tuple[Table, Viewer] | None = None

    def now(self) -> float:
        return self._lobby.clock.now()

    def close(self) -> None:
        if self.handle:
            self.handle.drop()
        self._lobby.clients.discard(self)

    def at_table(self) -> TableHandle:
        if self.handle is None:
            raise not_at_table()
        return self.handle

    # Tables

    def listings(self) -> list[Listing]:
        return self._lobby.listings(self.info)

    def join(
        self,
        name: str,
        *,
        password: str | None = None,
        code: str | None = None,
        rules: Changes | None = None,
        settings: Changes | None = None,
        create: bool = True,
    ) -> TableHandle:
        """Returns to my seat, sits down, or waits for a seat. A missing table is opened."""
        name = self._may_ask_for(name)
        table = self._lobby.find(name)
        if table is None:
            if code is not None or not create:
                raise _no_such_table(name)
            table = self._lobby.open(name, self.info, rules or {}, settings or {})
            return self._arrive(table, None, waiting=True)
        seat = table.seating.seat_of(self.info.id) if code is None else self._seat_for(table, code)
        if self._place and self._place[0] is table and (seat is None or seat is self._place[1].seat):
            return self._stay(*self._place)
        if seat is None:
            self._admit(table, password, seated=_has_room(table))
        elif code is not None:
            seat.code = credentials.spelled(code)
        return self._arrive(table, seat, waiting=True)

    def watch(self, name: str, *, password: str | None = None) -> TableHandle:
        table = self._lobby.find(self._may_ask_for(name))
        if table is None:
            raise _no_such_table(name)
        if self._place and self._place[0] is table and self._place[1].seat:
            raise Refused(Code.NOT_ALLOWED, "You have a seat at this table. Leave it first.")
        if self._place and self._place[0] is table:
            self._place[1].waiting = False
            table.show()
            return self.at_table()
        self._admit(table, password, seated=False)
        return self._arrive(table, None, waiting=False)

    def open_table(
        self, name: str | None = None, rules: Changes | None = None, settings: Changes | None = None
    ) -> TableHandle:
        """A new table, under a generated name unless one is given."""
        if name and self._lobby.find(self._may_ask_for(name)):
            raise _name_taken()
        while not name or self._lobby.find(name):
            name = new_table_name()
        return self.join(name, rules=rules, settings=settings)

    def quick_game(self, level: Level = "normal", bots: int = 2, rules: Changes | None = None) -> TableHandle:
        return self._solo_game(level, bots, rules or {}, guided=False)

    def guided_game(self) -> TableHandle:
        return self._solo_game("normal", 1, GUIDED_RULES, guided=True)

    def _solo_game(self, level: Level, bots: int, rules: Changes, *, guided: bool) -> TableHandle:
        level = bot_level(level)
        if not 1 <= bots < MAX_PLAYERS:
            raise out_of_range("bots", f"1-{MAX_PLAYERS - 1}")
        self._lobby.quotas.check_bots(self.info, self.info.account, bots)
        handle = self.open_table(None, rules, {"first": self.info.name} if guided else {})
        assert self._place
        table = self._place[0]
        table.solo, table.guided = True, guided
        table.publish(*(Happened(table.seating.seat_bot(level).name, "joined") for _ in range(bots)))
        table.start(self.info.name)
        return handle

    def _may_ask_for(self, name: str) -> str:
        if self not in self._lobby.clients:
            raise not_at_table()  # a request that outlived its connection would seat a ghost
        if not self.info.name:
            raise Refused(Code.BAD_NAME, "Choose your name first.")
        self._lobby.quotas.spend_change(self.info)
        return table_name(name)

    def _seat_for(self, table: Table, code: str) -> Seat:
        self._lobby.quotas.check_guess(self.info)
        seat = table.seating.seat_for_code(code)
        if seat is None:
            self._lobby.quotas.guessed_wrong(self.info)
            raise Refused(Code.WRONG_CODE, "That code opens no seat at this table.")
        return seat

    def _check_not_barred(self, table: Table) -> None:
        if table.barred.get(self.info.id, 0) > table.now:
            raise Refused(Code.KICKED, "You were removed from that table. Try again in a few minutes.")

    def _admit(self, table: Table, password: str | None, *, seated: bool) -> None:
        quotas = self._lobby.quotas
        self._check_not_barred(table)
        if table.password_hash and not table.seating.seat_of(self.info.id):
            if not password:
                raise Refused(Code.PASSWORD_NEEDED, "That table has a password.")
            quotas.check_guess(self.info)
            if not credentials.password_matches(password, table.password_hash):
                quotas.guessed_wrong(self.info)
                raise Refused(Code.WRONG_PASSWORD, "That is not the table's password.")
        if not seated:
            quotas.check_spectators(table)

    def _stay(self, table: Table, viewer: Viewer) -> TableHandle:
        """Joining where I already am: a spectator now wants a seat, and a player gets the state again."""
        if viewer.seat or viewer.waiting:
            viewer.inbox.put(TableUpdate(table.view_for(viewer), ()))
        else:
            self._check_not_barred(table)
            self._displace(table, None)
            table.publish(_take_seat_or_wait(table, viewer))
        return self.at_table()

    def _displace(self, table: Table, seat: Seat | None) -> None:
        """The same player, connecting again, takes over from their old terminal."""
        for other in list(table.seating.viewers):
            if (seat and other.seat is seat) or (other.waiting and other.info.id == self.info.id):
                table.send_away(other, "replaced")

    def _arrive(self, table: Table, seat: Seat | None, *, waiting: bool) -> TableHandle:
        if self._place and self._place[0] is table:
            table.release(self._place[1])
        elif self.handle and self.handle.view.phase == "playing":
            self.handle.drop()  # a running game keeps the seat, as it would for a dropped link
        elif self.handle:
            self.handle.leave()
        if waiting:
            self._displace(table, seat)
        seating = table.seating
        viewer = Viewer(
            info=self.info,
            inbox=self.inbox,
            name=seating.free_name(self.info.name),
            active_at=table.now,
            on_departure=self._departed,
        )
        seating.viewers.append(viewer)
        self._place, self.handle = (table, viewer), TableHandle(table, viewer, self._lobby.quotas)
        if seat:
            if seating.seat_of(self.info.id) is None:
                seat.holder = self.info.id
            if seat.awaited and seat is table.on_turn:
                table.pace.moved(table.now, new_turn=True)  # the clock has waited since the restart
            seat.occupy(viewer)
            table.publish(Happened(viewer.name, "back"))
        elif waiting:
            table.publish(_take_seat_or_wait(table, viewer))
        else:
            table.publish(Happened(viewer.name, "watching"))
        return self.at_table()

    def _departed(self) -> None:
        self.handle = self._place = None

    # The profile

    def rename(self, name: str) -> None:
        """Also how someone who came without a name gives one."""
        if self.handle:
            raise Refused(Code.NOT_ALLOWED, "Leave the table to change your name.")
        lobby, old, new = self._lobby, self.info, replace(self.info, name=player_name(name))
        lobby.quotas.spend_rename(old)
        if old.name and new.id != old.id and lobby.knows(new):
            raise _name_taken()
        if old.key and old.name:
            lobby.profiles.rename(old, new)
        elif old.key:
            self.preferences = lobby.profiles.arrive(new)
        for table in lobby.tables_of(old):
            rename_at(table, old, new)
        for client in [each for each in lobby.clients if old.name and each.info.id == old.id] or [self]:
            client.info = replace(client.info, name=new.name)
            if client._place:
                client._place[1].info = client.info
        lobby.listings_changed()

    def set_preferences(self, preferences: Preferences) -> None:
        self.preferences = preferences
        if self.info.key and self.info.name:
            self._lobby.profiles.save_preferences(self.info, preferences)

    def leaderboard(self) -> tuple[Standing, ...]:
        self._lobby.quotas.spend_change(self.info)
        return self._lobby.profiles.leaderboard(self.info)

    def records(self) -> Records:
        return self._lobby.profiles.records(self._keyed())

    def past_recap(self, game_id: str) -> Recap:
        found = self._lobby.profiles.past_game(self._keyed(), game_id)
        if found is None:
            raise Refused(Code.BAD_REQUEST, "That game is no longer kept.")
        game, you = found
        lines = recap(game.history, you, show_rolls=game.show_rolls)
        return Recap(table=game.table, rules=game.rules, you=you, winners=game.winners, lines=lines)

    def forget_me(self) -> None:
        info, lobby = self._keyed(), self._lobby
        # Asked first, since only the archive knows a game's players once their chairs are gone.
        past = {game.id for game in lobby.profiles.records(info).past_games}
        played_as = {
            table: found[1]
            for table in lobby.tables.values()
            if table.match and table.match.id in past
            if (found := lobby.profiles.past_game(info, table.match.id))
        }
        lobby.profiles.forget(info)
        for table in list(lobby.tables.values()):
            if table in played_as or info.id in table.holders or table.opened_by == info.account:
                forget_at(table, info, played_as.get(table))
        self.preferences = Preferences()

    def _keyed(self) -> ClientInfo:
        if not self.info.key:
            raise Refused(Code.NOT_ALLOWED, "Records are kept only for players who connect with an SSH key.")
        self._lobby.quotas.spend_change(self.info)
        return self.info


def _no_such_table(name: str) -> Refused:
    return Refused(Code.NO_SUCH_TABLE, "There is no table called {name}.", name=name)


def _name_taken() -> Refused:
    return Refused(Code.NAME_TAKEN, "That name is in use. Choose another.")


def _has_room(table: Table) -> bool:
    seating = table.seating
    return table.phase != "playing" and seating.taken + len(seating.waiting) < table.settings.seats


def _take_seat_or_wait(table: Table, viewer: Viewer) -> Happened:
    if _has_room(table):
        table.seating.seat(viewer)
        return Happened(viewer.name, "joined")
    viewer.waiting = True
    return Happened(viewer.name, "watching")
