"""What front ends get to see of tables. The game in a view has been through the filter."""

from typing import Literal

from msgspec import Struct

from engine.bots import Level
from engine.game.events import Bluff
from engine.game.rules import Rules
from engine.game.story import RoundStory
from engine.game.view import Chain, GameView, RecapLine
from engine.table.events import Call, Called, Chat, TableEvent
from engine.table.score import Score
from engine.table.settings import TableSettings

Phase = Literal["waiting", "playing", "over"]


class SeatView(Struct, frozen=True, kw_only=True, cache_hash=True, gc=False):
    name: str
    lives: int
    glasses: int
    out: bool
    bot: Level | None
    guest: bool
    away: bool
    stand_in: bool
    left: bool = False  # away on purpose
    colour: int = 0  # 0 to 11, and no other seat's
    record: Score = Score()  # of all time at this table
    tonight: Score = Score()
    stand_in_at: float | None = None  # by the Clock, while they are away on their turn

    @property
    def wins(self) -> int:
        return self.tonight.wins

    @property
    def losses(self) -> int:
        return self.tonight.losses


class Spectator(Struct, frozen=True, gc=False):
    name: str
    waiting: bool  # for a seat
    dealt_in: bool = False  # they join the game at the next round


class Caller(Struct, frozen=True, gc=False):
    """How someone's calls have gone in this game."""

    name: str
    right: int
    wrong: int


AwardKind = Literal["sharpest", "most_caught", "boldest", "best_caller", "most_honest", "jumpiest"]


class Award(Struct, frozen=True, gc=False):
    """For the most right lifts, lies found, claims of 21, right calls, truths found, or wrong lifts."""

    kind: AwardKind
    name: str
    count: int


class FinaleRow(Struct, frozen=True, kw_only=True):
    name: str
    place: int  # from 1; equals share one
    lives: tuple[int | None, ...]  # or sips left: at the start and after each round. None before they joined
    tonight: Score = Score()
    total: Score = Score()


class Finale(Struct, frozen=True, kw_only=True):
    losers: tuple[str, ...]
    winners: tuple[str, ...]
    ended_early: bool
    rounds: int
    most: int  # the top of the chart of lives
    rows: tuple[FinaleRow, ...]  # the best first
    awards: tuple[Award, ...]
    bluffs: tuple[Bluff, ...] = ()  # that their players have chosen to show


class Namesake(Struct, frozen=True, gc=False):
    """An absent member whose name the viewer came with. It may be the viewer, without their code or key."""

    name: str
    guest: bool
    asked: bool  # the viewer has asked to be let in as them


class SeatRequest(Struct, frozen=True, gc=False):
    by: str
    name: str  # who they say they are


class Missed(Struct, frozen=True, gc=False):
    """What went by while a player was away, or the stand-in played for them."""

    rounds: int  # that ended
    paid: int  # lives or sips
    moves: int  # that the stand-in made


class TableView(Struct, frozen=True, kw_only=True):
    name: str
    phase: Phase
    step: int
    games: int  # started so far
    owner: str | None
    rules: Rules
    settings: TableSettings
    locked: bool  # has a password
    guided: bool  # the game is the lesson
    seats: tuple[SeatView, ...]
    spectators: tuple[Spectator, ...]
    log: tuple[TableEvent, ...]  # the latest events, without chat
    chat: tuple[Chat, ...]
    paused: bool
    deadline: float | None  # when a stand-in will move for the player on turn, by the Clock
    turn_idle: bool  # the others may call the stand-in
    unsaved: bool  # the journal is failing
    owner_quiet: bool = False  # has done nothing for a minute, perhaps only waiting for friends
    last_chain: Chain = ()  # of the last round that ended
    calls: tuple[Called, ...] = ()  # on the lift that ended it
    callers: tuple[Caller, ...] = ()  # the best first
    lifted_at: float | None = None  # when dice were last uncovered, by the Clock
    finale: Finale | None = None
    borrowed: bool = False  # kept, but strangers have it, and their games count for nothing here
    shared: bool = False  # everyone plays at one device
    kept: bool = False
    keep_refused: bool = False  # it would be kept, but a limit was reached
    founder: str | None = None  # of a kept table
    # The rest differs between viewers.
    me: str = ""  # my name here, seated or not
    you: str | None = None  # my name if I am seated
    code: str | None = None
    game: GameView | None = None
    actions: frozenset[str] = frozenset()  # the ops of the commands that I may send
    my_call: Call | None = None
    my_bluff: Bluff | None = None  # that I could show
    namesake: Namesake | None = None
    requests: tuple[SeatRequest, ...] = ()  # that I can answer
    missed: Missed | None = None  # from my return until my next move
    dice_hidden: bool = False
    needs_link: bool = False  # I am a member in a browser, and have no personal link yet
    covered_for: str | None = None  # who is to get the shared device next
    muted: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"TableView({self.name!r}, step={self.step})"

    @property
    def my_turn(self) -> bool:
        return self.game is not None and bool(self.game.choices.moves)

    @property
    def i_own(self) -> bool:
        return self.you is not None and self.you == self.owner


class Listing(Struct, frozen=True, kw_only=True):
    """A line of the lobby."""

    name: str
    rules: Rules
    phase: Phase
    players: int
    seats: int
    locked: bool
    mine: bool = False
    kept: bool = False
    my_turn: bool = False
    present: tuple[str, ...] = ()  # who is there now, at my own tables


class Recap(Struct, frozen=True):
    table: str
    rules: Rules
    you: str | None
    winners: tuple[str, ...]
    lines: tuple[RecapLine, ...]
    rounds: tuple[RoundStory, ...] = ()

    def __repr__(self) -> str:
        return f"Recap({self.table!r})"


class StandingsRow(Struct, frozen=True, kw_only=True, gc=False):
    name: str
    tonight: Score
    total: Score
    bot: bool
    guest: bool
    present: bool
    member: bool
    founder: bool
    mine: bool


class Standings(Struct, frozen=True):
    table: str
    rows: tuple[StandingsRow, ...]  # most wins first, then fewest losses


class EveningScore(Struct, frozen=True, gc=False):
    name: str
    score: Score


class Evening(Struct, frozen=True):
    began_at: float
    games: int
    rows: tuple[EveningScore, ...]  # the best first


class Evenings(Struct, frozen=True):
    table: str
    evenings: tuple[Evening, ...]  # the latest first
