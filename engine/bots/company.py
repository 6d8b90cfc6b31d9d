"""Now and then a bot reacts or says a line. Only public events decide, so a remark gives no roll away."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal

from msgspec import Struct

from engine.game.dice import TOP
from engine.game.events import Claimed, Conceded, GameEvent, Lifted, Lost, Shown
from engine.game.view import GameView

Reaction = Literal["laugh", "gasp", "doubt", "applause"]
# Each screen words these in its own language, and the API sends them as they are.
Line = Literal[
    "worth_a_try",
    "miscounted",
    "thought_so",
    "nice_try",
    "told_you",
    "honest_face",
    "had_to_see",
    "sorry_to_doubt",
    "top_claim",
    "keep_it",
    "last_chance",
    "good_game",
    "thanks",
]


class Remark(Struct, frozen=True):
    """Has either a line or a reaction."""

    by: str
    line: Line | None = None
    reaction: Reaction | None = None


class _Occasion(Struct, frozen=True):
    chance: float
    speakers: Sequence[str]
    lines: tuple[Line, ...] = ()
    reactions: tuple[Reaction, ...] = ()


def remark(bots: Sequence[str], after: GameView, events: Sequence[GameEvent], rng: Random) -> Remark | None:
    """What one of `bots` makes of a move's events, given a spectator's view after the move."""
    for occasion in _occasions(after, events):
        speakers = [name for name in occasion.speakers if name in bots]
        if speakers and rng.random() < occasion.chance:
            by = rng.choice(speakers)
            lines = [Remark(by, line=line) for line in occasion.lines]
            return rng.choice(lines + [Remark(by, reaction=reaction) for reaction in occasion.reactions])
    return None


def _occasions(after: GameView, events: Sequence[GameEvent]) -> Iterator[_Occasion]:
    """The greatest first. The chances do not grow with the number of bots, so a full table is no noisier."""

    def everyone_but(*names: str) -> list[str]:
        return [player.name for player in after.players if player.name not in names]

    left = {player.name: player for player in after.players}
    for event in reversed(events):
        match event:
            case Lost(out=True):
                yield _Occasion(0.5, [event.by], ("good_game",))
                yield _Occasion(0.4, after.winners, ("thanks",))
                yield _Occasion(0.3, everyone_but(event.by), reactions=("applause",))
                return
            case Lost() if after.rules.stakes == "lives" and left[event.by].lives == 1:
                yield _Occasion(0.2, [event.by], ("last_chance",))
            case Lifted(truthful=True):
                yield _Occasion(0.5 * (event.value == TOP), everyone_but(event.claimant), reactions=("gasp",))
                yield _Occasion(0.1, [event.claimant], ("told_you", "honest_face"), ("laugh",))
                yield _Occasion(0.08, [event.by], ("had_to_see", "sorry_to_doubt"), ("gasp",))
            case Lifted():
                yield _Occasion(0.1, [event.claimant], ("worth_a_try", "miscounted"), ("applause",))
                yield _Occasion(0.08, [event.by], ("thought_so", "nice_try"), ("laugh",))
                yield _Occasion(0.05, everyone_but(event.by, event.claimant), reactions=("laugh", "applause"))
            case Shown(truthful=True):
                yield _Occasion(0.4, everyone_but(event.by), reactions=("gasp", "applause"))
                return
            case Shown():
                yield _Occasion(0.2, [event.by], ("worth_a_try",))
                return
            case Conceded():
                yield _Occasion(0.15, [event.by], ("keep_it",))
            case Claimed() if event.value == TOP:
                yield _Occasion(0.15, [event.by], ("top_claim",))
                yield _Occasion(0.25, everyone_but(event.by), reactions=("doubt", "gasp"))
