"""Every transition of a game: frozen values in, frozen values and public events out.

These hold before and after each function here:

- Until the game is over, exactly one player is on turn, is not out, and has a legal move.
- `choices` is the only judge of legality, and never reads the dice.
- A refused move changes nothing and throws no dice.
- Within a round the claim never falls. A lift, a concession or a shown 21 ends it, and somebody pays.
- Dice enter an event only when the cup is lifted or a 21 is shown.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.game import stakes
from engine.game.dice import TOP, Roller, Value, value_of
from engine.game.events import (
    Claimed,
    Conceded,
    GameEvent,
    Lifted,
    Opened,
    Passed,
    Peeked,
    Rerolled,
    Rolled,
    RollOff,
    RoundEnd,
    Shown,
    Uncovered,
)
from engine.game.moves import Choices, Move, MoveKind
from engine.game.public import Claim, Outcome, Player
from engine.game.reasons import why_not
from engine.game.rules import Rules
from engine.game.state import Game, Roll, Stage
from engine.refusal import Code, Refused

MIN_PLAYERS = 2
MAX_PLAYERS = 12
ROUND_EVENTS_KEPT = 96  # equal claims let a round go on for ever
ROLL_OFF_TRIES = 12

Result = tuple[Game, tuple[GameEvent, ...]]


def too_few_players() -> Refused:
    return Refused(Code.TOO_FEW_PLAYERS, "A game needs two players. Invite a friend or add a bot.")


def start(rules: Rules, names: Sequence[str], first: str | None, roll: Roller) -> Result:
    """A new game, opened by `first` or else by the winner of a roll-off."""
    if len(names) < MIN_PLAYERS:
        raise too_few_players()
    events: list[GameEvent] = []
    tied = [first] if first is not None and first in names else list(names)
    for _ in range(ROLL_OFF_TRIES):
        if len(tied) == 1:
            break
        rolls = [RollOff(name, roll()) for name in tied]
        events += rolls
        best = max((each.dice for each in rolls), key=lambda dice: rules.rank(value_of(dice)))
        tied = [each.by for each in rolls if each.dice == best]
    players = tuple(Player(name, rules.lives) for name in names)
    return Game(rules=rules, players=players, turn=tied[0]), (*events, Opened(tied[0], 1))


def choices(game: Game, name: str | None) -> Choices:
    """What `name` may do now."""
    if name is None or name != game.turn:
        return Choices()
    rules, claim = game.rules, game.claim
    if game.stage != "start":
        extra: tuple[MoveKind, ...] = ()
        if game.stage == "blind":
            extra = ("peek",)
        elif game.stage == "seen" and rules.reroll:
            extra = ("reroll",)
        return Choices((*extra, "claim"), claims=rules.claimable(claim.value if claim else None))
    rolls: tuple[MoveKind, ...] = ("roll", "roll_blind") if rules.blind else ("roll",)
    if claim is None:
        return Choices(rolls)
    if claim.value == TOP:
        if rules.on_top == "concede":
            return Choices(("lift", "concede"))
        matched = rules.on_top == "match" and claim.over == TOP
        return Choices(("lift",) if matched else (*rolls, "lift"))
    passes = _passes(rules, claim, name) if rules.pass_on else ()
    return Choices((*rolls, "pass", "lift"), passes=passes) if passes else Choices((*rolls, "lift"))


def _passes(rules: Rules, claim: Claim, name: str) -> tuple[Value, ...]:
    unchanged = () if claim.origin == name else (claim.value,)
    values = (*unchanged, *rules.above(claim.value))
    return tuple(value for value in values if value != TOP or rules.on_top != "show")


def apply(game: Game, name: str, move: Move, roll: Roller) -> Result:
    """Makes `name`'s move, or refuses it."""
    legal = choices(game, name)
    values = {"claim": legal.claims, "pass": legal.passes}.get(move.kind, (None,))
    if move.kind not in legal.moves or move.value not in values:
        raise why_not(game, name, move, legal)
    match move.kind:
        case "roll":
            return _shake(game, Roll(roll(), name, seen=True), "seen", Rolled(name, blind=False))
        case "roll_blind":
            return _shake(game, Roll(roll(), name, seen=False), "blind", Rolled(name, blind=True))
        case "reroll":
            return _shake(game, Roll(roll(), name, seen=False), "unseen", Rerolled(name))
        case "peek":
            assert game.cup
            return _shake(game, replace(game.cup, seen=True), "seen", Peeked(name))
        case "claim" if move.value == TOP and game.rules.on_top == "show":
            assert game.cup
            game, events = _end_round(game, Shown(name, game.cup.dice, value_of(game.cup.dice) == TOP))
            return game, (Claimed(name, TOP), *events)
        case "claim" | "pass":
            assert move.value
            return _hand_on(game, (Claimed if move.kind == "claim" else Passed)(name, move.value))
        case "lift":
            assert game.cup and game.claim
            truthful = game.rules.is_true(game.claim.value, value_of(game.cup.dice))
            return _end_round(game, Lifted(name, game.cup.dice, truthful, game.claim.by, game.claim.value))
        case "concede":
            assert game.claim
            return _end_round(game, Conceded(name, game.claim.by))


