"""The viewer's choices, compared by one figure: the chance that the viewer pays for this round.

The coach takes a person for an ordinary player, and a bot for what its level is. It remembers nothing.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from engine.bots import Level, hard, odds, scores, styles
from engine.bots.mix import CONCEDE, LIFT
from engine.bots.outlook import Forecast, Outlook
from engine.bots.prospects import Prospects
from engine.bots.styles import Style
from engine.bots.turns import depth
from engine.game.dice import TOP, Value, value_of
from engine.game.moves import Move
from engine.game.public import Player
from engine.game.rules import Rules
from engine.game.view import GameView

Levels = Mapping[str, Level]  # of the seats that bots play, by their names in the game's view

# Why the first of the options comes first.
Reason = Literal[
    "opening",  # no claim stands, so roll
    "forced",  # there is one legal move
    "toss_up",  # lifting and believing carry about the same risk
    "likely_lie",  # lift: the claim is more likely false than true
    "hard_to_beat",  # lift: the claim may well be true, but believing it risks more
    "nothing_to_lose",  # lift: giving up would cost as much as a wrong lift
    "cheaper",  # concede: a wrong lift costs more, and the claim is probably true
    "likely_true",  # roll: the claim is more likely true than false
    "easy_to_beat",  # roll: the claim may well be false, but a lift risks more
    "hand_on",  # pass: the next player gets the problem
    "look",  # peek: knowing the dice helps
    "second_chance",  # reroll: new dice, unseen, promise more than these
    "truth",  # claim what the dice show
    "undersell",  # claim less than the dice show, which is still true
    "must_bluff",  # no legal claim is true, so tell the lie that does best
    "cornered",  # likewise, but every lie is expected to be lifted
    "bluff",  # a true claim is possible, but a lie does better
    "unseen",  # claim without knowing the dice
    # With these, the advised move was not chosen for its risk:
    "top_stakes",  # the safer move would cost more if it went wrong, because of what 21 costs
    "top_prize",  # this move makes another player pay more, because of what 21 costs
    "prolong",  # a neighbour is nearly out, and the viewer is better off if the game goes on
    "finish",  # a neighbour is nearly out, and the viewer is better off if the game ends so
    "solved",  # all the others are `hard` bots, and the solution for this score prefers it
]

_SEATS_AHEAD = 6
_TOSS_UP = 0.07
_WORTH_MORE_RISK = 0.08  # of what a round is played for
_WORTH_A_PRIZE = 0.25  # the most risk to add for the higher stakes of 21
_CLAIM_THE_TOP = Move("claim", TOP)
_AS_GOOD = 0.005  # of a game
_WORTH_A_LIE = 0.03  # a claim other than the truth must save this much risk to be listed at all


class Option(Struct, frozen=True):
    move: Move
    risk: float  # the chance that the viewer pays for this round, to two places


class Advice(Struct, frozen=True, kw_only=True):
    options: tuple[Option, ...]  # the advised one first, and then by risk
    lie_chance: float | None  # that the standing claim is false; None unless the viewer may lift it
    reason: Reason
    people: bool  # some of the others are taken for ordinary players
    rough: bool  # the rules allow moves that the figures do not expect of the others

    def __repr__(self) -> str:
        return "Advice(hidden)"  # it gives the viewer's dice away


def advise(view: GameView, levels: Levels) -> Advice | None:
    """None unless it is the viewer's turn."""
    if not view.choices.moves:
        return None
    rules, players = view.rules, scores.in_order_of_play(view)
    forecasts, lies = _forecasts(view, players, levels), _lie_chances(view, levels)
    by_risk = _risks(view, _caution(rules, forecasts), lies)
    safest = min(by_risk, key=by_risk.__getitem__)
    lie_chance = lies[view.claim.value] if view.claim and lies else None
    among_hard = all(levels.get(player.name) == "hard" for player in players[1:])
    if solved := hard.worths(view, lie_chance) if among_hard else None:
        advised, why = _by_the_solution(by_risk, solved)
    else:
        advised, why = _by_the_score(view, _nearest(players), by_risk, forecasts, lies)
    reason = why if why and advised != safest else _reason(view, advised, by_risk, lie_chance)
    moves = sorted(by_risk, key=lambda move: (move != advised, by_risk[move]))
    return Advice(
        options=tuple(Option(move, by_risk[move]) for move in moves),
        lie_chance=lie_chance,
        reason=reason,
        people=any(player.name not in levels for player in players[1:]),
        rough=rules.pass_on or rules.reroll,
    )


