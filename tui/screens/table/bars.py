"""What the header, the ladder, the status line and the key bar say."""

from functools import lru_cache
from math import ceil
from operator import attrgetter
from typing import Literal

from msgspec.structs import replace

from engine.bots import LEVELS
from engine.game.dice import value_of
from engine.game.rules import Rules
from engine.game.view import GameView
from engine.table.views import TableView
from tui import actions
from tui.actions import Action
from tui.arrival import Arrival
from tui.screens.table.scene import Scene
from tui.terminal import Look
from tui.text import reading, status
from tui.text.language import Words
from tui.text.rulebook import RULES
from tui.text.values import LEVEL_NAMES, game_name
from tui.widgets.bars import HeaderValue, StatusValue
from tui.widgets.key_bar import KeyBarValue, KeyHint
from tui.widgets.ladder import LadderValue

HURRY_SECONDS = 10  # before that, only the player on turn sees the clock tick

KeyPage = int | Literal["reactions"]

_STAND_IN_AT = attrgetter("stand_in_at")
_OWN_PLACE = {"more", "help", "claim", *(reaction.name for reaction in actions.REACTIONS)}
_MAIN = {"start", "uncover", "answer", "way_back", *(move.name for move in actions.MOVES)}


def header(scene: Scene) -> HeaderValue:
    view, game = scene.view, scene.view.game
    playing = (
        (game.round, game.direction if game.rules.top_reverses else None) if game and game.turn else None
    )
    return _header(
        scene.look, view.rules, view.name, playing, len(view.spectators) if view.you else 0, _corner(scene)
    )


@lru_cache(maxsize=256)
def _header(
    look: Look,
    rules: Rules,
    table: str,
    playing: tuple[int, str | None] | None,
    watching: int,
    corner: tuple[str, ...],
) -> HeaderValue:
    _, (number, direction) = look.words, playing or (0, None)
    details = [_("round {round}", round=number)] if playing else []
    if watching:
        details.append(_.plural("{n} watching", "{n} watching", watching))
    if direction:
        details.append(_(RULES["direction"].values[direction][0]))
    return HeaderValue(look, game_name(_, rules), table, tuple(details), corner)


def _corner(scene: Scene) -> tuple[str, ...]:
    """People take pictures of a game, so a guest's code shows only before it."""
    _, view = scene.look.words, scene.view
    if not view.you:
        return (_("watching"),)
    if view.code and view.game is None:
        way_back = status.way_back(_, scene.arrival, view, view.code)
        return way_back, _("Your code: {code}", code=view.code), view.code
    just_begun = view.phase == "playing" and view.game is not None and view.game.round == 1
    return (_("Your code is in the help"), "") if view.code and just_begun else ()


def ladder(scene: Scene) -> LadderValue:
    game = scene.view.game
    if game is None or game.turn is None:
        return LadderValue(scene.look)
    claim, pickable = game.claim.value if game.claim else None, scene.picker.values(game)
    if not pickable:
        return LadderValue(scene.look, game.rules.ladder, claim)
    truth = value_of(game.dice) if game.dice else None
    return LadderValue(scene.look, game.rules.ladder, claim, pickable, scene.picker.value(game), truth)


def _seconds_left(view: TableView, now: float) -> float | None:
    return None if view.deadline is None else max(0.0, view.deadline - now)


def awaits_stand_in(view: TableView) -> bool:
    return any(map(_STAND_IN_AT, view.seats))


def _clock_ticks(view: TableView, left: float) -> bool:
    return view.my_turn or left <= HURRY_SECONDS or awaits_stand_in(view)


def countdown(view: TableView, now: float, *, sparing: bool) -> tuple[int | None, float | None]:
    """The seconds that the clock shows, and the wait until that changes.

    A `sparing` clock goes in steps of ten until its last ten seconds.
    """
    left = _seconds_left(view, now)
    if not left:
        return None if left is None else 0, None
    if not _clock_ticks(view, left):
        return None, left - HURRY_SECONDS
    step = HURRY_SECONDS if sparing and left > HURRY_SECONDS else 1
    return ceil(left), left % step or step


def status_line(scene: Scene, notice: str, held: str) -> StatusValue:
    _, view = scene.look.words, scene.view
    if action := actions.for_key(view, held):
        text = f"{_worded(scene, _hint(_, action.name)).label}..."
    elif scene.new_bot:
        text = _("How well should {name} play?", name=scene.new_bot)
    elif scene.frame.kind in ("lift", "verdict"):
        text = ""
    elif scene.shows_finale:
        text = _("Game over.")
    elif scene.chatting and view.my_turn and not scene.arrival.page:
        text = _("Your turn! Close the chat to play.")
    else:
        text = status.status(_, view)
    line = StatusValue(
        scene.look,
        text,
        view.my_turn or bool(view.covered_for),
        status.watching(_, view) or reading.call_offer(_, view),
        notice,
    )
    left = _seconds_left(view, scene.now)
    if left is None or not _clock_ticks(view, left):
        return line
    return replace(line, clock=_("{seconds} s", seconds=ceil(left)), hurry=left <= HURRY_SECONDS)


