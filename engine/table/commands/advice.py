"""What a player asks in order to play better. Only they get the answer."""

from engine.advice.coach import Advice, advise
from engine.advice.review import Review, review
from engine.game.view import view
from engine.refusal import Code, Refused
from engine.table.changes import game, sharing
from engine.table.commands.base import NO_LESSON, RUNNING, SEATED, Command, need, table_need
from engine.table.events import Noted
from engine.table.seating import Viewer
from engine.table.state import TableState

__all__ = ["AskCoach", "AskReview"]


class AskCoach(Command[Advice], frozen=True, tag="coach"):
    """Other people in the game are told that it was asked, once a turn."""

    spends, only_asks = None, True
    needs = (
        table_need(
            lambda table, _: table.settings.coach,
            Refused(Code.NOT_ALLOWED, "This table does not allow the coach."),
        ),
        SEATED,
        RUNNING,
        need(
            lambda table, viewer: sharing.seat_in_hand(table, viewer) is table.on_turn,
            Refused(Code.NOT_YOUR_TURN, "Ask the coach on your turn."),
        ),
        NO_LESSON,
    )

    def apply(self, table: TableState, viewer: Viewer) -> Advice:
        match, seats, asker = game.match_at(table), table.seating.seats, table.on_turn
        assert asker
        seen = view(match.game, asker.id)
        levels = table.seating.bots | {seat.id: game.STAND_IN for seat in seats if seat.stand_in}
        advice = advise(seen, levels)
        assert advice
        turn = seen.round, seen.claim, seen.turn
        if match.coached != turn and len(seats) - len(table.seating.bots) > 1:
            match.coached = turn
            table.tell(Noted(asker.id, "asked_coach"))
        return advice


class AskReview(Command[Review], frozen=True, tag="review"):
    only_asks = True
    needs = (
        table_need(
            lambda table, _: table.phase == "over",
            Refused(Code.NOT_ALLOWED, "The review comes when a game is over."),
        ),
        need(
            lambda table, viewer: table.match and viewer.seat and viewer.seat.id in table.match.notes.seated,
            Refused(Code.NOT_SEATED, "You did not play in this game."),
        ),
        table_need(
            lambda table, _: not table.shared,
            Refused(Code.NOT_ALLOWED, "A review is private, so there is none at a shared device."),
        ),
        NO_LESSON,
    )

    def apply(self, table: TableState, viewer: Viewer) -> Review:
        assert viewer.seat
        id_ = game.match_at(table).notes.id
        # The connection's own player, and not the seat's: a seat can be had on somebody's word.
        stored = table.around.players.notes(viewer.info.player, before=id_) if viewer.info.player else ()
        remembered = [notes for game_id, notes in viewer.played if game_id != id_]
        return review(game.played_by(table, viewer.seat), stored or remembered)
