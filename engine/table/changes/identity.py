"""Who is who at a table: the one way back to a member's place, and following renames and "forget me"."""

from collections.abc import Mapping

from msgspec.structs import replace

from engine.table import pace
from engine.table.changes import keeping, seats
from engine.table.client_info import Profile
from engine.table.events import Happened
from engine.table.people import SOMEONE, Person, Proof
from engine.table.score import Score
from engine.table.state import TableState, Viewer
from engine.text import fold

# The way back


def can_bind(table: TableState, newcomer: Person, person: Person) -> bool:
    """A running game cannot make one player of two."""
    both_play = table.running and table.seat_of(newcomer) and table.seat_of(person)
    return not (both_play or newcomer.same_as or table.people.are_one(newcomer, person))


def bind(table: TableState, newcomer: Person, person: Person, proof: Proof) -> None:
    """`newcomer` has turned out to be `person`: by a code, by a member's word, or by linking a device."""
    people = table.people
    own_seat, their_seat, earlier = table.seat_of(newcomer), table.seat_of(person), people.bound_with(person)
    player = people.keyed_player(person)
    newcomer.same_as, newcomer.proof, newcomer.asks = person.id, proof, None
    rank = 1 + max(each.rank for each in earlier)
    for each in people.bound_with(person):
        each.rank += 0 if each in earlier else rank
    if proof == "word" or (proof == "code" and player):
        newcomer.unconfirmed_since = table.now
    if newcomer.keyed_player and player and proof != "link":
        table.around.profiles.merge(newcomer.keyed_player, player)
    if newcomer.keyed_player and fold(people.profiles[newcomer.keyed_player].name) == fold(earlier[0].name):
        earlier[0].take_name(newcomer.keyed_player)  # so that it can be forgotten
    if own_seat and their_seat:
        was_owner = own_seat is table.owner
        seats.remove(table, own_seat)
        table.owner = their_seat if was_owner else table.owner
    elif own_seat:
        seats.change_hands(table, own_seat, own_seat.person)
        newcomer.dealt_in = False


def unbind(table: TableState, newcomer: Person) -> None:
    """Undoes `bind`. The seat, the name and the earlier standings stay with the earlier person."""
    people, name = table.people, table.people.own_name(newcomer)
    earliest, seat, viewer = people.earliest(newcomer), table.seat_of(newcomer), table.viewer_of(newcomer)
    if newcomer.keyed_player and newcomer.proof != "link":
        table.around.profiles.merge(newcomer.keyed_player, None)
    newcomer.same_as = newcomer.proof = newcomer.unconfirmed_since = None
    if viewer and people.are_one(viewer.person, newcomer):
        seats.send_away(table, viewer, "replaced")
    if seat and people.are_one(seat.person, newcomer):
        seats.change_hands(table, seat, earliest)
    if earliest.named_after not in [None, *(each.player for each in people.bound_with(earliest))]:
        earliest.take_name(None, earliest.name or name)
    if earliest.keyed_player and earliest.named_after is None:
        earliest.take_name(earliest.keyed_player)
    table.give_name(earliest)
    table.give_name(newcomer)


def unconfirmed(table: TableState, viewer: Viewer) -> list[Person]:
    """Those who have come as this viewer with a later key or browser, and whom the viewer can disown."""
    me = viewer.person
    later = (each for each in table.people.bound_with(me) if each.rank > me.rank)
    return [each for each in later if each.unconfirmed_since is not None and me.player == viewer.info.player]


def is_trusted(table: TableState, person: Person) -> bool:
    """Somebody who was let in on another's word is, once the earlier key has had a day to object."""
    return not table.is_within(pace.ON_WORD_SECONDS, table.people.on_word_since(person))


def has_founders_powers(table: TableState, person: Person) -> bool:
    return table.is_founder(person) and (person is table.founder or is_trusted(table, person))


def could_be(table: TableState, viewer: Viewer) -> list[Person]:
    """The absent people as whom the viewer could be let in."""
    people, me = table.people, viewer.person
    if me.same_as or not viewer.plays or table.is_within(pace.BARRED_SECONDS, me.turned_down_at):
        return []
    known = (each for each in table.in_standings if any(b.player for b in people.bound_with(each)))
    return [each for each in known if not table.viewer_of(each)]