def is_offered(action: Action, view: TableView, arrival: Arrival) -> bool:
    """In `mia play` there is nobody to invite."""
    return action.offered(view) and (arrival.address is not None or action.name != "invite")


@lru_cache(maxsize=512)
def _hint(_: Words, name: str) -> KeyHint:
    action = actions.BY_NAME[name]
    return KeyHint(action.key, _(action.label), name, name in _MAIN)


def key_bar(scene: Scene, page: KeyPage) -> KeyBarValue:
    _, view, game = scene.look.words, scene.view, scene.view.game
    if scene.chatting:
        close = KeyHint("Esc", _("close the chat"), "cancel", main=view.my_turn)
        return KeyBarValue(scene.look, (KeyHint("Enter", _("send"), "send"), close))
    if scene.new_bot:
        levels = [
            KeyHint(str(n), _(LEVEL_NAMES[level]), f"digit('{n}')", True) for n, level in enumerate(LEVELS, 1)
        ]
        return KeyBarValue(scene.look, (*levels, KeyHint("Esc", _("close"), "cancel")))
    if page == "reactions":
        reactions = [_hint(_, action.name) for action in actions.REACTIONS]
        return KeyBarValue(scene.look, (*reactions, KeyHint("Esc", _("close"), "cancel")))
    first, others = _picking(scene, game) if game else [], list[KeyHint]()
    calls, alone, passing = list[KeyHint](), scene.alone, scene.picker.passing
    # The further pages are worked out only when one of them is wanted.
    only_prominent = not (page or scene.hidden)
    for action in actions.offered(view, only_prominent=only_prominent):
        name = action.name
        if name in _OWN_PLACE or not action.key or (passing and action in actions.MOVES):
            continue
        if name == "invite" and not is_offered(action, view, scene.arrival):
            continue
        prominent = only_prominent or action.prominent(view) or (scene.hidden and name == "hide")
        if prominent and not (alone and name in ("talk", "react")):
            # The calls come and go with every claim, and should not push the other keys about.
            hints = calls if name in ("call_true", "call_lie") and scene.wide else first
            hints.append(_worded(scene, _hint(_, name)))
        elif prominent or page:
            others.append(_worded(scene, _hint(_, name)))
    first += calls
    return KeyBarValue(scene.look, tuple(first), tuple(others), _hint(_, "more"), _hint(_, "help"), page)


def _worded(scene: Scene, hint: KeyHint) -> KeyHint:
    """Some labels depend on the moment."""
    _, view = scene.look.words, scene.view
    match hint.action:
        case "roll" if view.game and view.game.claim:
            # The status line asks in that word.
            short = not scene.wide
            return replace(hint, label=_("believe") if short else _("roll (believe)"))
        case "uncover" if view.covered_for:
            return replace(hint, label=_("I am {name}", name=view.covered_for))
        case "start" if view.game:
            return replace(hint, label=_("play again"))
        case "hide" if scene.hidden:
            return replace(hint, label=_("show"))
        case "people" if view.requests:
            return replace(hint, label=_("say no"))
        case "deal_in":
            return replace(hint, label=_("deal in {name}", name=latecomer(view)))
    return hint


def latecomer(view: TableView) -> str:
    """Who has waited longest for a seat."""
    return next((each.name for each in view.spectators if each.waiting and not each.dealt_in), "")


def _picking(scene: Scene, game: GameView) -> list[KeyHint]:
    _, picker = scene.look.words, scene.picker
    pickable, picked = picker.values(game), picker.value(game)
    if not pickable:
        return []
    label = f"{_hint(_, 'pass' if picker.passing else 'claim').label} {picked or picker.typed.ljust(2, '_')}"
    if picked and picked not in pickable:
        low = picked not in game.rules.above(pickable[-1])  # a lesson allows no higher one either
        label = _("{value} is too low", value=picked) if low else _("not {value}", value=picked)
    elif game.dice and picked and not game.rules.is_true(picked, value_of(game.dice)):
        label = _("{claim} (a bluff)", claim=label)
    hints = [KeyHint("Enter", label, "claim", True), KeyHint("←→", _("or digits"), "")]
    return hints + [KeyHint("Esc", _("cancel"), "cancel")] * picker.passing
