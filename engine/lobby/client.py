"""One connected client: it finds tables and seats."""

from engine.bots import LEVELS, Level
from engine.lobby.account import Account, choose_a_name, name_taken
from engine.lobby.passwords import Charge, wrong_password
from engine.lobby.services import Services
from engine.lobby.table_names import new_table_name
from engine.options import Changes, one_of, out_of_range
from engine.refusal import Code, Refused
from engine.table import credentials
from engine.table.client_info import ClientInfo
from engine.table.credentials import Password
from engine.table.group import Member
from engine.table.handle import TableHandle, not_at_table
from engine.table.seating import Viewer
from engine.table.settings import BOT_COUNTS, checked_password
from engine.table.table import Table
from engine.table.views import Listing
from engine.text import fold, table_name

GUIDED_RULES = {"preset": "mia", "lives": 3}
FOR_PEOPLE = {"keep": True, "bot_chat": True}  # unless whoever opens the table says otherwise
CODES_REMEMBERED = 16


class Client(Account):
    """At one table at most. All that happens to it, by its own requests too, arrives in `inbox`."""

    def __init__(self, info: ClientInfo, services: Services, clients: set["Client"]) -> None:
        super().__init__(info, services, clients)
        self.browsing = False  # set by a front end that wants LobbyChanged
        self.on_work: Charge = lambda seconds: None  # set by a session, for work done in other threads
        self._clients = clients
        self._codes: dict[str, str] = {}  # of the tables that a guest has left, by folded name

    def close(self) -> None:
        if self.handle:
            self.handle.drop()
        self._clients.discard(self)

    def at_table(self) -> TableHandle:
        if self.handle is None:
            raise not_at_table()
        return self.handle

    def listings(self) -> list[Listing]:
        return self._services.listings.shown_to(self.info)

    # Passwords. These wait, so nothing else here has to.

    async def try_password(self, name: str, text: str | None) -> Password | None:
        """What `join` and `watch` take as the password of that table. None if I need none."""
        stored = self._services.tables.peek(table_name(name)) if text else None
        if not (text and stored and stored.password_hash) or stored.waives_password(self.info.id):
            return None
        return await self._services.passwords.check(self.info, text, stored.password_hash, self.on_work)

    async def new_password(self, text: object) -> Password | None:
        """What the setting `password` takes."""
        checked = checked_password(text)
        return await self._services.passwords.new(self.info, checked, self.on_work) if checked else None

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
        table = self._services.tables.find(name)
        if table is None:
            if code is not None or not create:
                raise _no_such_table(name)
            return self._join(self._open(name, rules or {}, settings or {}), None, None)
        here = self._viewer_at(table)
        if code is None and here and (here.seat or here.waiting):
            table.repeat_view(here)
            return self.at_table()
        gave_code = code is not None
        member, code = self._recognised(table, code)
        if here and member and member is here.member:
            table.repeat_view(here)
            return self.at_table()
        if not table.seating.seat_of(member):
            self._check_not_barred(table, member)
            if not here and not gave_code:
                self._check_password(table, password)
            if not here and not table.has_room:
                self._services.quotas.check_spectators(table)
        if (
            here
            and code
            and member
            and member is table.namesake_of(here)
            and not (here.seat and table.running)
        ):
            table.become(here, member, code)
            return self.at_table()
        return self._join(table, member, code)

    def take_seat(self) -> None:
        self.join(self.at_table().view.name)

    def watch(self, name: str, *, password: Password | None = None) -> TableHandle:
        table = self._services.tables.find(self._may_ask_for(name))
        if table is None:
            raise _no_such_table(name)
        if here := self._viewer_at(table):
            if here.seat:
                raise Refused(Code.NOT_ALLOWED, "You have a seat at this table. Leave it first.")
            self._remember_code(table, here.code)
            table.stop_waiting(here)
            return self.at_table()
        member = table.group.member_of(self.info.id)
        self._check_not_barred(table, member)
        self._check_password(table, password)
        self._services.quotas.check_spectators(table)
        self._leave_table()
        table.watch(self._new_viewer(table))
        return self.at_table()

    def open_table(
        self, name: str | None = None, rules: Changes | None = None, settings: Changes | None = None
    ) -> TableHandle:
        """A new table, under a generated name unless one is given."""
        if name and self._services.tables.peek(self._may_ask_for(name)):
            raise name_taken()
        while not name or self._services.tables.peek(name):
            name = new_table_name()
        return self.join(name, rules=rules, settings=settings)

    def quick_game(self, level: Level = "normal", bots: int = 2, rules: Changes | None = None) -> TableHandle:
        return self._solo_game(level, bots, rules or {}, guided=False)

    def guided_game(self) -> TableHandle:
        return self._solo_game("normal", 1, GUIDED_RULES, guided=True)

    def _solo_game(self, level: Level, bots: int, rules: Changes, *, guided: bool) -> TableHandle:
        level = one_of(LEVELS, level, "level")
        if bots not in BOT_COUNTS:
            raise out_of_range("bots", f"1-{BOT_COUNTS[-1]}")
        self._services.quotas.check_bots(self.info, self.info.account, bots)
        handle = self.open_table(None, rules, {"first": self.info.name, "bot_chat": False} if guided else {})
        assert self._place
        self._place[0].start_solo(self.info.name, level, bots, guided=guided)
        return handle

    def _may_ask_for(self, name: str) -> str:
        if self not in self._clients:
            raise not_at_table()  # a request that outlived its connection would seat a ghost
        if not self.info.name:
            raise choose_a_name()
        self._services.quotas.spend_change(self.info)
        return table_name(name)

    def _open(self, name: str, rules: Changes, settings: Changes) -> Table:
        info = self.info
        if settings.get("keep") is True:
            self._services.quotas.check_keeping(info.account, None if info.trusted else info.origin_digest)
        return self._services.tables.open(name, info, rules, {**FOR_PEOPLE, **settings})

    def _viewer_at(self, table: Table) -> Viewer | None:
        return self._place[1] if self._place and self._place[0] is table else None

    def _recognised(self, table: Table, code: str | None) -> tuple[Member | None, str | None]:
        """The member that I am there, and their code if I know it."""
        if code is None:
            member, code = table.group.member_of(self.info.id), self._codes.get(fold(table.name))
            still_good = member and code and credentials.hash_code(code) == member.code_hash
            return member, code if still_good else None
        member = table.group.member_with_code(credentials.hash_code(code))
        if member is None:
            self._services.quotas.spend_wrong_code(self.info)
            raise Refused(Code.WRONG_CODE, "That code opens no seat at this table.")
        return member, credentials.spelled(code)

    def _check_not_barred(self, table: Table, member: Member | None) -> None:
        if member and table.group.kept and member is table.group.founder:
            return
        known_as = [self.info.id, *([member.code_hash or "", *member.holders] if member else [])]
        if any(table.barred.get(each, 0) > table.now for each in known_as):
            raise Refused(Code.KICKED, "You were removed from that table. Try again in a few minutes.")

    def _check_password(self, table: Table, password: Password | None) -> None:
        if table.password_hash and not table.stored().waives_password(self.info.id):
            if not password:
                raise Refused(Code.PASSWORD_NEEDED, "That table has a password.")
            if password.hashed != table.password_hash:
                raise wrong_password()

    def _join(self, table: Table, member: Member | None, code: str | None) -> TableHandle:
        here = self._viewer_at(table)
        if here and here.member is None:
            table.join(here, member, code)
            return self.at_table()
        if here:
            table.drop(here, None)
        else:
            self._leave_table()
        table.join(self._new_viewer(table), member, code)
        return self.at_table()

    def _new_viewer(self, table: Table) -> Viewer:
        viewer = Viewer(info=self.info, inbox=self.inbox, on_departure=self._departed)
        self._place, self.handle = (table, viewer), TableHandle(table, viewer)
        return viewer

    def _departed(self) -> None:
        assert self._place
        self._remember_code(self._place[0], self._place[1].code)
        self.handle = self._place = None

    def _remember_code(self, table: Table, code: str | None) -> None:
        if code:
            self._codes.pop(fold(table.name), None)
            self._codes = dict([*self._codes.items(), (fold(table.name), code)][-CODES_REMEMBERED:])


def _no_such_table(name: str) -> Refused:
    return Refused(Code.NO_SUCH_TABLE, "There is no table called {name}.", name=name)
