"""`shark` plays the best reply to its forecasts of the others, and as `hard` does wherever it is unsure."""

from collections.abc import Sequence
from itertools import accumulate
from math import exp, sqrt

from engine.bots import hard, odds, scores
from engine.bots.equilibrium import Payoffs
from engine.bots.memory import Memory
from engine.bots.mix import LIFT, REROLL, Mix, believing
from engine.bots.opponent import Forecast
from engine.bots.turns import depth, turn_against
from engine.game import stakes
from engine.game.dice import TOP, Value, value_of
from engine.game.moves import Move
from engine.game.public import Player
from engine.game.rules import Rules
from engine.game.view import GameView

_TURNS_AHEAD = 5
_WORTH_DEVIATING = 0.02  # of what a round is played for: for less, it keeps to `hard`, which cannot be read
_LEAD = 1.2  # how fast a lead in lives turns into a chance to win; about right for the solved duels


class Shark:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def claim(self, view: GameView) -> Mix:
        safe, outlook = hard.claim(view), _Outlook(view, self._memory)
        answerer = outlook.forecasts[1]
        if view.dice is None or not (answerer and answerer.sure):
            return safe
        rules, held = view.rules, value_of(view.dice)
        turn = turn_against(rules, view.claim.value if view.claim else None)
        payoffs, lifts = outlook.payoffs(0, len(turn.claims)), answerer.lifts[len(turn.claims)]
        # Of equally good claims the first is made, so the one nearest to the truth comes first.
        claims = sorted(enumerate(turn.claims), key=lambda each: abs(each[0] - depth(rules, held)))
        worths = {
            Move("claim", value): payoffs.of(claim, not rules.is_true(value, held), lifts[claim])
            for claim, value in claims
        }
        if REROLL.kind in view.choices.moves:
            # Its forecasts are for claims made after a look, and a guess may be doubted more.
            worths[REROLL] = max(
                min(payoffs.of(claim, lie, lift) for lift in (lifts[claim], max(lifts[claim], lie)))
                for claim, lie in enumerate(turn.unseen_lies)
            )
        return outlook.best(worths, safe)

    def answer(self, view: GameView, value: Value) -> Mix:
        safe, outlook, told = hard.answer(view, value), _Outlook(view, self._memory), odds.story(view)
        claimant, following = outlook.forecasts[-1], outlook.forecasts[1]
        if view.dice or told.passes or not (claimant and claimant.sure):
            return safe
        claim, count = depth(view.rules, value), len(view.rules.claimable(told.over))
        lie = claimant.lies[count][claim] if told.seen else odds.lie_chance(view, None)
        payoffs = outlook.payoffs(-1, claim + 1)
        worths = {LIFT: payoffs.of(claim, lie, 1), believing(view): payoffs.believed[claim]}
        if value in view.choices.passes:
            if len(outlook.forecasts) == 2 and told.seen:  # the cup goes back to one who knows
                worths[Move("pass", value)] = outlook.payoffs(0, claim + 1).of(claim, lie, lie)
            elif following:
                lift = max(following.lifts[count][claim], lie)
                worths[Move("pass", value)] = outlook.payoffs(0, claim + 1).of(claim, lie, lift)
            else:
                return safe
        return outlook.best(worths, safe)


class _Outlook:
    """What the rest of the round is worth to the viewer. Seats count on from the viewer's, lap after lap."""

    def __init__(self, view: GameView, memory: Memory) -> None:
        assert view.turn
        self._rules = view.rules
        self._players = scores.in_order_of_play(view.rules, view.players, view.turn)
        self.forecasts = [memory.forecast(player.name) for player in self._players]

    def best(self, worths: dict[Move, float], safe: Mix) -> Mix:
        move = max(worths, key=worths.__getitem__)
        gain = worths[move] - sum(chance * worths[each] for each, chance in safe.items())
        at_stake = abs(self._after(1, self._rules.penalty) - self._after(0, self._rules.penalty))
        return {move: 1.0} if gain > _WORTH_DEVIATING * at_stake else safe

    def payoffs(self, roller: int, count: int) -> Payoffs:
        """For the highest `count` claims, made by `roller`."""
        rules, after = self._rules, self._after
        ladder, answerer = rules.ladder[::-1], roller + 1
        caught, doubted = (
            [after(roller + true, stakes.price(rules, TOP, truthful=true))]
            + [after(roller + true, rules.penalty)] * (count - 1)
            for true in (False, True)
        )
        if roller < _TURNS_AHEAD and (self._is_viewer(answerer) or self._forecast(answerer)):
            later = self.payoffs(answerer, count)
            believed = [self._turn(answerer, later, standing) for standing in ladder[:count]]
        else:
            lost, won = after(answerer, rules.penalty), after(answerer + 1, rules.penalty)
            beaten = [0, *accumulate(turn_against(rules, None).chances)]
            believed = [lost + (won - lost) * chance for chance in beaten[:count]]
        if rules.on_top == "concede":
            believed[0] = after(answerer, rules.penalty)
        return Payoffs(caught, doubted, believed)

    def _turn(self, roller: int, payoffs: Payoffs, standing: Value) -> float:
        turn = turn_against(self._rules, standing)
        count, answerer = len(turn.claims), self._forecast(roller + 1)
        if standing == TOP and self._rules.on_top == "match":
            return payoffs.of(0, turn.unseen_lies[0], 1)
        lifts = answerer.lifts[count] if answerer else turn.unseen_lies
        endings = list(zip(lifts, payoffs.caught, payoffs.doubted, payoffs.believed, strict=False))
        if self._is_viewer(roller):
            lying = max(believed + lift * (caught - believed) for lift, caught, _, believed in endings)
            truths = [believed + lift * (doubted - believed) for lift, _, doubted, believed in endings]
            if self._rules.truth == "at_least":
                truths = list(accumulate(truths[::-1], max))[::-1]
            hands = zip(turn.chances, [*truths, lying], strict=False)
            return sum(chance * max(truth, lying) for chance, truth in hands)
        forecast, replies, total = self._forecast(roller), self._is_viewer(roller + 1), 0.0
        assert forecast
        for chance, lie, ending in zip(forecast.claims[count], forecast.lies[count], endings, strict=True):
            lift, caught, doubted, believed = ending
            swing = doubted + lie * (caught - doubted) - believed
            total += chance * (believed + (max(swing, 0) if replies else lift * swing))
        return total

    def _is_viewer(self, seat: int) -> bool:
        return seat % len(self._players) == 0

    def _forecast(self, seat: int) -> Forecast | None:
        return self.forecasts[seat % len(self._players)]

    def _after(self, loser: int, owed: int) -> float:
        players = list(self._players)
        loser %= len(players)
        if self._rules.endless:
            return min(owed, players[loser].lives) * (1 / (len(players) - 1) if loser else -1)
        players[loser] = stakes.charged(self._rules, players[loser], owed)
        return _prospects(self._rules, players)


def _prospects(rules: Rules, players: Sequence[Player]) -> float:
    """Roughly, the first player's chance to win less their chance to lose."""
    left = [scores.reserve(rules, player) for player in players]
    if rules.ending == "last_standing":
        return left[0] / sum(left)
    if not min(left):
        return (left[0] == max(left)) / left.count(max(left)) - (not left[0])
    slope = _LEAD / sqrt(sum(left) / len(left))
    leads = [exp(slope * (each - left[0])) for each in left]
    return 1 / sum(leads) - 1 / sum(1 / lead for lead in leads)
