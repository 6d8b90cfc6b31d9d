"""What the dice added to one player's chance of winning.

Each roll is compared with the average of all 36, so luck averages 0 however well anyone plays. Another
player's roll that was never uncovered counts as the average of the dice that would have led to their claim.
A bot's claim is kept with those odds. A person's are estimated, from the styles that fit their claims.

A roll is a matter between its roller and the next player, so only those of the player and of the one before
them count, and each as it would between two.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import exp, log
from operator import mul

from msgspec import Struct

from engine.advice.replay import Played, Round
from engine.bots import Level, Memory, styles
from engine.bots.levels import chances_by_hand
from engine.bots.odds import has_looked
from engine.bots.outlook import Outlook
from engine.bots.prospects import Prospects
from engine.bots.scores import in_order
from engine.bots.styles import Style
from engine.bots.turns import depth
from engine.game.dice import value_of
from engine.game.events import Claimed, Rolled
from engine.game.moves import Move
from engine.game.rules import Rules
from engine.game.view import GameView

_MOST_LOSSES = 3  # what a 21 that takes everything is counted as: on average, half of it is gone already
_STYLES_OF_PEOPLE: tuple[Style, ...] = ("ordinary", "easy", "hard")
_MISFIT = 0.002  # so that one odd claim does not rule a style out


class _Roll(Struct, frozen=True):
    by: str
    hand: int | None  # if the player knows it
    said: int | None  # if it was claimed after a look
    odds: bytes
    worth: float  # of one ordinary loss, in chances to win
    gains: Sequence[float]  # by hand, in ordinary losses


def claim_odds(level: Level, seen: GameView, move: Move, memory: Memory) -> bytes:
    """By hand: how readily a bot makes this claim, from 0 to 255. Only what is public goes into them.

    They are taken as it claims, because a shark's depend on what it has learned by then.
    """
    if not (move.kind == "claim" and seen.dice and _has_luck(seen.rules)):
        return b""
    chances = chances_by_hand(level, seen, move, memory)
    most = max(chances) or 1
    return bytes(round(255 * chance / most) for chance in chances)


def _has_luck(rules: Rules) -> bool:
    """Not in a game with no winner to speak of. Passes and second rolls have not been worked out."""
    return not (rules.endless or rules.pass_on or rules.reroll)


def luck(played: Played, rounds: Sequence[Round]) -> float | None:
    if not (rounds and _has_luck(played.rules)):
        return None
    total, unread = 0.0, defaultdict(list)
    for roll in (roll for each in rounds for roll in _rolls(played, each)):
        if roll.said is not None and roll.by != played.you and not roll.odds:
            unread[roll.by].append(roll)
        else:
            total += _gift(played.rules, roll, roll.odds)
    total += sum(_estimate(played.rules, rolls) for rolls in unread.values())
    return max(-1, min(total, 1))


def _rolls(played: Played, this: Round) -> Iterator[_Roll]:
    """Those that reached a claim. With no second rolls, each claim has one roll."""
    rules, you, start = played.rules, played.you, this.start
    if start.player(you).out:
        return
    players = in_order(start.players, start.direction, you)
    # Among more, a bot plays differently. A shark has no fixed style.
    level = played.levels.get(players[1].name) if len(players) == 2 else None
    style = level if level and level != "shark" else "ordinary"
    prospects, count, dice, looked = Prospects(rules, players), len(rules.ladder), None, False
    rivals = {you: 1, players[-1].name: len(players) - 1}  # by roller: who pays if the player does not
    for line in this.lines:
        event = line.event
        if not isinstance(event, Claimed):
            dice, looked = line.dice if isinstance(event, Rolled) else dice, has_looked(event)
            continue
        if event.by in rivals:
            worth = (
                prospects.win((rivals[event.by],), rules.penalty) - prospects.win((0,), rules.penalty)
            ) / 2
            hand = min(depth(rules, value_of(dice)), count) if dice else None
            said = depth(rules, event.value) if looked else None
            yield _Roll(event.by, hand, said, line.odds, worth, _gains(rules, style, event.by != you, count))
        count = len(rules.claimable(event.value))


def _gift(rules: Rules, roll: _Roll, odds: Sequence[float]) -> float:
    """`odds` are those of the claim with each hand. Without any, a hidden roll was an average one."""
    if roll.hand is not None:
        return roll.worth * roll.gains[roll.hand]
    chances = list(map(mul, odds, styles.hands(rules, len(roll.gains) - 1)))
    return roll.worth * sum(map(mul, chances, roll.gains)) / (sum(chances) or 1)


def _estimate(rules: Rules, rolls: Sequence[_Roll]) -> float:
    """Reads one person's rolls in every style that they may have, and weighs the styles by their fit."""
    fits, totals = [], []
    for style in _STYLES_OF_PEOPLE:
        fit = total = 0.0
        for roll in rolls:
            assert roll.said is not None
            count = len(roll.gains) - 1
            odds, hands = styles.odds_by_hand(style, rules, 2, count, roll.said), styles.hands(rules, count)
            chance = sum(map(mul, odds, hands)) if roll.hand is None else odds[roll.hand] * hands[roll.hand]
            fit, total = fit + log(_MISFIT + chance), total + _gift(rules, roll, odds)
        fits.append(fit)
        totals.append(total)
    weights = [exp(fit - max(fits)) for fit in fits]
    return sum(map(mul, weights, totals)) / sum(weights)


@lru_cache(maxsize=1024)
def _gains(rules: Rules, other: Style, roller: int, count: int) -> Sequence[float]:
    """By hand: the ordinary losses that the player in seat 0 is spared by this roll of `roller`'s."""
    outlook = _duel(rules, other)
    payoffs, lifts = outlook.payoffs(roller, count), outlook.lifts(1 - roller, count)
    lies = styles.forced_lies(other if roller else "ordinary", rules, 2, count)
    lying = sum(chance * payoffs.of(claim, 1, lifts[claim]) for claim, chance in lies.items())
    worths = [*(payoffs.of(claim, 0, lifts[claim]) for claim in range(count)), lying]
    average = sum(map(mul, styles.hands(rules, count), worths))
    return [worth - average for worth in worths]


@lru_cache(maxsize=32)
def _duel(rules: Rules, other: Style) -> Outlook:
    def ending(losers: tuple[int, ...], owed: int) -> float:
        return min(owed / rules.penalty, _MOST_LOSSES) * (-1 if 0 in losers else 1)

    return Outlook(rules, [styles.forecast("ordinary", rules, 2), styles.forecast(other, rules, 2)], ending)
