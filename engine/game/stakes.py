"""What a lost round costs, and who is ahead."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from engine.game.dice import TOP, Value
from engine.game.events import Conceded, Lost, RoundEnd, Shown
from engine.game.moves import MoveKind
from engine.game.public import Costs, Player
from engine.game.rules import Rules


def price(rules: Rules, lifted: Value, *, truthful: bool) -> int:
    """What the loser of a lift owes, before it is capped at what they have left."""
    if lifted != TOP or (rules.top_stakes == "doubter" and not truthful):
        return rules.penalty
    return rules.lives if rules.top_stakes == "all" else 2 * rules.penalty


def charged(rules: Rules, player: Player, owed: int) -> Player:
    """`player` after paying. Spare sips do not carry over, and the last glass stays empty."""
    if owed < player.lives:
        return replace(player, lives=player.lives - owed)
    if rules.stakes == "lives":
        return replace(player, lives=0, out=True)
    out = player.glasses + 1 == rules.glasses
    return replace(player, lives=0 if out else rules.lives, glasses=player.glasses + 1, out=out)


def _loss(rules: Rules, player: Player, owed: int) -> Lost:
    after = charged(rules, player, owed)
    return Lost(player.name, min(owed, player.lives), after.glasses > player.glasses, after.out)


def hits_everyone(rules: Rules, end: RoundEnd) -> bool:
    return isinstance(end, Shown) and end.truthful and rules.top_hits == "everyone"


def pay(rules: Rules, player: Player, end: RoundEnd) -> tuple[Player, Lost]:
    if isinstance(end, Conceded) or hits_everyone(rules, end):
        owed = rules.penalty
    else:
        owed = price(rules, end.value, truthful=end.truthful)
    return charged(rules, player, owed), _loss(rules, player, owed)


def costs_of_top(rules: Rules, player: Player, claimant: Player, moves: Collection[MoveKind]) -> Costs:
    for_a_lie = price(rules, TOP, truthful=False)
    return Costs(
        wrong_lift=_loss(rules, player, price(rules, TOP, truthful=True)),
        right_lift=_loss(rules, claimant, for_a_lie),
        concede=_loss(rules, player, rules.penalty) if "concede" in moves else None,
        caught=_loss(rules, player, for_a_lie) if "roll" in moves else None,
    )


def is_decided(rules: Rules, players: Sequence[Player]) -> bool:
    still_in = sum(not player.out for player in players)
    return still_in < len(players) if rules.ending == "first_out" else still_in == 1


def standing(player: Player) -> tuple[int, int]:
    """Sorts from worst to best."""
    return -player.glasses, player.lives


def leaders(players: Sequence[Player]) -> tuple[str, ...]:
    best = max(map(standing, players))
    return tuple(player.name for player in players if standing(player) == best)
