"""Everyone whom one table knows. Games, events and standings hold their ids, and names are looked up here.

Somebody who comes back with another key or browser arrives as a new `Person`, and is then *bound* to the
earlier one. Nothing is moved or overwritten by that, so it can be undone. Those who are bound together are
one member: they have one name, one seat and one row in the standings, all found through the earliest.
"""

import secrets
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.bots import Level
from engine.table import credentials
from engine.table.client_info import Profile, is_guest
from engine.table.score import Score
from engine.text import PLAYER_NAME_LENGTH, fold

SOMEONE = "someone"  # the name of whoever was forgotten
ID_MARK = "#"  # starts every id, and no name
CODES_KEPT = 4
FORMER_KEPT = 500  # more than the log and the chat can name

Proof = Literal["code", "word", "link"]


class Person(Struct, kw_only=True, omit_defaults=True):
    id: str
    player: str | None = None  # a ClientInfo's id. None for a bot, and once they are forgotten
    bot: Level | None = None
    name: str = ""  # only a guest's or a bot's is stored with the table
    named_after: str | None = None  # the player whose name this is
    renames: int = 0  # of `player`, as far as this table has followed them
    number: int = 0  # the 2 of ana2
    codes: tuple[str, ...] = ()  # hashed
    host_code: str | None = None  # hashed. It works once
    admission: int | None = None  # lets the holder of a code into the server
    member: bool = False
    total: Score = Score()
    seen_at: float = 0
    colour: int = 0
    dice_hidden: bool = False
    muted: tuple[str, ...] = ()
    # Set while they are bound to an earlier person.
    same_as: str | None = None
    proof: Proof | None = None
    rank: int = 0  # higher for those who were bound later
    unconfirmed_since: float | None = None
    # What the table has decided about them.
    kicked_at: float | None = None  # until they are let in again
    dealt_in: bool = False  # at the next round
    missed_place: int | None = None  # where they sat, if they were away when the game started
    asks: str | None = None  # to be let in as this person
    turned_down_at: float | None = None

    @property
    def keyed_player(self) -> str | None:
        return None if self.player is None or is_guest(self.player) else self.player

    @property
    def guest(self) -> bool:
        return not (self.bot or self.keyed_player)

    @property
    def forgotten(self) -> bool:
        return not (self.player or self.named_after or self.name)

    @property
    def speaker(self) -> str:
        """Whom to mute, so that a player does not escape it by coming again."""
        return self.keyed_player or self.id

    def take_name(self, player: str | None, name: str = "") -> None:
        """That of `player`, which is looked up and not stored, or else `name`."""
        self.named_after, self.name = player, "" if player else name

    def stop_waiting(self) -> None:
        self.dealt_in, self.asks = False, None

    def add_code(self, admission: int | None) -> str:
        code = credentials.new_code()
        self.codes = (*self.codes, credentials.hash_code(code))[-CODES_KEPT:]
        self.admission = self.admission if admission is None else admission
        return code


def numbered(name: str, number: int) -> str:
    return name[: PLAYER_NAME_LENGTH - len(str(number))] + str(number) if number else name


class People:
    def __init__(self, persons: Iterable[Person] = ()) -> None:
        self.by_id = {each.id: replace(each) for each in persons}
        self.former: dict[str, Person] = {}  # no longer stored, but perhaps named in the log or the chat
        self.profiles: dict[str, Profile] = {}  # by player

    def __iter__(self) -> Iterator[Person]:
        return iter(list(self.by_id.values()))

    def add(self, player: str | None, profile: Profile, bot: Level | None = None) -> Person:
        person = Person(id=ID_MARK + secrets.token_hex(6), player=player, bot=bot, renames=profile.renames)
        person.take_name(person.keyed_player, profile.name)
        if player:
            self.profiles[player] = profile
        self.by_id[person.id] = person
        return person

    def drop(self, person: Person) -> None:
        """Only the name stays, for as long as the table is in memory."""
        name = self.name(person)
        del self.by_id[person.id]
        self.former[person.id] = Person(id=person.id, player=person.player, name=name)
        if len(self.former) > FORMER_KEPT:
            del self.former[next(iter(self.former))]
        needed = {player for each in self for player in (each.player, each.named_after)}
        self.profiles = {player: each for player, each in self.profiles.items() if player in needed}

    def of(self, player: str) -> Person | None:
        """A player who also watches from a second terminal is here twice. This finds the first."""
        for each in self.by_id.values():
            if each.player == player:
                return each
        return None

    def with_code(self, code: str) -> Person | None:
        hashed = credentials.hash_code(code)
        return next((each for each in self if hashed in (*each.codes, each.host_code)), None)

    # Those who are bound together

    def path(self, person: Person) -> list[Person]:
        """The person, the one to whom they are bound, and so on."""
        return [person, *self.path(self.by_id[person.same_as])] if person.same_as else [person]

    def earliest(self, person: Person) -> Person:
        return self.earliest(self.by_id[person.same_as]) if person.same_as else person

    def bound_with(self, person: Person) -> list[Person]:
        """The person included."""
        earliest = self.earliest(person)
        bound = [each for each in self.by_id.values() if each.same_as and self.earliest(each) is earliest]
        return [earliest, *bound]

    def are_one(self, person: Person, other: Person | None) -> bool:
        return other is not None and self.earliest(person) is self.earliest(other)

    def but(self, person: Person, among: Iterable[Person]) -> list[Person]:
        return [each for each in among if not self.are_one(each, person)]

    def keyed_player(self, person: Person) -> str | None:
        """The first with a key or a browser."""
        return next((each.keyed_player for each in self.bound_with(person) if each.keyed_player), None)

    def seat_id(self, person: Person) -> str:
        """Rolls belong to this id. A code opens its owner's rolls, and somebody else's word does not."""
        return next(each.id for each in self.path(person) if each.proof != "code")

    def on_word_since(self, person: Person) -> float | None:
        """When they were let in on another's word, unless an earlier key has confirmed it."""
        times = (each.unconfirmed_since for each in self.path(person) if each.proof == "word")
        return max((time for time in times if time is not None), default=None)

    def is_guest(self, person: Person) -> bool:
        return all(each.guest for each in self.bound_with(person))

    def is_member(self, person: Person) -> bool:
        return person.member or any(each.member for each in self.bound_with(person))

    def total(self, person: Person) -> Score:
        earliest, *bound = self.bound_with(person)
        return sum([each.total for each in bound], earliest.total)

    # Names

    def own_name(self, person: Person) -> str:
        """Without a number."""
        person = self.earliest(person)
        return self.profiles[person.named_after].name if person.named_after else person.name or SOMEONE

    def name(self, person: Person) -> str:
        return numbered(self.own_name(person), self.earliest(person).number)

    def names(self) -> dict[str, str]:
        return {each.id: self.name(each) for each in (*self.former.values(), *self.by_id.values())}

    def named(self, name: str, among: Iterable[Person]) -> Person | None:
        folded = fold(name)
        return next((each for each in among if fold(self.name(each)) == folded), None)

    def renumber(self, person: Person, among: Iterable[Person]) -> None:
        """Gives the person the first name that none of the others has."""
        taken, name = {fold(self.name(each)) for each in self.but(person, among)}, self.own_name(person)
        free = (number for number in count() if number != 1 and fold(numbered(name, number)) not in taken)
        self.earliest(person).number = next(free)