def risks_among_people(view: GameView) -> dict[Move, float]:
    """The coach's figures among two or three ordinary players. They take a tenth of the time of advice."""
    seats = min(odds.still_in(view), 3)
    forecasts = (styles.forecast("ordinary", view.rules, seats),) * (seats - 1)
    return _risks(view, _caution(view.rules, forecasts), _lie_chances(view, {}))


def _style_of(level: Level | None, seats: int) -> Style:
    """What a shark has learned is its own secret, so it counts as the level that it starts from."""
    if level == "shark":
        return "hard" if seats == 2 else "normal"
    return level or "ordinary"


def _nearest(players: Sequence[Player]) -> Sequence[Player]:
    """A round hardly ever goes all the way round a large table, so the far side is left out."""
    return [*players[: _SEATS_AHEAD - 1], players[-1]] if len(players) > _SEATS_AHEAD else players


def _forecasts(view: GameView, players: Sequence[Player], levels: Levels) -> tuple[Forecast, ...]:
    """For the others, in the order of play. The answer of a `hard` bot to this turn is known exactly."""
    rules, seats = view.rules, len(players)
    others = [_style_of(levels.get(player.name), seats) for player in _nearest(players)[1:]]
    forecasts = [styles.forecast(style, rules, seats) for style in others]
    if others[0] == "hard":
        score = tuple(scores.reserve(rules, player) for player in players)
        strategy = hard.turn_strategy(rules, score, view.claim.value if view.claim else None)
        forecasts[0] = styles.answering_as(strategy, forecasts[0])
    return tuple(forecasts)


@lru_cache(maxsize=64)
def _caution(rules: Rules, forecasts: tuple[Forecast, ...]) -> Outlook:
    """The round for a viewer who only wants not to pay, which is the same at every score."""
    return Outlook(rules, (None, *forecasts), lambda losers, _owed: -(0 in losers))


def _lie_chances(view: GameView, levels: Levels) -> dict[Value, float]:
    """For the standing claim, and for the viewer's own roll if it has come back to them."""
    if view.rolled or view.claim is None:
        return {}
    rules, told, seats = view.rules, odds.last_claim(view), odds.still_in(view)
    style = _style_of(levels.get(told.by), seats)
    said = depth(rules, told.said)
    if style == "hard" and not told.passes:
        by_hand = styles.solved_odds(hard.turn_strategy(rules, hard.score(view), told.over), said)
    else:
        by_hand = styles.odds_by_hand(style, rules, seats, len(rules.claimable(told.over)), said)
    likelihood = styles.likelihood(rules, by_hand) if told.seen else None
    own = {value_of(view.dice): 0.0} if view.dice else {}
    return own | {view.claim.value: odds.lie_chance(view, likelihood)}


def _worths(view: GameView, outlook: Outlook, lies: Mapping[Value, float]) -> dict[Move, float]:
    return outlook.claims(view) if view.rolled else outlook.answers(view, lies)


def _risks(view: GameView, caution: Outlook, lies: Mapping[Value, float]) -> dict[Move, float]:
    """Leaves out claims that beat the truth by a hair: the figures are not exact enough to advise those."""
    risks = {move: round(abs(worth), 2) for move, worth in _worths(view, caution, lies).items()}
    truth = risks.get(Move("claim", value_of(view.dice))) if view.dice else None
    return {
        move: risk for move, risk in risks.items() if truth is None or not 0 < truth - risk < _WORTH_A_LIE
    }


