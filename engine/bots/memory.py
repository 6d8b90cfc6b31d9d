"""What a table's sharks have seen of each player. It is given a spectator's view, which holds no dice."""

from collections.abc import Sequence

from engine.bots import hard, odds, scores
from engine.bots.opponent import Opponent
from engine.bots.outlook import Forecast
from engine.bots.turns import depth, turn_against
from engine.game.dice import TOP, value_of
from engine.game.events import Claimed, GameEvent, Lifted, Lost
from engine.game.view import GameView

PLAYERS_KEPT = 24


class Memory:
    def __init__(self) -> None:
        self._opponents: dict[str, Opponent] = {}  # the one seen last comes last

    def forecast(self, name: str) -> Forecast | None:
        return self._opponents[name].forecast if name in self._opponents else None

    def can_read(self, name: str) -> bool:
        return name in self._opponents and self._opponents[name].readable

    def plays_as_hard(self, name: str) -> bool:
        return name in self._opponents and self._opponents[name].plays_as_hard

    def forget(self, name: str) -> None:
        self._opponents.pop(name, None)

    def observe(self, before: GameView, events: Sequence[GameEvent]) -> None:
        """Takes a spectator's view before a move, and the move's events."""
        if not events:
            return
        move = events[0]
        if isinstance(move, Claimed):
            self._claimed(before, move)
        elif before.claim and not before.rolled:
            self._answered(before, move)
        loser = next((event.by for event in events if isinstance(event, Lost)), None)
        if loser and odds.still_in(before) == 2:
            for player in scores.in_order_of_play(before):
                self._opponent(player.name).duelled(won=player.name != loser)

    def _claimed(self, before: GameView, move: Claimed) -> None:
        rules, standing = before.rules, before.claim.value if before.claim else None
        if odds.has_looked(before.round_events[-1]):
            turn, said = turn_against(rules, standing), depth(rules, move.value)
            strategy = hard.turn_strategy(rules, hard.score(before), standing)
            opponent = self._opponent(move.by)
            opponent.claimed(len(turn.claims), said, strategy.chance_of(said, turn))
            opponent.reconsider(exact=rules.truth == "exact")

    def _answered(self, before: GameView, move: GameEvent) -> None:
        """Only the first answer to a claim made after a look tells of a habit, and only if it was free."""
        rules, told = before.rules, odds.last_claim(before)
        if not told.seen or told.passes or not isinstance(before.round_events[-1], Claimed):
            return
        turn, said = turn_against(rules, told.over), depth(rules, told.said)
        count, strategy = len(turn.claims), hard.turn_strategy(rules, hard.score(before), told.over)
        if isinstance(move, Lifted):
            hand = depth(rules, value_of(move.dice))
            as_hard = strategy.chance_of(said, turn), strategy.claims_with(hand).get(said, 0) / strategy.whole
            self._opponent(move.claimant).shown(count, said, hand, lied=not move.truthful, as_hard=as_hard)
        if rules.on_top != "match" or told.over != TOP:
            lifted, lift = isinstance(move, Lifted), strategy.lifts[0][said] / strategy.whole
            opponent = self._opponent(move.by)
            opponent.answered(count, said, lifted=lifted, as_hard=lift if lifted else 1 - lift)
            opponent.reconsider(exact=rules.truth == "exact")

    def _opponent(self, name: str) -> Opponent:
        opponent = self._opponents.pop(name) if name in self._opponents else Opponent()
        self._opponents[name] = opponent
        if len(self._opponents) > PLAYERS_KEPT:
            self.forget(next(iter(self._opponents)))
        return opponent
