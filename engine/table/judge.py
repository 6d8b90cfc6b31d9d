"""The only judge of which actions a viewer may take. Handles ask it, and views list its answers."""

from collections.abc import Callable
from typing import NamedTuple

from engine.game.events import Bluff
from engine.game.play import MIN_PLAYERS, too_few_players
from engine.game.reasons import no_game
from engine.refusal import Code, Refused
from engine.table.actions import Action
from engine.table.seating import Seat, Viewer
from engine.table.state import TableState

RETIRED_NAMES_KEPT = 64


class _Need(NamedTuple):
    is_met: Callable[[TableState, Viewer], object]
    refusal: Callable[[TableState], Refused]


def can_be_handed_over(seat: Seat) -> bool:
    return seat.away and seat.code_hash is not None


def not_handed_over() -> Refused:
    return Refused(Code.NOT_ALLOWED, "Only the seat of a guest who is away can be handed over.")


def founder_only(table: TableState) -> Refused:
    founder = table.group.founder
    if not table.group.kept or founder is None:
        return Refused(Code.NOT_ALLOWED, "This table is not kept.")
    return Refused(Code.NOT_OWNER, "Only the founder, {name}, can do that.", name=founder.name)


def bluff_to_show(table: TableState, viewer: Viewer) -> Bluff | None:
    you = viewer.seat.played_as if viewer.seat else None
    return table.match.bluff_to_show(you) if table.match and you and not table.running else None


def _is_out_of_play(table: TableState, viewer: Viewer) -> bool:
    """A player who watches from a second terminal is not."""
    seat = viewer.seat or table.seating.seat_of(table.group.member_of(viewer.info.id))
    return seat is None or (table.match is not None and table.match.game.player(seat.name).out)


def _players_at_start(table: TableState) -> int:
    return sum(not seat.away for seat in table.seating.seats) + len(table.seating.waiting)


def _table_full(table: TableState) -> Refused:
    return Refused(Code.TABLE_FULL, "All {seats} seats are taken.", seats=table.settings.seats)


_SEATED = _Need(lambda _, viewer: viewer.seat, lambda _: Refused(Code.NOT_SEATED, "You are only watching."))
_ONLY_WATCHING = _Need(
    lambda _, viewer: not viewer.seat and not viewer.waiting,
    lambda _: Refused(Code.NOT_ALLOWED, "You have a seat already, or are waiting for one."),
)
_OWNER = _Need(
    lambda table, viewer: viewer.seat and viewer.seat is table.seating.owner,
    lambda table: Refused(
        Code.NOT_OWNER,
        "Only the owner, {name}, can do that.",
        name=table.seating.owner.name if table.seating.owner else "-",
    ),
)
_FOUNDER = _Need(TableState.is_founder, founder_only)
_RUNNING = _Need(lambda table, _: table.running, lambda _: no_game())
_BETWEEN_GAMES = _Need(
    lambda table, _: not table.running, lambda _: Refused(Code.GAME_RUNNING, "Not while a game is running.")
)
_OVER = _Need(
    lambda table, _: table.phase == "over",
    lambda _: Refused(Code.NOT_ALLOWED, "The recap comes when a game is over."),
)
_ENOUGH_PLAYERS = _Need(lambda table, _: _players_at_start(table) >= MIN_PLAYERS, lambda _: too_few_players())
_FREE_SEAT = _Need(lambda table, _: table.seating.taken < table.settings.seats, _table_full)
_FREE_SEAT_IN_GAME = _Need(lambda table, _: table.has_room_in_game, _table_full)
_SOMEONE_WAITING = _Need(
    lambda table, _: any(each.waiting and not each.dealt_in for each in table.seating.viewers),
    lambda _: Refused(Code.NO_SUCH_PLAYER, "Nobody is waiting for a seat."),
)
_GUEST_AWAY = _Need(
    lambda table, _: any(map(can_be_handed_over, table.seating.seats)), lambda _: not_handed_over()
)
_FEW_CHANGES = _Need(
    lambda table, _: len(table.seating.retired_names) < RETIRED_NAMES_KEPT,
    lambda _: Refused(Code.LIMIT_REACHED, "Too many seats have changed hands. Start a new game."),
)
_OTHER_IDLE = _Need(
    lambda table, viewer: table.turn_idle and table.on_turn is not viewer.seat,
    lambda _: Refused(Code.NOT_ALLOWED, "The stand-in can be called after a minute without a move."),
)
_OWNER_QUIET = _Need(
    lambda table, viewer: viewer.seat is not table.seating.owner and table.owner_quiet,
    lambda _: Refused(Code.NOT_ALLOWED, "You can take over once the owner has been idle for a minute."),
)
_CLAIM_STANDS = _Need(
    lambda table, _: table.match and table.match.game.claim and table.match.game.stage == "start",
    lambda _: Refused(Code.NOT_ALLOWED, "There is no claim to call just now."),
)
_OUT_OF_PLAY = _Need(
    _is_out_of_play, lambda _: Refused(Code.NOT_ALLOWED, "Calls are for those who are out or watching.")
)
_BLUFF = _Need(
    bluff_to_show, lambda _: Refused(Code.NOT_ALLOWED, "You have no bluff from a finished game to show.")
)
_NAMESAKE = _Need(
    TableState.namesake_of, lambda _: Refused(Code.NOT_ALLOWED, "No absent player here has your name.")
)
_NOT_ASKED = _Need(
    lambda _, viewer: not viewer.asked, lambda _: Refused(Code.NOT_ALLOWED, "You have asked already.")
)
_NOT_IN_GAME = _Need(lambda table, viewer: not (viewer.seat and table.running), _BETWEEN_GAMES.refusal)
_ANSWERER = _Need(
    TableState.answerer_for, lambda _: Refused(Code.NOT_ALLOWED, "Nobody who knows you is here to ask yet.")
)
_ASKED = _Need(TableState.askers_for, lambda _: Refused(Code.NOT_ALLOWED, "Nobody is asking you for a seat."))

