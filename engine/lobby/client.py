"""One connected client: it finds tables and seats."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from engine.advice import lesson
from engine.bots import LEVELS, Level
from engine.lobby.account import Account, choose_a_name
from engine.lobby.device_codes import DeviceCodes
from engine.lobby.directory import Directory
from engine.lobby.passwords import Charge, Passwords
from engine.options import Changes, one_of, out_of_range
from engine.refusal import Code, Refused
from engine.table.changes import arrivals, game, seats, sharing
from engine.table.client_info import ClientInfo
from engine.table.credentials import Password
from engine.table.handle import TableHandle, not_at_table
from engine.table.people import Person
from engine.table.settings import BOT_COUNTS, checked_password
from engine.table.state import Viewer
from engine.table.table import Table
from engine.table.views import Listing
from engine.text import fold, table_name

LESSON_BOT_SECONDS = 2  # time to read a tip
CODES_REMEMBERED = 16
# Consonants that English, German and French speakers spell alike when they hear them.
_SYLLABLES = [consonant + vowel for consonant in "bdfklmnprst" for vowel in "aeiou"]


def new_table_name() -> str:
    """Easy to say and hard to guess, such as `bakotu-rimena`: one of 55**6, or about 2**34."""
    return "-".join("".join(secrets.choice(_SYLLABLES) for _ in range(3)) for _ in range(2))


class Client(Account):
    """At one table at most. All that happens to it, by its own requests too, arrives in `inbox`."""

    def __init__(
        self,
        info: ClientInfo,
        lobby: Directory,
        clients: set["Client"],
        device_codes: DeviceCodes,
        passwords: Passwords,
    ) -> None:
        super().__init__(info, lobby, clients, device_codes)
        self.browsing = False  # set by a front end that wants LobbyChanged
        self.on_work: Charge = lambda seconds: None  # set by a session, for work done in other threads
        self.on_turned_away: Callable[[str, str, Refused], None] = lambda *_: None  # logs a name and a table
        self._passwords = passwords
        self._clients = clients
        self._codes: dict[str, str] = {}  # of the tables that a guest has left, by folded name
        clients.add(self)

    def close(self) -> None:
        if self.handle:
            self.handle.drop()
        self._clients.discard(self)

    def set_away(self, away: bool) -> None:
        """While the link is down and the screen waits for it, the table treats me as gone."""
        if self._place and self._place[1].away != away:
            arrivals.set_away(*self._place, away)
            self._place[0].publish()

    def at_table(self) -> TableHandle:
        if self.handle is None:
            raise not_at_table()
        return self.handle

    def listings(self) -> list[Listing]:
        return self._lobby.listings(self.info)

    # Passwords. These wait, so nothing else here has to.

    async def try_password(self, name: str, text: str | None) -> Password | None:
        """What `join` and `watch` take as the password of that table. None if I need none."""
        table = self._lobby.find(table_name(name)) if text else None
        me = table.people.of(self.info.id) if table else None
        if not (text and table and table.password_hash and arrivals.needs_password(table, me)):
            return None
        with self._asking_for(table):
            return await self._passwords.check(self.info, text, table.password_hash, self.on_work)

    async def new_password(self, text: object) -> Password | None:
        """What the setting `password` takes."""
        checked = checked_password(text)
        return await self._passwords.new(self.info, checked, self.on_work) if checked else None

    # Tables

    def join(
        self,
        name: str,
        *,
        password: Password | None = None,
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
            arrivals.join(table, self._new_viewer(table), None)
            return self._publish(table)
        here, gave_code = self._viewer_at(table), code is not None
        with self._asking_for(table):
            person, code = self._recognised(table, code)
            if here and here.plays and (not gave_code or person is here.person):
                return self._publish(table, here)
            arrivals.check_entry(table, self.info, person, password, by_code=gave_code)
            if not here:
                arrivals.check_room(table, person, to_sit=True)
        arrivals.join(table, here or self._new_viewer(table), code)
        return self._publish(table)

    def watch(self, name: str, *, password: Password | None = None) -> TableHandle:
        table = self._lobby.find(self._may_ask_for(name))
        if table is None:
            raise _no_such_table(name)
        if here := self._viewer_at(table):
            if here.seat:
                raise Refused(Code.NOT_ALLOWED, "You have a seat at this table. Leave it first.")
            here.waiting = False
            here.person.stop_waiting()
        else:
            person = table.people.of(self.info.id)
            with self._asking_for(table):
                arrivals.check_entry(table, self.info, person, password, by_code=False)
                arrivals.check_room(table, person, to_sit=False)
            arrivals.watch(table, self._new_viewer(table))
        return self._publish(table)

    def open_table(
        self, name: str | None = None, rules: Changes | None = None, settings: Changes | None = None
    ) -> TableHandle:
        """A new table, under a generated name unless one is given."""
        if name and self._lobby.peek(self._may_ask_for(name)):
            raise Refused(Code.NAME_TAKEN, "That name is in use. Choose another.")
        return self.join(name or self._unused_table_name(), rules=rules, settings=settings)

    def shared_table(self, players: str, rules: Changes | None = None) -> TableHandle:
        """A new table at which all of `players`, a list of names, play through this client."""
        names, table = sharing.names_in(players), self._unnamed_table(rules or {}, {"keep": False})
        sharing.seat_everyone(table, self._new_viewer(table), names)
        return self._publish(table)

    def _unnamed_table(self, rules: Changes, settings: Changes) -> Table:
        name = self._may_ask_for(self._unused_table_name())
        return self._lobby.open(name, self.info, rules, settings)

    def _unused_table_name(self) -> str:
        names = iter(new_table_name, None)
        return next(name for name in names if not self._lobby.peek(name))

    def quick_game(self, level: Level = "normal", bots: int = 2, rules: Changes | None = None) -> TableHandle:
        return self._solo_game(level, bots, rules or {}, guided=False)

    def guided_game(self) -> TableHandle:
        return self._solo_game("normal", 1, lesson.RULES, guided=True)

    def _solo_game(self, level: Level, bots: int, rules: Changes, *, guided: bool) -> TableHandle:
        level = one_of(LEVELS, level, "level")
        if bots not in BOT_COUNTS:
            raise out_of_range("bots", f"1-{BOT_COUNTS[-1]}")
        self._lobby.quotas.check_bots(self.info, self.info.account_digest, bots)
        for_lesson = {"first": self.info.name, "bot_chat": False, "bot_seconds": LESSON_BOT_SECONDS}
        table = self._unnamed_table(rules, for_lesson if guided else {})
        table.solo, viewer = True, self._new_viewer(table)
        arrivals.join(table, viewer, None)
        for _ in range(bots):
            seats.add_bot(table, level)
        table.publish()
        game.start(table, viewer.person.id, is_lesson=guided)
        return self._publish(table)

    def _publish(self, table: Table, sender: Viewer | None = None) -> TableHandle:
        table.publish(sender)
        return self.at_table()

    def _may_ask_for(self, name: str) -> str:
        if self not in self._clients:
            raise not_at_table()  # a request that outlived its connection would seat a ghost
        if not self.info.name:
            raise choose_a_name()
        self._lobby.quotas.spend_change(self.info)
        return table_name(name)

    @contextmanager
    def _asking_for(self, table: Table) -> Iterator[None]:
        try:
            yield
        except Refused as refused:
            self.on_turned_away(self.info.name, table.name, refused)
            raise

    def _viewer_at(self, table: Table) -> Viewer | None:
        return self._place[1] if self._place and self._place[0] is table else None

    def _recognised(self, table: Table, given: str | None) -> tuple[Person | None, str | None]:
        """Who I am there, and the code that says so if one does."""
        code = self._codes.get(fold(table.name)) if given is None else given
        if code is not None and (person := table.people.with_code(code)):
            return person, code
        if given is not None:
            self._lobby.quotas.spend_wrong_code(self.info)
            raise Refused(Code.WRONG_CODE, "That code opens no seat at this table.")
        return table.people.of(self.info.id), None

    def _new_viewer(self, table: Table) -> Viewer:
        self._leave_table()
        viewer = Viewer(info=self._arrive(), inbox=self.inbox, on_departure=self._departed)
        self._place, self.handle = (table, viewer), TableHandle(table, viewer)
        return viewer

    def _departed(self) -> None:
        assert self._place
        name, code = fold(self._place[0].name), self._place[1].code
        if code and not self.info.key:
            self._codes.pop(name, None)
            self._codes = dict([*self._codes.items(), (name, code)][-CODES_REMEMBERED:])
        self.handle = self._place = None


def _no_such_table(name: str) -> Refused:
    return Refused(Code.NO_SUCH_TABLE, "There is no table called {name}.", name=name)
