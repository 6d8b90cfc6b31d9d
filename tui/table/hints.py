"""The keys that apply now, the most useful first."""

from engine.bots import LEVELS
from engine.game.dice import value_of
from engine.game.moves import MoveKind
from engine.game.view import GameView
from tui.draw.chrome import Hint
from tui.table.scene import Scene
from tui.text.coach import MOVE_NAMES
from tui.text.values import LEVEL_NAMES

_MOVE_KEYS: dict[MoveKind, str] = {
    "roll": "r",
    "peek": "r",
    "roll_blind": "b",
    "reroll": "b",
    "pass": "p",
    "lift": "l",
    "concede": "g",
}


def hints(scene: Scene) -> list[Hint]:
    _, view, game = scene.words, scene.view, scene.view.game
    playing = view.phase == "playing"
    offered = [
        ("s", _("play again") if game else _("start"), view.i_own and not playing and len(view.seats) > 1),
        ("i", _("call the stand-in"), view.turn_idle and bool(view.you) and not view.my_turn),
        (
            "j",
            _("take a seat"),
            not view.you and not any(s.waiting and s.name == view.me for s in view.spectators),
        ),
        ("k", _("give a seat away"), view.i_own and _seat_to_give(scene)),
        ("v", _("recap"), view.phase == "over"),
        ("u", _("take over"), view.owner_idle and bool(view.you) and not view.i_own and not playing),
        ("a", _("add a bot"), view.i_own and not playing and len(view.seats) < view.settings.seats),
        ("o", _("options"), not playing),
        ("c", _("coach"), view.my_turn and view.settings.coach and not scene.hidden),
        ("t", _("talk"), scene.arrival.address is not None),
        ("h", _("show") if scene.hidden else _("hide"), bool(view.you) and (playing or bool(view.code))),
        ("q", _("leave"), True),
        ("k", _("players"), not _seat_to_give(scene)),
        ("m", _("preferences"), True),
    ]
    first = _moves(scene, game) if game and view.my_turn else []
    if scene.new_bot:
        first = [Hint(str(number), _(LEVEL_NAMES[level])) for number, level in enumerate(LEVELS, 1)]
    rest = [Hint(key, label, essential=key in "si") for key, label, applies in offered if applies]
    return [*first, *rest, Hint("?", _("help"), essential=True)]


def _seat_to_give(scene: Scene) -> bool:
    view = scene.view
    return any(seat.guest and seat.away for seat in view.seats) and any(
        each.waiting for each in view.spectators
    )


def _moves(scene: Scene, game: GameView) -> list[Hint]:
    _ = scene.words
    labels = {kind: _(MOVE_NAMES[kind]) for kind in game.choices.moves if kind != "claim"}
    if game.claim and "roll" in labels:
        labels["roll"] = _("roll (believe)")  # the status line asks in that word, and b is the blind roll
    keyed = [Hint(_MOVE_KEYS[kind], label, True) for kind, label in labels.items()]
    if not scene.pickable:
        return keyed
    label = (
        f"{_(MOVE_NAMES['pass' if scene.passing else 'claim'])} {scene.picked or scene.typed.ljust(2, '_')}"
    )
    if not set(scene.typed) <= set("123456"):
        label = _("dice show 1 to 6")
    elif scene.picked and scene.picked not in scene.pickable:
        label = _("{value} is too low", value=scene.picked)
    elif game.dice and scene.picked and not game.rules.is_true(scene.picked, value_of(game.dice)):
        label = _("{claim} (a bluff)", claim=label)
    picking = [Hint("Enter", label, True), Hint("←→", _("or digits"), True)]
    return [*picking, Hint("Esc", _("cancel"), True)] if scene.passing else [*picking, *keyed]
