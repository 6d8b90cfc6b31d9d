"""What the header, the ladder and the status line say."""

from functools import lru_cache
from math import ceil
from operator import attrgetter

from msgspec.structs import replace

from engine.game.dice import value_of
from engine.game.rules import Rules
from engine.table.views import TableView
from tui import actions
from tui.screens.table import hints
from tui.screens.table.scene import Scene
from tui.terminal import Look
from tui.text import reading, status
from tui.text.rulebook import RULES
from tui.text.values import game_name
from tui.widgets.bars import HeaderValue, StatusValue
from tui.widgets.ladder import LadderValue

HURRY_SECONDS = 10  # before that, only the player on turn sees the clock tick

_STAND_IN_AT = attrgetter("stand_in_at")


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
        text = f"{hints.label(scene, action)}..."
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