# The first need that is not met gives the refusal.
_NEEDS: dict[Action, tuple[_Need, ...]] = {
    "chat": (),
    "react": (),
    "standings": (),
    "recap": (_OVER,),
    "call": (_RUNNING, _CLAIM_STANDS, _OUT_OF_PLAY),
    "take_seat": (_ONLY_WATCHING,),
    "show_bluff": (_SEATED, _BLUFF),
    "call_stand_in": (_SEATED, _RUNNING, _OTHER_IDLE),
    "take_over": (_SEATED, _OWNER_QUIET),
    "start": (_OWNER, _BETWEEN_GAMES, _ENOUGH_PLAYERS),
    "end": (_OWNER, _RUNNING),
    "options": (_OWNER, _BETWEEN_GAMES),
    "add_bot": (_OWNER, _BETWEEN_GAMES, _FREE_SEAT),
    "reorder": (_OWNER, _BETWEEN_GAMES),
    "kick": (_OWNER,),
    "hand_over": (_OWNER, _GUEST_AWAY, _SOMEONE_WAITING, _FEW_CHANGES),
    "deal_in": (_OWNER, _RUNNING, _SOMEONE_WAITING, _FREE_SEAT_IN_GAME, _FEW_CHANGES),
    "enter_code": (_NAMESAKE,),
    "ask_owner": (_NAMESAKE, _NOT_ASKED, _NOT_IN_GAME, _ANSWERER),
    "answer": (_ASKED,),
    "pass_table": (_FOUNDER,),
    "remove_member": (_FOUNDER, _BETWEEN_GAMES),
    "reset_standings": (_FOUNDER, _BETWEEN_GAMES),
    "delete_table": (_FOUNDER, _BETWEEN_GAMES),
}


def _first_unmet(table: TableState, viewer: Viewer, needs: tuple[_Need, ...]) -> _Need | None:
    for need in needs:
        if not need.is_met(table, viewer):
            return need
    return None


def _check(table: TableState, viewer: Viewer, needs: tuple[_Need, ...]) -> None:
    if need := _first_unmet(table, viewer, needs):
        raise need.refusal(table)


def check(table: TableState, viewer: Viewer, action: Action) -> None:
    _check(table, viewer, _NEEDS[action])


def check_move(table: TableState, viewer: Viewer) -> None:
    """Which moves are legal is then for `play.choices` to say."""
    _check(table, viewer, (_SEATED, _RUNNING))


def offered(table: TableState, viewer: Viewer) -> frozenset[Action]:
    """All that is allowed, but for taking over from an owner who only waits for friends.

    That stays allowed after a minute, as the API promises.
    """
    actions = {action for action, needs in _NEEDS.items() if not _first_unmet(table, viewer, needs)}
    if "take_over" in actions and not table.is_due(table.owner_idle_at):
        actions.remove("take_over")
    return frozenset(actions)
