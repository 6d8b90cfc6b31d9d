"""Puts into words why a move is not among the legal ones. It decides nothing, and never reads the dice."""

from engine.game.dice import LADDERS, TOP
from engine.game.moves import Choices, Move
from engine.game.state import Game
from engine.refusal import Code, Refused


def why_not(game: Game, name: str, move: Move, legal: Choices) -> Refused:
    if game.turn is None:
        return no_game()
    if game.turn != name:
        return Refused(Code.NOT_YOUR_TURN, "It is {name}'s turn.", name=game.turn)
    if move == Move("pass", TOP) and "pass" in legal.moves:
        return Refused(Code.ILLEGAL_MOVE, "21 cannot be passed on.")
    if move.kind in legal.moves:
        return _wrong_value(move, legal)
    rules = game.rules
    in_force = {
        "roll_blind": rules.blind,
        "peek": rules.blind,
        "reroll": rules.reroll,
        "pass": rules.pass_on,
        "concede": rules.on_top == "concede",
    }
    if not in_force.get(move.kind, True):
        return Refused(Code.ILLEGAL_MOVE, "This table's rules do not have that move.")
    return _before_rolling(game, move, legal) if game.stage == "start" else _after_rolling(game, move)


def no_game() -> Refused:
    return Refused(Code.NOT_PLAYING, "No game is running.")


def _wrong_value(move: Move, legal: Choices) -> Refused:
    if move.kind not in ("claim", "pass"):
        return Refused(Code.BAD_VALUE, "That move takes no value.")
    if move.value not in LADDERS["standard"]:
        return Refused(Code.BAD_VALUE, "Name a value, such as 54.")
    lowest = (legal.claims or legal.passes)[0]
    return Refused(
        Code.ILLEGAL_MOVE, "{value} is too low: say {lowest} or more.", value=move.value, lowest=lowest
    )


def _before_rolling(game: Game, move: Move, legal: Choices) -> Refused:
    if legal.moves == ("lift",):
        return Refused(Code.ILLEGAL_MOVE, "21 was matched: you must lift the cup.")
    if "concede" in legal.moves:
        return Refused(Code.ILLEGAL_MOVE, "Nothing beats 21: lift the cup or give up.")
    if move.kind in ("claim", "peek", "reroll"):
        return Refused(Code.ILLEGAL_MOVE, "Roll first.")
    if game.claim is None:
        return Refused(Code.ILLEGAL_MOVE, "Nobody has claimed yet: roll first.")
    if game.claim.value == TOP:
        return Refused(Code.ILLEGAL_MOVE, "21 cannot be passed on.")
    if move.kind == "pass":
        return Refused(Code.ILLEGAL_MOVE, "Your own claim has come back: roll, or lift the cup.")
    return Refused(Code.ILLEGAL_MOVE, "You can give up only to 21.")


def _after_rolling(game: Game, move: Move) -> Refused:
    if game.stage == "unseen":
        return Refused(Code.ILLEGAL_MOVE, "You must claim without looking.")
    if game.stage == "blind" and move.kind == "reroll":
        return Refused(Code.ILLEGAL_MOVE, "Look at your dice before you roll again.")
    return Refused(Code.ILLEGAL_MOVE, "You have rolled: now claim.")