def _noted(game: Game, event: GameEvent) -> Result:
    return replace(game, round_events=(*game.round_events, event)[-ROUND_EVENTS_KEPT:]), (event,)


def _shake(game: Game, cup: Roll, stage: Stage, event: GameEvent) -> Result:
    return _noted(replace(game, cup=cup, stage=stage), event)


def _hand_on(game: Game, event: Claimed | Passed) -> Result:
    old = game.claim
    claim = Claim(event.by, event.value, origin=event.by, over=old.value if old else None)
    if old and old.value == event.value:
        origin = old.origin if isinstance(event, Passed) else event.by
        claim = replace(claim, origin=origin, repeats=old.repeats + 1)
    return _noted(replace(game, claim=claim, stage="start", turn=_after(game, event.by)), event)


def _others(game: Game, name: str) -> list[str]:
    """The other players still in, in the order in which the cup reaches them."""
    players = game.players if game.direction == "clockwise" else game.players[::-1]
    seat = [player.name for player in players].index(name)
    return [player.name for player in players[seat + 1 :] + players[:seat] if not player.out]


def _after(game: Game, name: str) -> str:
    return _others(game, name)[0]


def _end_round(game: Game, end: RoundEnd) -> Result:
    """A shown 21 is settled as if the next player had lifted."""
    rules = game.rules
    lifter = _after(game, end.by) if isinstance(end, Shown) else end.by
    loser = end.claimant if isinstance(end, Uncovered) and not end.truthful else lifter
    payers = _others(game, end.by) if stakes.hits_everyone(rules, end) else [loser]
    paid = {name: stakes.pay(rules, game.player(name), end) for name in payers}
    losses = [loss for _, loss in paid.values()]
    game = replace(
        game,
        players=tuple(paid[each.name][0] if each.name in paid else each for each in game.players),
        turned=game.turned != rules.turns_direction(end),
        outcome=Outcome(end, losses[0], tuple(losses[1:])),
    )
    if stakes.is_decided(rules, game.players):
        return finish(game), (end, *losses)
    opener = {"after_loser": _after(game, loser), "loser": loser, "lifter": lifter}[rules.opener]
    game, opened = _next_round(game, _after(game, opener) if game.player(opener).out else opener)
    return game, (end, *losses, *opened)


def _cleared(game: Game, turn: str | None) -> Game:
    return replace(game, turn=turn, stage="start", cup=None, claim=None, round_events=())


def _next_round(game: Game, opener: str) -> Result:
    return replace(_cleared(game, opener), round=game.round + 1), (Opened(opener, game.round + 1),)


def finish(game: Game) -> Game:
    """Ends the game where it stands. Whatever is under the cup stays unseen."""
    losers = tuple(player.name for player in game.players if player.out)
    return replace(_cleared(game, None), winners=stakes.leaders(game.players), losers=losers)


def withdraw(game: Game, name: str) -> Result:
    """Takes a player out of a running game. A round that rests on them is void, and nobody pays."""
    assert game.turn
    involved = name == game.turn or (game.claim and name in (game.claim.by, game.claim.origin))
    opener = _after(game, name) if name == game.turn else game.turn
    game = replace(game, players=tuple(player for player in game.players if player.name != name))
    if sum(not player.out for player in game.players) < MIN_PLAYERS:
        return finish(game), ()
    return _next_round(game, opener) if involved else (game, ())


def deal_in(game: Game, name: str, place: int) -> Game:
    """Adds a player at `place` among the seats, with as little as the weakest one still in has."""
    weakest = min((player for player in game.players if not player.out), key=stakes.standing)
    players = game.players
    return replace(game, players=(*players[:place], replace(weakest, name=name), *players[place:]))


def hand_over(game: Game, old: str, new: str) -> Game:
    """Gives `old`'s seat to `new`, who can neither see nor peek at a roll made before."""

    def renamed(name: str) -> str:
        return new if name == old else name

    game = replace(game, players=tuple(replace(each, name=renamed(each.name)) for each in game.players))
    if game.claim:
        claim = replace(game.claim, by=renamed(game.claim.by), origin=renamed(game.claim.origin))
        game = replace(game, claim=claim)
    if game.cup and game.cup.by == old:
        game = replace(game, cup=replace(game.cup, by=None))
    if game.turn == old:
        game = replace(game, turn=new, stage="start" if game.stage == "start" else "unseen")
    return game
