"""What the key bar says."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from engine.bots import LEVELS
from engine.game.dice import value_of
from engine.game.view import GameView
from engine.table.views import TableView
from tui import actions
from tui.actions import Action, Situation
from tui.arrival import Arrival
from tui.screens.table.scene import Scene
from tui.terminal import Look
from tui.text.language import Words
from tui.text.values import LEVEL_NAMES
from tui.widgets.key_bar import KeyBarValue, KeyHint

KeyPage = int | Literal["reactions"]

_OWN_PLACE = {"more", "help", "claim", *(reaction.name for reaction in actions.REACTIONS)}
_MAIN = {"start", "uncover", "answer", "way_back", *(move.name for move in actions.MOVES)}


class _Reader(Struct, frozen=True, gc=False):
    """What the hints depend on besides the table."""

    look: Look
    wide: bool
    hidden: bool
    alone: bool
    passing: bool


def _reader(scene: Scene) -> _Reader:
    return _Reader(scene.look, scene.wide, scene.hidden, scene.alone, scene.picker.passing)


def is_offered(action: Action, view: TableView, arrival: Arrival) -> bool:
    """In `mia play` there is nobody to invite."""
    return action.offered(view) and (arrival.address is not None or action.name != "invite")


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
        reactions = [plain_hint(_, action) for action in actions.REACTIONS]
        return KeyBarValue(scene.look, (*reactions, KeyHint("Esc", _("close"), "cancel")))
    return _offers(_reader(scene), actions.situation(view), _picking(scene, game) if game else (), page)


@lru_cache(maxsize=512)
def _offers(reader: _Reader, now: Situation, picking: tuple[KeyHint, ...], page: int) -> KeyBarValue:
    _ = reader.look.words
    first, calls, others = list(picking), list[KeyHint](), list[KeyHint]()
    for action in actions.offered_in(now):
        name = action.name
        if name in _OWN_PLACE or not action.key or (reader.passing and action in actions.MOVES):
            continue
        if name == "invite" and reader.alone:
            continue
        prominent = action.prominent(now) or (reader.hidden and name == "hide")
        if prominent and not (reader.alone and name in ("talk", "react")):
            # The calls come and go with every claim, and should not push the other keys about.
            hints = calls if name in ("call_true", "call_lie") and reader.wide else first
        else:
            hints = others
        hints.append(KeyHint(action.key, _label(reader, now, action), name, name in _MAIN))
    more, last = (plain_hint(_, actions.BY_NAME[name]) for name in ("more", "help"))
    return KeyBarValue(reader.look, (*first, *calls), tuple(others), more, last, page)


def plain_hint(_: Words, action: Action) -> KeyHint:
    return KeyHint(action.key, _(action.label), action.name)


def label(scene: Scene, action: Action) -> str:
    return _label(_reader(scene), actions.situation(scene.view), action)


def _label(reader: _Reader, now: Situation, action: Action) -> str:
    """Some depend on the moment."""
    _ = reader.look.words
    match action.name:
        case "roll" if now.claim_stands:
            return _("roll (believe)") if reader.wide else _("believe")  # the status line asks in that word
        case "uncover" if now.covered_for:
            return _("I am {name}", name=now.covered_for)
        case "start" if now.phase == "over":
            return _("play again")
        case "hide" if reader.hidden:
            return _("show")
        case "people" if now.has_requests:
            return _("say no")
        case "deal_in":
            return _("deal in {name}", name=now.latecomer)
    return _(action.label)


def _picking(scene: Scene, game: GameView) -> tuple[KeyHint, ...]:
    _, picker = scene.look.words, scene.picker
    if not (pickable := picker.values(game)):
        return ()
    picked, move = picker.value(game), actions.BY_NAME["pass" if picker.passing else "claim"]
    text = f"{_(move.label)} {picked or picker.typed.ljust(2, '_')}"
    if picked and picked not in pickable:
        low = picked not in game.rules.above(pickable[-1])  # a lesson allows no higher one either
        text = _("{value} is too low", value=picked) if low else _("not {value}", value=picked)
    elif game.dice and picked and not game.rules.is_true(picked, value_of(game.dice)):
        text = _("{claim} (a bluff)", claim=text)
    hints = KeyHint("Enter", text, "claim", True), KeyHint("←→", _("or digits"), "")
    return (*hints, KeyHint("Esc", _("cancel"), "cancel")) if picker.passing else hints
