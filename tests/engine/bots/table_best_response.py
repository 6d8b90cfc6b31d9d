"""The most that one player can net against a table of bots: python -m tests.engine.bots.table_best_response

A game is worth a player's share of the win, less 1 for the loser, so equals net 0. The rival knows the bots'
odds but not their dice, and may roll blind and claim anything. The first opener is drawn at random.

This shares no code with the solver or with the bot's equilibrium finder, and reads none of their values. The
real engine supplies the payments, the next opener and the winners. `odds` supplies the bots' play, one turn
at a time, and a test holds that the real bot makes just those moves in real games.
"""

import argparse
from functools import cache
from itertools import groupby, product

import numpy as np
from msgspec.structs import replace

from engine.bots import hard
from engine.game import play, stakes
from engine.game.dice import TOP, ways
from engine.game.moves import Move
from engine.game.public import Claim, Player
from engine.game.rules import PRESETS
from engine.game.state import Game, Roll

LIFT, CONCEDE = Move("lift"), Move("concede")


def odds_of_hard(rules, score, standing):
    """Claims by hand and claim, then lifts by claim for seen and for unseen dice, all from the top down."""
    seen, unseen = (hard.turn_strategy(rules, score, standing, seen=each) for each in (True, False))
    count = len(rules.claimable(standing))
    rows = [[0.0] * count for _ in seen.claims]
    for row, weights in zip(rows, seen.claims, strict=True):
        for claim, weight in weights.items():
            row[claim] = weight
    claims = np.array(rows + rows[-1:] * (len(rules.ladder) - len(rows)))
    return (
        claims / claims.sum(axis=1, keepdims=True),
        np.array(seen.lifts[0]) / seen.whole,
        np.array(unseen.lifts[0][:count]) / unseen.whole,
    )


class TableBestResponse:
    """Arrays of values run by score and by the rival's seat. Seat 0 is the roller's."""

    def __init__(self, rules, seats, odds=odds_of_hard):
        self.rules, self.seats, self.odds = rules, seats, odds
        self.names = [str(seat) for seat in range(seats)]
        self.values = rules.ladder[::-1]
        self.rolls = np.array([ways(value) / 36 for value in self.values])
        self.true = np.array([[rules.is_true(said, held) for said in self.values] for held in self.values])
        glasses = range(rules.glasses if rules.stakes == "sips" else 1)
        states = [Player("", lives, emptied) for emptied in glasses for lives in range(1, rules.lives + 1)]
        self.states = dict(enumerate(sorted(states, key=stakes.standing), 1))
        self.numbers = {(each.lives, each.glasses): number for number, each in self.states.items()}
        self.openings = {}
        self.called = cache(self.called)

    def nets(self):
        scores = sorted(product(self.states, repeat=self.seats), key=sum)
        for _, group in groupby(scores, key=sum):
            group = list(group)
            self.openings.update(zip(group, self.round(group), strict=True))
        return float(self.openings[scores[-1]].mean())

    def players(self, score):
        return [replace(self.states[each], name=name) for each, name in zip(score, self.names, strict=False)]

    def called(self, pair, value, true, call):
        """Plays out seat 1's answer with the others at their best: what the two then have, and who opens."""
        dice = (int(value[0]), int(value[1])) if true else (3, 1)
        players = self.players((*pair, *[len(self.states)] * (self.seats - 2)))
        cup, claim = Roll(dice, "0", True), Claim("0", value, "0")
        game = Game(rules=self.rules, players=tuple(players), turn="1", cup=cup, claim=claim)
        game, _ = play.apply(game, "1", call, None)
        return [
            0 if each.out else self.numbers[each.lives, each.glasses] for each in game.players[:2]
        ], game.turn

    def ended(self, score, *answer):
        pair, opener = self.called(score[:2], *answer)
        score = (*pair, *score[2:])
        if opener is None:
            winners = score.count(max(score))
            return [(each == max(score)) / winners - (each == 0) for each in score]
        shift = int(opener)
        values = self.openings[score[shift:] + score[:shift]]
        return [values[seat - shift] for seat in range(self.seats)]

    def round(self, scores):
        def endings(*answer):
            return np.array([self.ended(score, *answer) for score in scores])

        def by_claim(true):
            ordinary = endings("66", true, LIFT)
            return np.stack([endings(TOP, true, LIFT)] + [ordinary] * (len(self.values) - 1), axis=-1)

        def handed_on(values):
            return np.roll(values[next_turn], 1, axis=1)

        position = {score: index for index, score in enumerate(scores)}
        next_turn = [position[score[1:] + score[:1]] for score in scores]
        caught, doubted = by_claim(False), by_claim(True)
        believed = np.zeros_like(caught)
        if self.rules.on_top == "concede":
            believed[..., 0] = endings(TOP, True, CONCEDE)
        else:
            matched = self.rolls[0] * doubted[..., 0] + (1 - self.rolls[0]) * caught[..., 0]
            believed[..., 0] = handed_on(matched)
        for count, standing in enumerate([*self.values[1:], None], 1):
            values = self.turn(scores, standing, *(each[..., :count] for each in (caught, doubted, believed)))
            if standing:
                believed[..., count] = handed_on(values)
        return values

    def turn(self, scores, standing, caught, doubted, believed):
        odds = [self.odds(self.rules, score, standing) for score in scores]
        claims, lifts, unseen_lifts = map(np.array, zip(*odds, strict=True))
        true = self.true[:, : lifts.shape[1]]
        made = self.rolls[:, None] * claims
        truths, lies = (made * true).sum(axis=1)[:, None], (made * ~true).sum(axis=1)[:, None]
        if_lifted, if_believed = lies * caught + truths * doubted, (lies + truths) * believed

        values = (if_believed + lifts[:, None] * (if_lifted - if_believed)).sum(axis=-1)
        values[:, 1] = np.maximum(if_lifted, if_believed)[:, 1].sum(axis=-1)

        swing = np.where(true, doubted[:, :1], caught[:, :1]) - believed[:, :1]
        values[:, 0] = (believed[:, :1] + lifts[:, None] * swing).max(axis=-1) @ self.rolls
        if self.rules.blind:
            blind = believed[:, 0] + unseen_lifts * (self.rolls @ swing)
            values[:, 0] = np.maximum(values[:, 0], blind.max(axis=-1))
        return values


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("preset", choices=("mia", "maya"))
    parser.add_argument("seats", type=int, nargs="+")
    parser.add_argument("--lives", type=int, default=6)
    parser.add_argument("--glasses", type=int, default=3)
    args = parser.parse_args()
    rules = replace(PRESETS[args.preset], lives=args.lives, glasses=args.glasses, blind=True)
    for seats in args.seats:
        print(f"{args.preset}, {seats} seats: {TableBestResponse(rules, seats).nets():+.4f}", flush=True)


if __name__ == "__main__":
    main()
