"""Habits that an opponent could use, found by fixed tests of significance over a player's recent games.

A test counts the cases of one situation, and how many of them went one way. Its limit is a share that sound
play stays under, at any table: `hard` was measured for that. A tell is reported only if a player whose true
share were the limit would hardly ever reach the count.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import exp, lgamma, log
from typing import Literal

from msgspec import Struct

from engine.advice.replay import Played
from engine.game.dice import DOUBLES, TOP, Value, value_of
from engine.game.events import Claimed, Conceded, Lifted, Opened, Passed, Peeked, Rerolled, Rolled
from engine.game.rules import Rules

Kind = Literal[
    "honest_openings",
    "false_openings",
    "same_openings",
    "small_raises_lie",
    "jumps_true",
    "jumps_lie",
    "doubles_lie",
    "needless_lies",
    "lifts_low",
    "believes_sixes",
    "believes_doubles",
    "gives_up",
]
Count = tuple[int, int]  # the cases that went the one way, and all cases
Counts = Mapping[str, Count]  # of one game, by kind. They are stored, so a kind keeps its meaning

GAMES_COUNTED = 20
MOST_TELLS = 3
_SIGNIFICANT = 0.01
_RECENT_GAMES, _RECENT_CASES = 4, 5
_ROOM = 14  # with fewer rolls in 36 to beat a claim, most raises are lies whoever makes them
_LOW = 20  # an opening that this many rolls beat is low

_LIMITS: dict[Kind, float] = {
    "honest_openings": 0.8,
    "false_openings": 0.55,
    "same_openings": 0.7,
    "small_raises_lie": 0.6,
    "jumps_true": 0.8,
    "jumps_lie": 0.65,
    "doubles_lie": 0.65,
    "needless_lies": 0.35,
    "lifts_low": 0.25,
    "believes_sixes": 0.65,
    "believes_doubles": 0.5,
    "gives_up": 0.5,
}
# Sound play, too, has mostly lies among its smallest raises, but it tells most of its lies in other ways.
_SMALLEST_LIES, _SMALLEST_LIES_LIMIT = "smallest_lies", 0.5

_Case = tuple[str, bool]  # the kind, and whether it went the one way


class Tell(Struct, frozen=True):
    kind: Kind
    times: int
    cases: int
    fading: bool  # the latest games show it no more than sound play would


def count(played: Played) -> Counts:
    counts: dict[str, Count] = {}
    for kind, went in _cases(played):
        times, cases = counts.get(kind, (0, 0))
        counts[kind] = times + went, cases + 1
    return counts


def tells(games: Sequence[Counts]) -> tuple[Tell, ...]:
    """From the counts of a player's games, the latest first. The surest comes first."""
    games, found = games[:GAMES_COUNTED], {}
    for kind, limit in _LIMITS.items():
        chance = _by_chance(_total(games, kind), limit)
        if kind == "small_raises_lie":
            chance = max(chance, _by_chance(_total(games, _SMALLEST_LIES), _SMALLEST_LIES_LIMIT))
        if chance < _SIGNIFICANT:
            times, cases = _total(games[:_RECENT_GAMES], kind)
            found[Tell(kind, *_total(games, kind), cases >= _RECENT_CASES and times <= limit * cases)] = (
                chance
            )
    return tuple(sorted(found, key=found.__getitem__)[:MOST_TELLS])


def _total(games: Sequence[Counts], kind: str) -> Count:
    counts = [game[kind] for game in games if kind in game]
    return sum(times for times, _ in counts), sum(cases for _, cases in counts)


def _by_chance(counted: Count, share: float) -> float:
    """The upper tail of the binomial distribution, or 1 for a count that is not above `share`."""
    times, cases = counted
    if times <= share * cases:
        return 1
    orders = lgamma(cases + 1)
    return sum(
        exp(orders - lgamma(k + 1) - lgamma(cases - k + 1) + k * log(share) + (cases - k) * log(1 - share))
        for k in range(times, cases + 1)
    )


def _cases(played: Played) -> Iterator[_Case]:
    """Only claims made after a look count, and the first answers to such claims."""
    rules = played.rules
    standing: Value | None = None
    held: Value | None = None
    last_opening: Value | None = None
    looked = unanswered = opening = False
    for line in played.lines:
        event = line.event
        mine = event.by == played.you and not line.by_stand_in
        if mine and unanswered and standing and isinstance(event, Rolled | Lifted | Conceded):
            yield from _answer(rules, standing, opening=opening, lifted=isinstance(event, Lifted))
        unanswered = False
        match event:
            case Opened():
                standing = None
            case Rolled() | Rerolled():
                held = value_of(line.dice) if line.dice else None
                looked = isinstance(event, Rolled) and not event.blind
            case Peeked():
                looked = True
            case Claimed():
                if mine and looked and held:
                    yield from _claim(rules, standing, event.value, held)
                    if standing is None:
                        yield from [("same_openings", event.value == last_opening)] if last_opening else ()
                        last_opening = event.value
                standing, unanswered, opening = event.value, looked, standing is None
            case Passed():
                standing = event.value


def _claim(rules: Rules, standing: Value | None, value: Value, held: Value) -> Iterator[_Case]:
    true = rules.is_true(value, held)
    if standing is None:
        yield "honest_openings", true
        yield "false_openings", not true
        return
    if held in rules.claimable(standing):
        yield "needless_lies", not true
    if rules.rolls_above(standing) < _ROOM:
        return
    steps = rules.rank(value) - rules.rank(standing)
    if not true:
        yield _SMALLEST_LIES, steps == 1
    if steps == 1:
        yield "small_raises_lie", not true
    elif steps > 2:
        yield "jumps_true", true
        yield "jumps_lie", not true
    if value in DOUBLES:
        yield "doubles_lie", not true


def _answer(rules: Rules, value: Value, *, opening: bool, lifted: bool) -> Iterator[_Case]:
    if opening and rules.rolls_above(value) >= _LOW:
        yield "lifts_low", lifted
    if rules.reroll or rules.pass_on or rules.equal_claims:
        return  # believing is cheap under these, and sound play does a lot of it
    if value in ("63", "64", "65") and rules.truth == "at_least":
        yield "believes_sixes", not lifted
    elif value in DOUBLES:
        yield "believes_doubles", not lifted
    elif value == TOP and rules.on_top == "concede":
        yield "gives_up", not lifted
