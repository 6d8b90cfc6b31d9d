"""What the dice added to one player's chance of winning.

Each roll is compared with the average of all 36, so luck averages 0 however well anyone plays. Another
player's roll that was never uncovered counts as the average of the dice that would have led to their claim.
That is exact for a bot. For a person it is an estimate, from the styles that fit their claims in this game.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import exp, log
from operator import mul

from engine.advice.replay import Played, ReplayStep
from engine.bots import Level, hard, scores, styles
from engine.bots.outlook import Outlook
from engine.bots.prospects import Prospects
from engine.bots.styles import Style
from engine.bots.turns import Weights, depth
from engine.game.dice import value_of, ways
from engine.game.events import Rolled
from engine.game.public import Player
from engine.game.rules import Rules
from engine.game.state import Game
from engine.game.view import view

_MOST_LOSSES = 3  # what a 21 that takes everything is counted as: on average, half of it is gone already
_STYLES_OF_PEOPLE: tuple[Style, ...] = ("ordinary", "easy", "hard")
_MISFIT = 0.002  # so that one odd claim does not rule a style out


def luck(played: Played, steps: Sequence[ReplayStep]) -> float | None:
    """None for a game with no winner to speak of, or with passes or second rolls, which this leaves out."""
    rules = played.rules
    if not steps or rules.endless or rules.pass_on or rules.reroll:
        return None
    total, opened = 0.0, None
    # Each roller's hidden rolls are read in every style that they may have, and the styles then weighed.
    hidden: defaultdict[str, defaultdict[Style, float]] = defaultdict(lambda: defaultdict(float))
    fits: defaultdict[str, defaultdict[Style, float]] = defaultdict(lambda: defaultdict(float))
    for index, step in enumerate(steps):
        if not isinstance(step.line.event, Rolled):
            continue
        game, roller, dice = step.before, step.line.event.by, step.line.dice
        if game.round != opened:
            if game.player(played.you).out:
                break
            opened, players = game.round, _from_my_seat(game, played.you)
            seats, worth = [player.name for player in players], _worth_of_a_loss(rules, players)
        if not _can_be_read(played.levels.get(roller), len(seats)):
            continue
        count = len(rules.claimable(game.claim.value if game.claim else None))
        gains = _gains(rules, len(seats), seats.index(roller), count)
        hand = min(depth(rules, value_of(dice)), count) if dice else None
        if hand is not None:
            total += worth * gains[hand]
        if roller != played.you:
            for style, chances in _readings(played, steps[index : index + 3], len(seats), count):
                made = sum(chances)
                fits[roller][style] += log(_MISFIT + (made if hand is None else chances[hand]))
                if hand is None and made:
                    hidden[roller][style] += worth * sum(map(mul, chances, gains)) / made
    for roller, fit in fits.items():
        weights = {style: exp(each - max(fit.values())) for style, each in fit.items()}
        total += sum(weight * hidden[roller][style] for style, weight in weights.items()) / sum(
            weights.values()
        )
    return max(-1, min(total, 1))


def _can_be_read(level: Level | None, seats: int) -> bool:
    """A shark claims by what it has learned. `hard` among more than two would take too long to work out."""
    return level != "shark" and (level != "hard" or seats == 2)


def _from_my_seat(game: Game, you: str) -> list[Player]:
    players = scores.in_order_of_play(view(game, None))
    seat = [player.name for player in players].index(you)
    return players[seat:] + players[:seat]


def _worth_of_a_loss(rules: Rules, players: Sequence[Player]) -> float:
    """What one ordinary loss of the first player's, shared among the others, takes from the chance to win."""
    prospects, seats = Prospects(rules, players), len(players)
    return (prospects.win((1,), rules.penalty) - prospects.win((0,), rules.penalty)) * (seats - 1) / seats


def _readings(
    played: Played, turn: Sequence[ReplayStep], seats: int, count: int
) -> Iterator[tuple[Style, Sequence[float]]]:
    """For each style that the roller may have: the chance of holding each hand, and claiming as they did."""
    claim = next((step for step in turn if step.move.kind == "claim"), None)
    if claim is None or claim.move.value is None or claim.before.stage != "seen":
        return
    rules, level = played.rules, played.levels.get(claim.line.event.by)
    said = depth(rules, claim.move.value)
    if level == "hard":
        seen = view(claim.before, None)
        strategy = hard.turn_strategy(rules, hard.score(seen), seen.claim.value if seen.claim else None)
        yield level, _claiming(rules, styles.solved(strategy)[0], count, said)
    else:
        for style in (level,) if level in ("easy", "normal") else _STYLES_OF_PEOPLE:
            yield style, _claiming_as(style, rules, seats, count, said)


def _claiming(rules: Rules, claims: Sequence[Weights], count: int, said: int) -> Sequence[float]:
    last = len(claims) - 1
    return [chance * claims[min(hand, last)].get(said, 0) for hand, chance in enumerate(_hands(rules, count))]


@lru_cache(maxsize=2048)
def _claiming_as(style: Style, rules: Rules, seats: int, count: int, said: int) -> Sequence[float]:
    # Among more than two, the solved rounds are too peculiar to describe a person.
    return _claiming(rules, styles.turn(style, rules, 2 if style == "hard" else seats, count)[0], count, said)


@lru_cache(maxsize=128)
def _hands(rules: Rules, count: int) -> Sequence[float]:
    rolls = [ways(value) for value in rules.ladder[::-1][:count]]
    return [each / 36 for each in (*rolls, 36 - sum(rolls))]


@lru_cache(maxsize=1024)
def _gains(rules: Rules, seats: int, roller: int, count: int) -> Sequence[float]:
    """By hand: the ordinary losses that the player in seat 0 is spared by this roll of `roller`'s."""
    outlook = _ordinary_round(rules, seats)
    payoffs, lifts = outlook.payoffs(roller, count), outlook.lifts((roller + 1) % seats, count)
    claims, _ = styles.turn("ordinary", rules, seats, count)
    lying = sum(chance * payoffs.of(claim, 1, lifts[claim]) for claim, chance in claims[-1].items())
    worths = [*(payoffs.of(claim, 0, lifts[claim]) for claim in range(count)), lying]
    average = sum(map(mul, _hands(rules, count), worths))
    return [worth - average for worth in worths]


@lru_cache(maxsize=32)
def _ordinary_round(rules: Rules, seats: int) -> Outlook:
    def shared(losers: tuple[int, ...], owed: int) -> float:
        losses = min(owed / rules.penalty, _MOST_LOSSES)
        return losses * sum(1 / (seats - 1) if seat else -1 for seat in losers)

    return Outlook(rules, [styles.forecast("ordinary", rules, seats)] * seats, shared)
