"""What a lost round costs, and who is ahead."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.game.dice import TOP, Value
from engine.game.events import Conceded, Lifted, Lost
from engine.game.public import Player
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


def pay(rules: Rules, player: Player, call: Lifted | Conceded) -> tuple[Player, Lost]:
    owed = price(rules, call.value, truthful=call.truthful) if isinstance(call, Lifted) else rules.penalty
    after = charged(rules, player, owed)
    return after, Lost(player.name, min(owed, player.lives), after.glasses > player.glasses, after.out)


def is_decided(rules: Rules, players: Sequence[Player]) -> bool:
    still_in = sum(not player.out for player in players)
    return still_in < len(players) if rules.ending == "first_out" else still_in == 1


def standing(player: Player) -> tuple[int, int]:
    """Sorts from worst to best."""
    return -player.glasses, player.lives


def leaders(players: Sequence[Player]) -> tuple[str, ...]:
    best = max(map(standing, players))
    return tuple(player.name for player in players if standing(player) == best)
