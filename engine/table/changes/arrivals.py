"""Coming to a table, and leaving it."""

from engine.game import play
from engine.refusal import Code, Refused
from engine.table import credentials, pace
from engine.table.changes import game, identity, keeping, seats
from engine.table.client_info import ClientInfo
from engine.table.credentials import Password
from engine.table.events import Happened, Kicked, Noted
from engine.table.people import Person
from engine.table.state import TableState, Viewer
from engine.text import fold, quoted

# Who may come


def needs_password(table: TableState, person: Person | None, *, by_code: bool = False) -> bool:
    """Not of someone with a seat, nor of someone with a code or a membership unless they were kicked."""
    if table.password_hash is None or table.seat_of(person):
        return False
    if person is None or any(each.kicked_at is not None for each in table.people.path(person)):
        return True
    is_known = table.settings.keep and table.people.is_member(person)
    return not (by_code or is_known or person.missed_place is not None)


def check_entry(
    table: TableState, info: ClientInfo, person: Person | None, password: Password | None, *, by_code: bool
) -> None:
    """`person` is whom the client's key or code opens."""
    people, there = table.people, person and table.viewer_of(person)
    if person and there and there.person.rank < person.rank and people.on_word_since(person) is not None:
        raise Refused(
            Code.NOT_ALLOWED, "{name} is at that table, with an earlier key.", name=people.name(person)
        )
    if table.seat_of(person):
        return
    if table.shared:
        raise Refused(Code.NOT_ALLOWED, "That table is played at one device. Nobody else can join it.")
    known_as = [each for each in people if each.player == info.id] + (people.path(person) if person else [])
    is_barred = any(table.is_within(pace.BARRED_SECONDS, each.kicked_at) for each in known_as)
    if is_barred and not (person and identity.has_founders_powers(table, person)):
        raise Refused(
            Code.KICKED, "You were removed from that table. Ask its owner, and try again in a few minutes."
        )
    is_here = any(each.info.connection == info.connection for each in table.viewers)
    if not is_here and needs_password(table, person, by_code=by_code):
        if password is None:
            raise Refused(Code.PASSWORD_NEEDED, "That table has a password. Ask somebody who plays there.")
        if password.hashed != table.password_hash:
            raise credentials.wrong_password()


def check_room(table: TableState, person: Person | None, *, to_sit: bool) -> None:
    """For a newcomer who would have to watch. Strangers cannot crowd a member out."""
    reclaims = table.borrowed and person and table.people.is_member(person)
    if not (to_sit and (table.seat_of(person) or reclaims or _has_room(table, 0))):
        table.around.quotas.check_spectators(len(table.spectators))


def _has_room(table: TableState, own_place_in_queue: int) -> bool:
    return not table.running and table.free_seats > len(table.waiting) - own_place_in_queue


# Coming


def watch(table: TableState, viewer: Viewer) -> None:
    person = table.people.of(viewer.info.id)
    in_use = person and (table.seat_of(person) or table.viewer_of(person))
    _appear(table, viewer, person if person and not in_use else _new_person(table, viewer.info))
    table.tell(Happened(viewer.person.id, "watching"))


def join(table: TableState, viewer: Viewer, code: str | None) -> None:
    """Returns to a seat, sits down, or waits. The viewer may be at the table already."""
    person = table.people.of(viewer.info.id)
    if code and (opened := table.people.with_code(code)):
        person = _present_code(table, viewer, person, opened, code)
    person = person or _new_person(table, viewer.info)
    for other in [each for each in table.viewers if table.people.are_one(each.person, person)]:
        if other is not viewer and other.plays:
            seats.send_away(table, other, "replaced")
        elif other is not viewer:
            _appear(table, other, _new_person(table, other.info))  # a second terminal goes on watching
    if viewer.seat and not table.people.are_one(viewer.seat.person, person):
        table.tell(Happened(viewer.seat.id, "away"))
        seats.look_away(table, viewer.seat)
        viewer.seat.viewer, viewer.seat.away_since, viewer.seat = None, table.now, None
    _appear(table, viewer, person)
    take_place(table, viewer)


