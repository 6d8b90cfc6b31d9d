"""The page's controls at a table. They are the key bar's hints, and so come from the one table of actions."""

from collections.abc import Sequence
from functools import lru_cache, partial

from msgspec.structs import replace

from engine.game.view import GameView
from engine.table.events import Chat
from tui import actions
from tui.art import palette
from tui.page.messages import Button, ChatLine, Controls
from tui.page.offers import Offers
from tui.screens.table import bars, hints
from tui.screens.table.scene import Scene
from tui.widgets.key_bar import KeyBar, KeyHint
from tui.widgets.ladder import Ladder

ROW = 4  # buttons that fit side by side on the narrowest phone

_THE_PAGES_OWN = {"", "talk", "react", "chat"}  # it has a field, the reactions themselves, and all the chat
_PLACES = ("roll", "lift", "roll_blind", "pass", "concede")  # of the moves that begin a turn


def table_controls(scene: Scene, offers: Offers) -> Controls:
    _, view = scene.look.words, scene.view
    bar = hints.key_bar(replace(scene, chatting=False), page=1)

    def button(hint: KeyHint, shown_for: object = "") -> Button:
        return offers.button(
            hint.action,
            hint.label,
            partial(KeyBar.Pressed, hint.action),
            shown_for=shown_for,
            key=hint.key,
            style="main" * hint.main,
        )

    first = [hint for hint in bar.first if hint.action not in _THE_PAGES_OWN]
    others = [hint for hint in (*bar.others, bar.last) if hint and hint.action not in _THE_PAGES_OWN]
    reactions = [hints.plain_hint(_, action) for action in actions.REACTIONS if action.offered(view)]
    values = _values(scene, offers)
    if view.my_turn:
        row = [hint for hint in first if hint.main or hint.action == "cancel"]
    else:
        row = first[: ROW if view.phase == "playing" or scene.new_bot else ROW - 1]
    above = [hint for hint in first if hint not in row]
    if view.phase == "over" and not scene.new_bot:
        above = [*above[: ROW - 1], KeyHint("q", _("lobby"), "leave")]
    elif view.phase == "playing" and not above and not (scene.alone or view.guided):
        above = reactions
    above = [] if values else above[:ROW]
    in_dock = {hint.action for hint in (*row, *above)}
    moves = [button(hint, view.step) for hint in row]
    return Controls(
        place="table",
        moves=tuple(_in_their_places(scene, view.game, moves) if view.game else moves),
        extras=tuple(button(hint, "" if hint in reactions else view.step) for hint in above),
        values=values,
        sheet=tuple(button(hint) for hint in (*reactions, *first, *others) if hint.action not in in_dock),
        back=offers.add("back", partial(KeyBar.Pressed, "leave")),
        depth=1,
        playing=view.phase == "playing",
    )


def _in_their_places(scene: Scene, game: GameView, moves: list[Button]) -> list[Button]:
    """A move that the rules know, but that cannot be made now, leaves its place empty."""
    by_name = {move.name: move for move in moves}
    if not by_name.keys() & {"roll", "lift"}:
        return moves
    placed = []
    for action in (actions.BY_NAME[name] for name in _PLACES):
        if action.name in by_name:
            placed.append(by_name.pop(action.name))
        elif action.in_rules(game.rules):
            placed.append(Button(action.name, scene.look.words(action.label)))
    return [*placed, *by_name.values()]


def _values(scene: Scene, offers: Offers) -> tuple[Button, ...]:
    """All of them, so that each is always in the same place."""
    ladder = bars.ladder(scene)
    return tuple(
        Button(
            value,
            value,
            offers.add(f"{value}|{scene.view.step}", partial(Ladder.Picked, value))
            if value in ladder.pickable
            else "",
            style=" ".join(["picked"] * (value == ladder.picked) + ["truth"] * (value == ladder.truth)),
            repeats=True,
        )
        for value in ladder.values
        if ladder.pickable
    )


def chat_lines(scene: Scene) -> Sequence[ChatLine]:
    return _chat_lines(scene.view.chat, tuple(scene.colours.items()), scene.look.theme)


@lru_cache(maxsize=64)
def _chat_lines(
    chat: tuple[Chat, ...], colours: tuple[tuple[str, int], ...], theme: str
) -> Sequence[ChatLine]:
    of_names = {name: palette.in_css(theme, palette.player_text(number)) for name, number in colours}
    return tuple(ChatLine(each.by, each.text, of_names.get(each.by, "")) for each in chat)