def _reason(view: GameView, move: Move, risks: Mapping[Move, float], lie_chance: float | None) -> Reason:
    if len(risks) == 1 and view.claim:
        return "forced"
    if view.rolled:
        return "cornered" if risks[move] == 1 else _after_rolling(view, move)
    if lie_chance is None:
        return "opening"
    if move == LIFT and view.costs and view.costs.concede == view.costs.wrong_lift:
        return "nothing_to_lose"
    if move == CONCEDE:
        return "cheaper"
    # Near the ends of the scale, a few points are a large share of the risk, or of the hope.
    close = min(_TOSS_UP, risks[move] / 3, (1 - risks[move]) / 3)
    if sum(abs(risk - risks[move]) < close for risk in risks.values()) > 1:
        return "toss_up"
    if move == LIFT:
        return "likely_lie" if lie_chance > 0.5 else "hard_to_beat"
    if move.kind == "pass":
        return "hand_on"
    return "easy_to_beat" if lie_chance > 0.5 else "likely_true"


def _after_rolling(view: GameView, move: Move) -> Reason:
    if move.value is None:
        return "look" if move.kind == "peek" else "second_chance"
    if view.dice is None:
        return "unseen"
    held = value_of(view.dice)
    if view.rules.is_true(move.value, held):
        return "truth" if move.value == held else "undersell"
    return "bluff" if held in view.choices.claims else "must_bluff"


def _by_the_solution(risks: Mapping[Move, float], worths: Mapping[Move, float]) -> tuple[Move, Reason | None]:
    """The safest of the moves that are about the best."""
    best = max(worths[move] for move in risks)
    move = min((move for move in risks if best - worths[move] < _AS_GOOD), key=risks.__getitem__)
    return move, "cheaper" if move == CONCEDE else "solved"


def _by_the_score(
    view: GameView,
    players: Sequence[Player],
    risks: Mapping[Move, float],
    forecasts: Sequence[Forecast],
    lies: Mapping[Value, float],
) -> tuple[Move, Reason | None]:
    """The safest move, unless another is clearly worth more for a reason that can be named."""
    prospects, safest = Prospects(view.rules, players), min(risks, key=risks.__getitem__)
    why = _reason_from_the_score(view, players, prospects, risks, safest)
    if why is None:
        return safest, None
    worths = _worths(view, Outlook(view.rules, (None, *forecasts), prospects.net), lies)
    moves = (safest, _CLAIM_THE_TOP) if why == "top_prize" else risks
    best = max(moves, key=lambda move: (worths[move], -risks[move]))
    is_clear = why == "cheaper" or worths[best] - worths[safest] > _WORTH_MORE_RISK * prospects.at_stake
    return best if is_clear else safest, why


def _reason_from_the_score(
    view: GameView, players: Sequence[Player], prospects: Prospects, risks: Mapping[Move, float], safest: Move
) -> Reason | None:
    """Why another move than the safest might be worth more, if that can be said in a sentence."""
    rules = view.rules
    if CONCEDE in risks:
        return "cheaper"
    if len(players) > 2 and rules.ending == "first_out" and not rules.endless:
        for seat in (1, len(players) - 1):
            if scores.reserve(rules, players[seat]) <= rules.penalty:
                return "finish" if prospects.net((seat,), rules.penalty) > prospects.net((), 0) else "prolong"
    only_top = view.claim is not None and rules.claimable(view.claim.value) == (TOP,)
    if safest.value == TOP or (only_top and not view.rolled):
        return "top_stakes"
    return "top_prize" if risks.get(_CLAIM_THE_TOP, 2) - risks[safest] < _WORTH_A_PRIZE else None
