"""A game's end, a table's standings and its past evenings, as sentences in place of charts and columns."""

from collections.abc import Iterator, Sequence

from engine.refusal import Code, Refused
from engine.table.views import Evening, Finale, Standings, TableView
from tui.text import finale as ending
from tui.text import reading, standings, status
from tui.text.language import Words

EVENINGS_READ = 20
ROUNDS_READ = 40


def _finale_of(view: TableView) -> Finale:
    if view.finale is None:
        raise Refused(Code.NOT_ALLOWED, "The result comes when a game is over.")
    return view.finale


def finale(_: Words, view: TableView) -> Iterator[str]:
    result = _finale_of(view)
    yield f"{status.status(_, view)} {ending.losers(_, result)}".strip()
    if len(result.rows) > 2:
        yield _("Places: {places}", places=", ".join(f"{row.place}. {row.name}" for row in result.rows))
    yield from (ending.award(_, award) for award in result.awards)
    if any(seat.wins for seat in view.seats):
        yield status.score(_, view)


def finale_in_full(_: Words, view: TableView) -> Iterator[str]:
    result = _finale_of(view)
    yield from finale(_, view)
    yield reading.call_scores(_, view)
    yield from (ending.bluff(_, shown) for shown in result.bluffs)
    yield _("What each had left, round by round:")
    for row in result.rows:
        left = [str(lives) for lives in row.lives if lives is not None]
        yield f"{row.name}: " + ", ".join(["..."] * (len(left) > ROUNDS_READ) + left[-ROUNDS_READ:])


def table_standings(_: Words, view: TableView, table: Standings) -> Iterator[str]:
    ever = [(row.name, row.total) for row in table.rows if row.total.games]
    tonight = [(row.name, row.tonight) for row in table.rows if row.tonight.games]
    tonight.sort(key=lambda row: (-row[1].wins, row[1].losses))
    for is_tonight, rows in ((True, tonight), (False, [] if dict(ever) == dict(tonight) else ever)):
        if rows:
            yield standings.period(_, is_tonight) + "."
            yield from (f"{name}. {standings.sentence(_, score)}" for name, score in rows)
    if not ever:
        yield standings.no_games(_)
    yield standings.best_reader(_, ((row.name, row.tonight) for row in table.rows))
    yield standings.keeping(_, view)


def evenings(_: Words, past: Sequence[Evening], number: str) -> Iterator[str]:
    numbered = {str(place): evening for place, evening in enumerate(past, 1)}
    if not past:
        yield standings.no_evenings(_)
    elif not number:
        for place, evening in enumerate(past[:EVENINGS_READ], 1):
            yield f"evenings {place}: {standings.evening_title(_, evening)}"
        if len(past) > EVENINGS_READ:
            yield _("The oldest has the number {n}.", n=len(past))
    elif number in numbered:
        yield standings.evening_title(_, numbered[number])
        yield from (f"{row.name}. {standings.sentence(_, row.score)}" for row in numbered[number].rows)
    else:
        raise Refused(Code.BAD_REQUEST, "Type evenings to see their numbers.")
