"""The one sentence that says where a table stands, and what I should do about it."""

from engine.game.dice import TOP, Dice, value_of
from engine.game.view import GameView
from engine.lobby.client import Client
from engine.table.inbox import Departed
from engine.table.views import SeatRequest, TableView
from tui.arrival import Arrival
from tui.text.events import result
from tui.text.language import N_, Words
from tui.text.values import amount, game_name, spoken

_DEPARTURES = {
    "left": N_("You have left {table}."),
    "kicked": N_("You were removed from {table}. Ask its owner, and try again in a few minutes."),
    "replaced": N_("You have connected from another terminal, which now has your seat at {table}."),
    "closed": N_("The table {table} was closed."),
    "expired": N_("The table {table} was closed, because nobody was playing."),
}


def status(_: Words, view: TableView) -> str:
    game = view.game
    if view.covered_for:
        return _("Pass the device to {name}.", name=view.covered_for)
    if game and game.turn:
        return _my_turn(_, game) if view.my_turn else _their_turn(_, view, game.turn)
    if game and view.phase == "over":
        return _("Game over.") + " " + result(_, game.winners)
    if len(view.seats) < 2:
        return _("Waiting for a second player.")
    if view.i_own:
        return _("Start when everyone is here.")
    return _("Waiting for {name} to start.", name=view.owner or "-")


def _my_turn(_: Words, game: GameView) -> str:
    if game.rolled:
        return _("Your turn: make your claim.")
    if game.claim is None:
        return _("Your turn: roll to open.")
    if game.choices.moves == ("lift",):
        return _("Your turn: you must lift.")
    if game.choices.moves == ("roll",):
        return _("Your turn: roll.")
    if "concede" in game.choices.moves:
        return _("Your turn: lift, or give up?")
    value = game_name(_, game.rules) if game.claim.value == TOP else game.claim.value
    return _("Your turn: believe {value}, or lift?", value=value)


def _their_turn(_: Words, view: TableView, name: str) -> str:
    if view.paused:
        return _("Paused until a player is back.")
    seat = next(seat for seat in view.seats if seat.name == name)
    if seat.away and not seat.stand_in:
        return _("Waiting for {name}, who is away.", name=name)
    return _("{name}'s turn.", name=name)


def watching(_: Words, view: TableView) -> str:
    if view.you:
        return ""
    if "end" in view.actions:
        return _("This is your group's table. You can end this game.")
    if any(each.dealt_in and each.name == view.me for each in view.spectators):
        return _("You join at the next round.")
    if any(each.waiting and each.name == view.me for each in view.spectators):
        free = len(view.seats) < view.settings.seats
        return (
            _("You are watching until the next game.")
            if free
            else _("You are watching until a seat is free.")
        )
    return _("You are watching.")


def missed(_: Words, view: TableView) -> str:
    """What went by while I was away or the stand-in played, and what it cost me."""
    gone, game = view.missed, view.game
    if gone is None or game is None:
        return ""
    if not gone.rounds:
        return _.plural(
            "The stand-in played a turn for you.", "The stand-in played {n} turns for you.", gone.moves
        )
    cost = amount(_, game.rules, gone.paid) if gone.paid else _("nothing")
    return _.plural(
        "You missed a round, which cost you {cost}.",
        "You missed {n} rounds, which cost you {cost}.",
        gone.rounds,
        cost=cost,
    )


def namesake(_: Words, view: TableView) -> str:
    """For someone who has come with an absent member's name, and is not busy playing under another."""
    if view.namesake is None or (view.you and view.phase == "playing"):
        return ""
    if view.namesake.asked:
        return _("You have asked to be let in as {name}.", name=view.namesake.name)
    return _("{name} belongs here, and is away. Is that you?", name=view.namesake.name)


def save_my_link(_: Words, view: TableView) -> str:
    """The browsers inside chat apps lose their cookies."""
    wanted = view.needs_link and view.phase == "over"
    return _("Browsers forget. Save your personal link to keep your place here.") if wanted else ""


def seat_request(_: Words, request: SeatRequest) -> str:
    return _("{asker} says they are {name}, and asks to be let back in.", asker=request.by, name=request.name)


def score(_: Words, view: TableView) -> str:
    best_first = sorted(view.seats, key=lambda seat: (-seat.wins, seat.losses))
    return _(
        "Wins: {scores}", scores=", ".join(f"{seat.name} {seat.wins}" for seat in best_first if seat.wins)
    )


def about_my_dice(_: Words, game: GameView, dice: Dice) -> str:
    value = value_of(dice)
    if game.choices.claims and not any(game.rules.is_true(claim, value) for claim in game.choices.claims):
        return _("{value}: you must bluff", value=value)
    return spoken(_, game.rules, value)


def departure(_: Words, departed: Departed) -> str:
    return _(_DEPARTURES[departed.reason], table=departed.table)


def unsaved(_: Words) -> str:
    return _("The server cannot save this game.")


def way_back(_: Words, arrival: Arrival, view: TableView, code: str) -> str:
    """A guest's command for returning to their seat."""
    command = arrival.address.command(f"{view.me}+{view.name}+{code}") if arrival.address else code
    return _("Your way back: {command}", command=command)


def seat_kept(_: Words, arrival: Arrival, client: Client, view: TableView | None) -> str:
    """The ssh line back to my last table, if that still holds my seat. A browser finds its own way."""
    if view is None or view.you is None or arrival.address is None or arrival.browser:
        return ""
    if not (client.handle or any(table.mine and table.name == view.name for table in client.listings())):
        return ""
    name = client.info.name
    # A key's seat belongs to its own name, which the table may have numbered.
    login = f"{view.me}+{view.name}+{view.code}" if view.code else f"{name}+{view.name}"
    told = _("Your seat is kept. To return: {command}", command=arrival.address.command(login))
    if view.code and view.kept:
        return told + "\n" + _("With an SSH key you would need no code. ssh-keygen makes one.")
    return told
