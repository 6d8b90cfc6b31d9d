"""The log, the chat, and what I am told beside them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal

from msgspec.structs import replace

from engine.game.events import (
    Bluff,
    Claimed,
    Conceded,
    Lifted,
    Lost,
    Opened,
    Passed,
    Peeked,
    Rerolled,
    Rolled,
    Shown,
)
from engine.game.rules import Rules
from engine.table.events import Called, Chat, Happened, Remarked, TableEvent
from tui.art.palette import Colour, player_text
from tui.art.text import Paragraph, marked, naming
from tui.screens.table.scene import Colours, Scene, SizeClass
from tui.text import events, guide, reading, status, way_back
from tui.text.language import Words
from tui.widgets.talk import TalkValue

_COLOURS: dict[type, Colour] = {
    Claimed: Colour.TEXT,
    Passed: Colour.TEXT,
    Remarked: Colour.TEXT,
    Lifted: Colour.ACCENT,
    Shown: Colour.ACCENT,
    Conceded: Colour.ACCENT,
    Bluff: Colour.ACCENT,
    Lost: Colour.BAD,
}
_LINES: dict[SizeClass, int] = {"huge": 48, "large": 8, "standard": 8, "upright": 20, "small": 16, "tiny": 8}
_THROWS = (Rolled, Peeked, Rerolled)
_EVENTS_PER_LINE = 4  # a blind roll, a look, a second roll and the claim

_Telling = Literal["plain", "unseen", "rising"]


def talk(scene: Scene) -> TalkValue:
    _, view, count = scene.look.words, scene.view, _LINES[scene.size]
    colours, rules = scene.colours, view.game.rules if view.game else view.rules
    latest = view.log[-_EVENTS_PER_LINE * count - 2 * len(view.seats) :]
    log = _log(_, rules, latest, colours, count, scene.lifting)
    alone = scene.alone or view.guided
    chat = _chat(view.chat[-count:], colours) if (view.chat or not alone) and not scene.arrival.page else None
    return TalkValue(scene.look, log, chat, tuple(_tips(scene)), scene.chatting)


def _named(text: str, colour: int, name: str, colours: Colours) -> Paragraph:
    return naming(text, colour, player_text(colours[name]) if name in colours else Colour.STRONG)


@lru_cache(maxsize=64)
def _chat(messages: tuple[Chat, ...], colours: Colours) -> tuple[Paragraph, ...]:
    return tuple(
        _named(f"<{marked(each.by)}> {each.text}", Colour.TEXT, each.by, colours) for each in messages
    )


@lru_cache(maxsize=64)
def _log(
    _: Words, rules: Rules, log: tuple[TableEvent, ...], colours: Colours, count: int, rising: bool
) -> tuple[Paragraph, ...]:
    # A seat shows its player's call, so only those of watchers need a line.
    told: Sequence[TableEvent] = log
    if Called in map(type, log):
        told = [event for event in log if not (isinstance(event, Called) and event.by in colours)]
    lines = [_line(_, rules, event, colours, how) for event, how in islice(_told(told, rising=rising), count)]
    return tuple(reversed(lines))


@lru_cache(maxsize=2048)
def _line(_: Words, rules: Rules, event: TableEvent, colours: Colours, how: _Telling) -> Paragraph:
    name = marked(event.by)
    text = events.lifting(_, name) if how == "rising" else events.describe(_, rules, replace(event, by=name))
    if how == "unseen":
        text = _("{claim}, unseen", claim=text)
    return _named(text, _COLOURS.get(type(event), Colour.DIM), event.by, colours)


def _told(log: Sequence[TableEvent], *, rising: bool) -> Iterator[tuple[TableEvent, _Telling]]:
    """The latest first. A claim takes the place of its roll, so each turn is one line and little scrolls."""
    last, moved_on = None, False
    for index in range(len(log) - 1, -1, -1):
        event = log[index]
        # A line for each winner would push out the deciding lift, and the finale shows who has won.
        has_won = isinstance(event, Happened) and event.what == "won"
        if event == last or has_won or (moved_on and isinstance(event, _THROWS)):
            continue
        last, moved_on = event, moved_on or isinstance(event, (*_THROWS, Claimed, Opened))
        if rising and index == len(log) - 1:
            yield event, "rising"
        else:
            yield event, "unseen" if isinstance(event, Claimed) and _claimed_unseen(log, index) else "plain"


def _claimed_unseen(log: Sequence[TableEvent], index: int) -> bool:
    throw = next((log[at] for at in range(index - 1, -1, -1) if isinstance(log[at], _THROWS)), None)
    return isinstance(throw, Rerolled) or (isinstance(throw, Rolled) and throw.blind)


def _tips(scene: Scene) -> list[Paragraph]:
    """Each follows from the view, so it goes when it is no longer true. The most pressing is shown."""
    _, view, game = scene.look.words, scene.view, scene.view.game
    if game and view.guided and not scene.announcement:
        return [] if scene.lifting else [Paragraph(guide.tip(_, game), Colour.GOOD, "bold")]
    if (
        game
        and not scene.costs_on_strip
        and (scene.size != "huge" or game.dice)
        and (costs := reading.costs(_, game))
    ):
        return [Paragraph(" ".join(costs), Colour.ACCENT, "bold")]
    if view.unsaved:
        return [Paragraph(status.unsaved(_), Colour.BAD, "bold")]
    if text := (
        scene.announcement
        or (view.requests and status.seat_request(_, view.requests[0]))
        or ("confirm_newcomer" in view.actions and way_back.newcomer_question(_))
        or status.namesake(_, view)
        or status.save_my_link(_, view)
        or status.missed(_, view)
    ):
        return [Paragraph(text, Colour.ACCENT, "bold")]
    text = "" if game is None or scene.lifting else _advice(scene)
    # Before a game the felt has the rules, unless it is too small.
    if scene.newcomer and not text and (game or scene.cramped) and not view.finale:
        text = (
            _("New here? The rules are in the menu, under help.")
            if scene.look.touch
            else _("New here? Press ? for the rules.")
        )
    return [Paragraph(text, Colour.GOOD)] if text else []


def _advice(scene: Scene) -> str:
    _, view, game = scene.look.words, scene.view, scene.view.game
    assert game
    if scene.shows_finale:
        return ""
    if scene.cramped and (outcome := scene.revealed):
        return events.surprise(_, game.rules, outcome.call)
    return "" if view.you else reading.my_call(_, view)