def _present_code(table: TableState, viewer: Viewer, own: Person | None, opened: Person, code: str) -> Person:
    """Returns who the viewer is from now on. A key or a browser needs the code only once."""
    people, info = table.people, viewer.info
    if opened.host_code == credentials.hash_code(code):
        opened.host_code = viewer.code = None
    else:
        viewer.code = credentials.spelled(code)
    if own and people.seat_id(own) == people.seat_id(opened):
        return own if own.keyed_player else opened
    own = own or _new_person(table, info)
    # A member who follows a friend's personal link by mistake must not be merged with them.
    may_be = not people.is_member(own) or fold(people.own_name(own)) == fold(people.own_name(opened))
    if may_be and identity.can_bind(table, own, opened):
        identity.bind(table, own, opened, "code")
        if own.keyed_player:
            return own
        own.player, own.codes = None, ()
    if opened.guest and not (own.player or info.key):
        opened.player, opened.renames = info.id, info.renames
        opened.admission = opened.admission if info.admission is None else info.admission
    return opened


def _new_person(table: TableState, info: ClientInfo) -> Person:
    return table.people.add(info.id, info.profile)


def _appear(table: TableState, viewer: Viewer, person: Person) -> None:
    if not table.seat_of(person):
        table.give_name(person)
        is_member = table.people.is_member(table.people.of(viewer.info.id) or person)
        if table.group.kept and not (table.viewers or is_member):
            table.chat = ()  # a stranger's copy of the table has none of the group's chat
    viewer.person, viewer.active_at, person.seen_at = person, table.now, table.now
    for each in table.people.path(person):
        each.kicked_at = None
    if viewer not in table.viewers:
        table.viewers.append(viewer)


def take_place(table: TableState, viewer: Viewer) -> None:
    person, had_seat = viewer.person, table.seat_of(viewer.person)
    table.founder_returned |= table.is_founder(person)
    viewer.waiting = viewer.seat is None
    keeping.lend_or_reclaim(table)
    places = (each.missed_place for each in table.people.bound_with(person))
    missed = next((place for place in places if place is not None), None)
    if seat := table.seat_of(person):
        seats.occupy(table, seat, viewer)
        if seat is had_seat:
            table.tell(Happened(seat.id, "back"))
    elif missed is not None and table.running and table.has_room_in_game:
        game.join_game(table, viewer, missed)
    elif _has_room(table, 1):
        seats.sit(table, viewer)
    else:
        table.tell(Happened(person.id, "watching"))


def set_away(table: TableState, viewer: Viewer, away: bool) -> None:
    """The viewer stays, but their seat counts as away."""
    viewer.away, viewer.active_at, viewer.held_by = away, table.now, None
    if away and viewer.seat:
        viewer.seat.away_since = table.now
        seats.look_away(table, viewer.seat)
        table.tell(Happened(viewer.seat.id, "away"))
    elif not away and viewer.plays:
        take_place(table, viewer)


# Going


def make_way(table: TableState) -> None:
    """For those who wait at a table that no player is left at."""
    if table.running:
        game.end(table, table.waiting[0].person.id)
    else:
        seat = min(table.held_seats or table.seats, key=lambda each: each.away_since)
        seats.remove(table, seat)
        table.tell(Happened(seat.id, "left"))


def here_named(table: TableState, name: str) -> Person:
    if person := table.people.named(name, table.at_table):
        return person
    raise Refused(Code.NO_SUCH_PLAYER, "Nobody here is called {name}.", name=quoted(name))


def kick(table: TableState, person: Person, by: str) -> None:
    """Removes a player, bot or spectator with their chat, and keeps them out for a while."""
    seat, viewer, people = table.seat_of(person), table.viewer_of(person), table.people
    table.tell(Kicked(by, person.id))
    if viewer:
        seats.send_away(table, viewer, "kicked")
    person.stop_waiting()
    if not person.bot:
        people.by_id[people.seat_id(person)].kicked_at = table.now
        if not (table.group.kept and (table.borrowed or people.is_member(person))):
            identity.dismiss(table, person)
    identity.drop_chat(table, person)
    if seat:
        seats.remove(table, seat)
        if table.running:
            before = game.match_at(table).game
            after, events = play.withdraw(before, seat.id)
            if after.round != before.round:
                table.tell(Noted(by, "round_void"))
            game.advance(table, (after, events), early=True)