def namesake(table: TableState, viewer: Viewer) -> Person | None:
    """Whom the viewer has asked to be, or else whose name they could not have."""
    me = viewer.person
    if me.asks:
        return next((each for each in could_be(table, viewer) if each.id == me.asks), None)
    return table.people.named(table.people.own_name(me), could_be(table, viewer)) if me.number else None


def answerer(table: TableState, asker: Viewer) -> Viewer | None:
    """Who can vouch for `asker`: the owner, or else another who is there. At a kept table, only a member."""
    seated = [seat.viewer for seat in sorted(table.seats, key=lambda seat: seat is not table.owner)]
    may_vouch = keeping.members_here(table) if table.group.kept else seated
    others = (each for each in [*seated, *table.waiting] if each and each is not asker and not each.away)
    return next((each for each in others if each in may_vouch), None)


def askers(table: TableState, viewer: Viewer) -> list[Viewer]:
    """Those whose request this viewer can answer now."""
    return [
        each
        for each in table.viewers
        if each.person.asks and (wanted := namesake(table, each)) and can_bind(table, each.person, wanted)
        if answerer(table, each) is viewer
    ]


# Following the players


def follow(table: TableState, profiles: Mapping[str, Profile | None]) -> None:
    """These players may have changed their name, linked or removed a device, or been forgotten."""
    people, before = table.people, table.people.profiles
    people.profiles = before | {player: each or Profile(SOMEONE) for player, each in profiles.items()}
    for person in people:
        if person.player is None or person.player not in profiles:
            continue
        profile = people.profiles[person.player]
        if profiles[person.player] is None:
            forget(table, person)
        elif profile.renames != person.renames:
            person.renames = profile.renames
            for each in person, people.earliest(person):
                each.take_name(person.keyed_player, profile.name)
            table.give_name(person)
        elif person.proof == "link" and not profile.linked_to:
            unbind(table, person)
    for person in [each for each in people.former.values() if each.player in profiles]:
        person.name = people.profiles[person.player or ""].name


def bind_linked(table: TableState) -> None:
    """Binds those whose only device has become another player."""
    people = table.people
    for player, profile in list(people.profiles.items()):
        other, newcomer = profile.linked_to, profile.linked_to and people.of(player)
        if other and newcomer and not newcomer.same_as and other in people.profiles:
            person = people.of(other) or people.add(other, people.profiles[other])
            if can_bind(table, newcomer, person):
                bind(table, newcomer, person, "link")
                table.give_name(person)


def dismiss(table: TableState, person: Person) -> None:
    """Ends a membership, with its standings and its codes."""
    persons = table.people.bound_with(person)
    for each in persons:
        each.member, each.total, each.codes, each.host_code = False, Score(), (), None
        each.missed_place, each.dealt_in, each.asks, each.unconfirmed_since = None, False, None, None
        table.bot_memory.forget(each.id)
    ids = [each.id for each in persons]
    table.group.drop_scores(ids)
    if table.group.founder in ids:
        table.group.founder = None


def drop_chat(table: TableState, person: Person) -> None:
    people = table.people
    earlier_visits = (each for each in people.former.values() if each.player and each.player == person.player)
    ids = {each.id for each in (*people.bound_with(person), *earlier_visits)}
    table.chat = tuple(line for line in table.chat if line.by not in ids)


def forget(table: TableState, person: Person) -> None:
    """Only an id stays, as "someone", for as long as the last game needs it."""
    if not is_trusted(table, person):
        unbind(table, next(each for each in table.people.path(person) if each.proof == "word"))
    persons = table.people.bound_with(person)
    if viewer := table.viewer_of(person):
        seats.send_away(table, viewer, "left")
    if seat := table.seat_of(person):
        if not seat.left:
            table.tell(Happened(seat.id, "left"))
        seats.vacate(table, seat)
    dismiss(table, person)
    drop_chat(table, person)
    ids = [each.id for each in persons]
    for each in persons:
        each.player = each.named_after = each.admission = None
        each.name = ""
        table.around.profiles.forget_guest(each.id)
        if table.match:
            table.match.erase_rolls(each.id)
    table.give_name(person)
    if table.settings.first in ids:
        table.settings = replace(table.settings, first=None)
    if (setup := table.group.setup) and setup.settings.first in ids:
        table.group.setup = replace(setup, settings=replace(setup.settings, first=None))
