"""Everything that a player can do at a table. Bindings, the key bar, help and plain commands all read this.

Whether an action is allowed is the table's decision, which arrives in the view. An action that is not on
offer can still be asked for, and the table then says why not.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache

from msgspec import Struct

from engine.bots import LEVELS
from engine.game.moves import MoveKind
from engine.game.rules import Rules
from engine.table.commands import CallClaim, CallStandIn, Command, Start, TakeOver, TakeSeat, Uncover
from engine.table.views import Phase, TableView
from tui.text.language import N_


class Situation(Struct, frozen=True, cache_hash=True, gc=False):
    """All of a view that decides which actions are on offer, which come first, and how they are worded."""

    ops: frozenset[str]
    moves: tuple[MoveKind, ...]
    phase: Phase
    seated: bool
    shared: bool
    claim_stands: bool
    has_namesake: bool
    has_requests: bool
    has_missed: bool
    needs_link: bool
    covered_for: str | None
    latecomer: str  # who has waited longest for a seat


def situation(view: TableView) -> Situation:
    game, waiting = view.game, [each.name for each in view.spectators if each.waiting and not each.dealt_in]
    return Situation(
        ops=view.actions,
        moves=game.choices.moves if game else (),
        phase=view.phase,
        seated=view.you is not None,
        shared=view.shared,
        claim_stands=game is not None and game.claim is not None,
        has_namesake=view.namesake is not None,
        has_requests=bool(view.requests),
        has_missed=view.missed is not None,
        needs_link=view.needs_link,
        covered_for=view.covered_for,
        latecomer=waiting[0] if waiting else "",
    )


When = Callable[[Situation], bool]


def _always(_: object) -> bool:
    return True


def _never(_: object) -> bool:
    return False


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    key: str  # as it is printed on a keyboard; "" for what a dialog does on a screen
    label: str  # a word or two, for the key bar
    help: str
    command: str  # in plain mode, or "". A word in capitals is needed, and one in brackets optional
    _: KW_ONLY
    aliases: tuple[str, ...] = ()  # other words for the command
    when: When = _always  # it is on offer
    prominent: When = _never  # when offered, it is on the key bar's first page
    send: Callable[[TableView], Command[None]] | None = None  # if sending that is all there is to do
    in_rules: Callable[[Rules], bool] = _always

    def offered(self, view: TableView) -> bool:
        return self.when(situation(view))


def _move(kind: MoveKind) -> When:
    return lambda now: kind in now.moves


def _allowed(op: str) -> When:
    return lambda now: op in now.ops


def _between_games(now: Situation) -> bool:
    return now.phase != "playing"


def _waiting(now: Situation) -> bool:
    return now.phase == "waiting"


def _over(now: Situation) -> bool:
    return now.phase == "over"


def _others_play(now: Situation) -> bool:
    return now.phase == "playing" and not now.moves


# fmt: off
MOVES = (
    Action("roll", "r", N_("roll"), N_("Roll and look"), "roll", aliases=("r", "believe"),
           when=_move("roll"), prominent=_always),
    Action("claim", "Enter", N_("claim"), N_("Claim a value: type its two digits, or pick it"), "claim VALUE",
           when=_move("claim"), prominent=_always),
    Action("lift", "l", N_("lift"), N_("Lift the cup"), "lift", aliases=("l", "doubt"),
           when=_move("lift"), prominent=_always),
    Action("concede", "g", N_("give up"), N_("Give up to 21"), "concede", aliases=("g",),
           when=_move("concede"), prominent=_always, in_rules=lambda rules: rules.on_top == "concede"),
    Action("roll_blind", "b", N_("roll blind"), N_("Roll without looking"), "blind",
           aliases=("b", "roll_blind"),
           when=_move("roll_blind"), prominent=_always, in_rules=lambda rules: rules.blind),
    Action("peek", "r", N_("look"), N_("Look after a blind roll"), "peek", aliases=("look",),
           when=_move("peek"), prominent=_always, in_rules=lambda rules: rules.blind),
    Action("reroll", "b", N_("roll again"), N_("Roll again, unseen"), "reroll",
           when=_move("reroll"), prominent=_always, in_rules=lambda rules: rules.reroll),
    Action("pass", "p", N_("pass"), N_("Pass the cup on unseen"), "pass VALUE", aliases=("p",),
           when=_move("pass"), prominent=_always, in_rules=lambda rules: rules.pass_on),
)
REACTIONS = (
    Action("laugh", ")", N_("haha"), N_("React: laugh"), "laugh", when=_allowed("react")),
    Action("gasp", "!", N_("wow"), N_("React: gasp"), "gasp", when=_allowed("react")),
    Action("doubt", ",", N_("hmm"), N_("React: look doubtful"), "hmm", when=_allowed("react")),
    Action("applause", "*", N_("bravo"), N_("React: applaud"), "bravo", when=_allowed("react")),
)
# The most useful first, which is the order of the key bar and of the help.
ACTIONS = (
    *MOVES,
    Action("uncover", "Enter", N_("ready"), N_("At one device for everyone: begin my turn"), "ready",
           when=_allowed("uncover"), prominent=_always, send=lambda _: Uncover()),
    Action("answer", "f", N_("give the seat back"), N_("Let someone who asks back into their seat"),
           "allow [name]", when=_allowed("answer"), prominent=_always),
    Action("start", "s", N_("start"), N_("Start, or play again (owner)"), "start", aliases=("s",),
           when=_allowed("start"), prominent=_always, send=lambda _: Start()),
    Action("call_stand_in", "i", N_("call the stand-in"), N_("Call the stand-in for an idle player"),
           "standin", when=_allowed("call_stand_in"), prominent=_always, send=lambda _: CallStandIn()),
    Action("way_back", "j", N_("that is me"), N_("Get my own seat back, if I came under a numbered name"), "",
           when=_allowed("enter_code"), prominent=lambda now: not (now.seated and now.phase == "playing")),
    Action("newcomer", "j", N_("was that me?"), N_("Say whether somebody who came as me was me"), "",
           when=_allowed("confirm_newcomer"), prominent=_always),
    Action("sit", "j", N_("take a seat"), N_("Ask for a seat, when watching"), "sit",
           when=_allowed("take_seat"), prominent=lambda now: not now.has_namesake,
           send=lambda _: TakeSeat()),
    Action("call_true", "y", N_("it's true"), N_("While another player decides: call the claim true"), "true",
           when=_allowed("call"), prominent=_always, send=lambda view: CallClaim("true", view.step)),
    Action("call_lie", "n", N_("it's a lie"), N_("While another player decides: call the claim a lie"), "lie",
           when=_allowed("call"), prominent=_always, send=lambda view: CallClaim("lie", view.step)),
    Action("deal_in", "d", N_("deal in"), N_("Deal a latecomer in at the next round (owner)"), "deal NAME",
           aliases=("deal_in",), when=_allowed("deal_in"), prominent=_always),
    Action("show_bluff", "z", N_("show my bluff"), N_("After a game: show everyone my best bluff"),
           "bluff", when=_allowed("show_bluff"), prominent=_always),
    Action("add_bot", "a", N_("add a bot"), N_("Add a bot (owner)"), f"bot [{'|'.join(LEVELS)}]",
           aliases=("a", "add_bot"), when=_allowed("add_bot"), prominent=_waiting),
    Action("invite", "+", N_("invite"), N_("Show the invitation, with a QR code for phones"), "invite",
           when=lambda now: not now.shared, prominent=_waiting),
    Action("my_link", "=", N_("my link"), N_("My personal link, which works from any browser or key"), "",
           when=_allowed("new_code"), prominent=lambda now: now.needs_link and now.phase == "over"),
    Action("take_over", "u", N_("take over"), N_("Take over from an idle owner"), "takeover",
           when=_allowed("take_over"), prominent=_between_games, send=lambda _: TakeOver()),
    Action("review", "c", N_("review"), N_("After a game: my luck, mistakes and tells"), "review [number]",
           when=_allowed("review"), prominent=_always),
    Action("recap", "v", N_("recap"), N_("Recap of the last game"), "recap [number]", aliases=("v",),
           when=_allowed("recap"), prominent=_always),
    Action("story", "v", N_("story so far"), N_("During a game: the story so far"), "story",
           when=_allowed("story"), prominent=lambda now: now.has_missed),
    Action("standings", "w", N_("standings"), N_("The standings at this table"), "standings", aliases=("w",),
           prominent=_over),
    Action("options", "o", N_("options"), N_("Table options"), "options", aliases=("o",), prominent=_waiting),
    Action("talk", "t", N_("talk"), N_("Talk"), "say TEXT", aliases=("t",), prominent=_always),
    Action("react", "x", N_("react"), N_("Show the keys for reactions"), "",
           when=_allowed("react"), prominent=_others_play),
    *REACTIONS,
    Action("coach", "c", N_("coach"), N_("Ask the coach"), "coach", aliases=("c",),
           when=_allowed("coach")),
    Action("hide", "h", N_("hide"), N_("Hide or show my dice and my code"), "hide",
           when=lambda now: now.seated),
    Action("people", "k", N_("players"), N_("Who is here: seat order, removing, handing over a seat"),
           "status", aliases=("who",), prominent=lambda now: now.has_requests),
    Action("chat", "PgUp", N_("earlier chat"), N_("Read the latest chat"), "chat"),
    Action("preferences", "m", N_("preferences"), N_("My language, colours and alerts"), ""),
    Action("end", "e", N_("end the game"), N_("End the game early (owner)"), "end", when=_allowed("end"),
           prominent=lambda now: not now.seated),
    Action("leave", "q", N_("leave"), N_("Leave the table"), "leave"),
    Action("set", "", "", N_("Change an option (owner)"), "set OPTION=VALUE",
           when=_allowed("options")),
    Action("order", "", "", N_("Change the seat order (owner)"), "order NAMES", when=_allowed("reorder")),
    Action("kick", "", "", N_("Remove someone (owner)"), "kick NAME", when=_allowed("kick")),
    Action("hand_over", "", "", N_("Hand over the seat of a guest who is away (owner)"),
           "give GUEST NEWCOMER", when=_allowed("hand_over")),
    Action("more", "Tab", N_("more"), N_("Show the other keys that apply now"), "", prominent=_always),
    Action("help", "?", N_("help"), N_("The rules and the keys"), "help", aliases=("?",), prominent=_always),
)
# fmt: on
BY_NAME = {action.name: action for action in ACTIONS}


def offered(view: TableView) -> Sequence[Action]:
    return offered_in(situation(view))


@lru_cache(maxsize=256)
def offered_in(now: Situation) -> Sequence[Action]:
    return [action for action in ACTIONS if action.when(now)]


def for_key(view: TableView, key: str) -> Action | None:
    """What that key would do now."""
    return next((action for action in offered(view) if action.key == key), None) if key else None


def with_keys(rules: Rules) -> list[Action]:
    """For the help: the keys that can ever apply under `rules`."""
    return [action for action in ACTIONS if action.key and action.in_rules(rules)]
