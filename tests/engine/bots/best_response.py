"""The most that anyone can win against a bot in a two-player game.

This shares nothing with the solver and knows nothing of its tables. The real engine supplies the legal moves,
the views and the payments, and the real bot is asked for the odds of its moves. The rival may make any legal
move, and knows the bot's odds but not its dice.

One thing is assumed, and tested beside the result: of a round's past, the bot heeds only the last roll and
the claims on either side of it.
"""

from collections import Counter
from functools import cache
from itertools import product

from msgspec.structs import replace

from engine.bots.levels import chances
from engine.game import play
from engine.game.moves import Move
from engine.game.view import view

BOT, RIVAL = "bot", "rival"
THROWS = Counter((max(pair), min(pair)) for pair in product(range(1, 7), repeat=2))
ANY_DICE = (6, 5)
ROLL, ROLL_BLIND, PEEK, LIFT, CONCEDE = map(Move, ("roll", "roll_blind", "peek", "lift", "concede"))


def after(game, *moves, dice=ANY_DICE):
    for move in moves:
        game, _ = play.apply(game, game.turn, move, lambda: dice)
    return game


class BestResponse:
    def __init__(self, level, rules):
        self.level, self.rules = level, rules
        self.ways_to_roll = [(ROLL,), (ROLL_BLIND, PEEK), (ROLL_BLIND,)] if rules.blind else [(ROLL,)]
        for name in ("position", "seen_by_bot", "is_true", "truths", "round_ended", "rolling", "believing"):
            setattr(self, name, cache(getattr(self, name)))

    def wins(self):
        """The rival's chance to win, with the first opener drawn at random."""
        players = self.position(BOT, None).players
        return (self.rolling(players, BOT, None) + self.rolling(players, RIVAL, None)) / 2

    def position(self, roller, standing, moves=(), dice=ANY_DICE):
        """A game at the opening score, in which `roller` has met `standing` with `moves`."""
        other = BOT if roller == RIVAL else RIVAL
        game, _ = play.start(self.rules, [BOT, RIVAL], other if standing else roller, None)
        if standing:
            game = after(game, ROLL, Move("claim", standing))
        return after(game, *moves, dice=dice)

    def seen_by_bot(self, *position):
        return view(self.position(*position), BOT)

    def bot_moves(self, players, *position):
        return chances(self.level, replace(self.seen_by_bot(*position), players=players))

    def is_true(self, claim, dice):
        return after(self.position(BOT, None), ROLL, claim, LIFT, dice=dice).outcome.call.truthful

    def truths(self, claim):
        return [self.is_true(claim, dice) for dice in THROWS]

    def round_ended(self, players, claimant, claim, call, true):
        dice = next(dice for dice in THROWS if self.is_true(claim, dice) == true)
        game = after(replace(self.position(claimant, None, (ROLL, claim), dice), players=players), call)
        if game.turn is None:
            return float(game.winners == (RIVAL,))
        return self.rolling(game.players, game.turn, None)

    def lifted(self, players, claimant, claim, dice):
        return self.round_ended(players, claimant, claim, LIFT, self.is_true(claim, dice))

    def believing(self, players, claimant, claim, move):
        if move == CONCEDE:
            return self.round_ended(players, claimant, claim, CONCEDE, True)
        assert move == ROLL
        return self.rolling(players, BOT if claimant == RIVAL else RIVAL, claim.value)

    def rolling(self, players, roller, standing):
        """The rival's chance to win once `roller` has chosen to roll against `standing`."""
        if roller == BOT:
            assert standing or self.bot_moves(players, BOT, None) == {ROLL: 1}
            return self.bot_rolls(players, standing)
        return max(self.rival_rolls(players, standing, moves) for moves in self.ways_to_roll)

    def bot_rolls(self, players, standing):
        behind = {}
        for dice, throws in THROWS.items():
            for claim, chance in self.bot_moves(players, BOT, standing, (ROLL,), dice).items():
                behind.setdefault(claim, {})[dice] = chance * throws / 36
        total = 0
        for claim, cups in behind.items():
            legal = play.choices(self.position(BOT, standing, (ROLL, claim)), RIVAL).moves
            answers = [sum(chance * self.lifted(players, BOT, claim, dice) for dice, chance in cups.items())]
            for move in (ROLL, CONCEDE):
                if move.kind in legal:
                    answers.append(sum(cups.values()) * self.believing(players, BOT, claim, move))
            total += max(answers)
        return total

    def rival_rolls(self, players, standing, moves):
        by_claim = []
        for value in play.choices(self.position(RIVAL, standing, moves), RIVAL).claims:
            claim = Move("claim", value)
            answers = dict(self.bot_moves(players, RIVAL, standing, (*moves, claim)))
            lifts = answers.pop(LIFT, 0)
            believed = sum(
                chance * self.believing(players, RIVAL, claim, move) for move, chance in answers.items()
            )
            worth = {
                true: (believed + lifts * self.round_ended(players, RIVAL, claim, LIFT, true)) / 36
                for true in set(self.truths(claim))
            }
            by_claim.append(
                [
                    worth[true] * throws
                    for true, throws in zip(self.truths(claim), THROWS.values(), strict=True)
                ]
            )
        if moves[-1] == ROLL_BLIND:
            return max(map(sum, by_claim))
        return sum(map(max, zip(*by_claim, strict=True)))
