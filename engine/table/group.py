"""The people who play at one table, present or not, and their standings."""

from collections.abc import Collection
from dataclasses import dataclass, field

from msgspec.structs import asdict, replace

from engine.bots import Level
from engine.table.client_info import is_guest
from engine.table.score import Score
from engine.table.stored import EveningRow, StoredEvening, StoredMember
from engine.text import fold, unused_name

MEMBERS_KEPT = 50
HOLDERS_KEPT = 4
EVENING_GAP_SECONDS = 6 * 3600.0  # a longer break ends an evening


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Member:
    """Someone whom the table knows by a key or a code. `StoredMember` explains the fields."""

    id: int
    name: str
    holders: tuple[str, ...] = ()
    code_hash: str | None = None
    admission: int | None = None
    bot: Level | None = None
    colour: int = 0
    joined_at: float = 0
    seen_at: float = 0
    played_as: str | None = None
    missed_place: int | None = None
    regular: bool = False
    outsider: bool = False
    total: Score = field(default_factory=Score)

    @property
    def guest(self) -> bool:
        return self.bot is None and all(map(is_guest, self.holders))

    @property
    def can_return(self) -> bool:
        return bool(self.holders or self.code_hash)

    @property
    def is_expected(self) -> bool:
        """They can come back, and have something to come back to."""
        return self.can_return and bool(self.regular or self.played_as or self.missed_place is not None)

    @property
    def in_group(self) -> bool:
        """Anyone can finish a game at a table that they find empty, so that alone is not enough."""
        return self.regular and not self.outsider and self.bot is None

    def has_met(self, other: "Member") -> bool:
        if self.played_as and other.played_as:
            return True
        return self.joined_at <= other.seen_at and (self.in_group or not other.in_group)

    def add_holder(self, player_id: str) -> None:
        """A guest's id lasts for one connection, so a new one replaces the last."""
        others = (each for each in self.holders if each != player_id and not is_guest(each))
        self.holders = (*others, player_id)[-HOLDERS_KEPT:]

    def stored(self) -> StoredMember:
        return StoredMember(**{name: getattr(self, name) for name in StoredMember.__struct_fields__})

    @classmethod
    def restored(cls, stored: StoredMember) -> "Member":
        return cls(**asdict(stored))


class Group:
    def __init__(self) -> None:
        self.members: list[Member] = []
        self.members_made = 0
        self.founder: Member | None = None
        self.kept = False
        self.evening: StoredEvening | None = None  # the current or last one
        self.first_evening = 0
        self._tonight: dict[int, Score] = {}  # empty once that evening is over

    @property
    def regulars(self) -> list[Member]:
        """The people who have finished a game here."""
        return [member for member in self.members if member.regular and member.can_return]

    def member_of(self, player_id: str) -> Member | None:
        return next((member for member in self.members if player_id in member.holders), None)

    def member_with_code(self, code_hash: str) -> Member | None:
        return next((member for member in self.members if member.code_hash == code_hash), None)

    def member_named(self, name: str) -> Member | None:
        folded = fold(name)
        return next((member for member in self.members if fold(member.name) == folded), None)

    def names_besides(self, member: Member | None) -> list[str]:
        return [each.name for each in self.members if each is not member]

    def add(self, name: str, now: float, bot: Level | None = None) -> Member:
        self.members_made += 1
        member = Member(id=self.members_made, name="", bot=bot, joined_at=now, seen_at=now)
        self.rename(member, name, displace=not self.kept)
        self.members.append(member)
        return member

    def rename(self, member: Member, name: str, *, displace: bool) -> None:
        """If another member has the name, one of the two gets a number: the other, with `displace`."""
        other = self.member_named(name)
        numbered = unused_name(name, self.names_besides(member))
        if other and other is not member and displace:
            other.name, member.name = numbered, name
        else:
            member.name = numbered

    def remove(self, member: Member) -> None:
        self.members.remove(member)
        self._tonight.pop(member.id, None)
        if self.evening:
            rows = tuple(row for row in self.evening.rows if row.member != member.id)
            self.evening = replace(self.evening, rows=rows)
        if member is self.founder:
            self.pass_to(max(self.regulars, key=lambda each: (each.in_group, each.total.games), default=None))

    def pass_to(self, founder: Member | None) -> None:
        self.founder = founder
        if founder:
            founder.outsider = False

    def note_game(self, players: Collection[Member], *, counted: bool) -> bool:
        """They have finished a game together. Says whether it was one of the group's own."""
        own = not self.kept or (counted and any(each.in_group for each in players))
        for member in players:
            member.regular, member.outsider = True, not (own or member.in_group)
        return own

    def unwanted(self, in_use: Collection[Member]) -> list[Member]:
        """Those with nothing to come back to. Past the bound, also outsiders and who has played least."""
        absent = [each for each in self.members if each not in in_use]
        idle = [each for each in absent if not each.is_expected]
        spare = [each for each in absent if each not in idle and each is not self.founder]
        spare.sort(key=lambda each: (each.in_group, each.total.games, each.seen_at))
        return idle + spare[: max(0, len(self.members) - len(idle) - MEMBERS_KEPT)]

    # Standings

    def tonight(self, member: Member) -> Score:
        return self._tonight.get(member.id, Score())

    def resume(self, evening: StoredEvening | None) -> None:
        self.evening = evening
        self._tonight = {row.member: row.score for row in evening.rows} if evening else {}

    def note_time(self, now: float) -> None:
        if self._evening_at(now) is None:
            self._tonight.clear()

    def _evening_at(self, now: float) -> StoredEvening | None:
        return self.evening if self.evening and now - self.evening.ended_at <= EVENING_GAP_SECONDS else None

    def count(self, scores: dict[Member, Score], now: float, *, games: int = 0) -> None:
        self.note_time(now)
        number = self.evening.number + 1 if self.evening else self.first_evening
        evening = self._evening_at(now) or StoredEvening(number=number, began_at=now, ended_at=now)
        for member, score in scores.items():
            member.total += score
            self._tonight[member.id] = self.tonight(member) + score
        self.evening = replace(evening, ended_at=now, games=evening.games + games, rows=self._rows())

    def _rows(self) -> tuple[EveningRow, ...]:
        return tuple(EveningRow(*each) for each in self._tonight.items())

    def merge(self, double: Member, member: Member) -> None:
        """`double` was `member` all along."""
        member.total += double.total
        if double.regular and not member.in_group:
            member.regular, member.outsider = True, double.outsider
        if self.evening and double.id in self._tonight:
            self._tonight[member.id] = self.tonight(member) + self.tonight(double)
            self.evening = replace(self.evening, rows=self._rows())
        if double is self.founder:
            self.pass_to(member)
        self.remove(double)

    def reset_standings(self) -> None:
        for member in self.members:
            member.total = Score()
        self.first_evening = self.evening.number + 1 if self.evening else self.first_evening
        self.resume(None)
