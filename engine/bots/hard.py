"""`hard` plays from the book: an exact solution if there is one, or else the nearest solved round."""

from engine.bots import book, normal, odds
from engine.bots.mix import LIFT, REROLL, Mix, believing, weighted
from engine.game.dice import Value, value_of
from engine.game.moves import Move
from engine.game.view import GameView

_PLAIN_SHARE = 0.1  # of the doubt about a claimant, since nobody quite plays by the book


def claim(view: GameView) -> Mix:
    if book.misleads(view.rules, odds.still_in(view)):
        return normal.claim(view)
    page = _page(view, view.claim.value if view.claim else None)
    from_the_top = view.rules.ladder[::-1]
    weights = page.claims_with(book.depth(view.rules, value_of(view.dice))) if view.dice else {page.unseen: 1}
    return weighted(
        {
            REROLL if key == book.REROLL_KEY else Move("claim", from_the_top[key]): weight
            for key, weight in weights.items()
        }
    )


def answer(view: GameView, value: Value) -> Mix:
    if view.dice:
        return {_knowing(view, value, value_of(view.dice)): 1.0}
    seats = odds.still_in(view)
    if book.misleads(view.rules, seats) or book.misjudges_passes(view.rules, seats):
        return normal.answer(view, value)
    told = odds.story(view)
    if value != told.said:
        return {_by_the_odds(view, value): 1.0}
    page = _page(view, told.over, seen=told.seen)
    row, column = _row(view, told, len(page.lifts)), book.depth(view.rules, value)
    lift = page.lifts[row][column]
    hand_on = page.passes[row][column] if value in view.choices.passes else 0
    return weighted({LIFT: lift, Move("pass", value): hand_on, believing(view): page.whole - lift - hand_on})


def is_solved(view: GameView) -> bool:
    """Whether the viewer's moves come from an exact solution of the whole game."""
    return _duel(view) is not None


def suspicion(view: GameView) -> float:
    """The chance that the standing claim is false, if its maker plays much as `hard` would."""
    rules, told = view.rules, odds.story(view)
    if not told.seen:
        return odds.lie_chance(view, None)
    page, said = _page(view, told.over), book.depth(rules, told.said)
    plain = odds.plain_player(rules, told.over, told.said)

    def likelihood(held: Value) -> float:
        by_the_book = page.claims_with(book.depth(rules, held)).get(said, 0) / page.whole
        return (1 - _PLAIN_SHARE) * by_the_book + _PLAIN_SHARE * plain(held)

    return odds.lie_chance(view, likelihood)


def _duel(view: GameView) -> str | None:
    players = [player for player in view.players if not player.out]
    if len(players) != 2:
        return None
    me, other = players if players[0].name == view.you else players[::-1]
    roller_first = (me, other) if view.rolled or view.claim is None else (other, me)
    return book.find_duel(view.rules, *roller_first)


def _page(view: GameView, standing: Value | None, *, seen: bool = True) -> book.Page:
    title = _duel(view) or book.find_round(view.rules, odds.still_in(view))
    return book.read(title, book.page_number(view.rules, standing) if seen else book.UNSEEN_PAGE)


def _row(view: GameView, told: odds.Story, rows: int) -> int:
    """At a table of another size than the book's, what counts is how far the cup is from its roller."""
    if not told.passes:
        return 0
    still_to_answer = odds.still_in(view) - told.seen - told.passes
    return min(max(rows - still_to_answer, 1), rows - 1)


def _knowing(view: GameView, value: Value, held: Value) -> Move:
    """The viewer's own roll has been passed all the way round."""
    if not view.rules.is_true(value, held):
        return LIFT
    return Move("pass", held) if held in view.choices.passes else believing(view)


def _by_the_odds(view: GameView, value: Value) -> Move:
    """Somebody has raised the claim unseen, which the book leaves out."""
    lie, page = suspicion(view), _page(view, value)
    gains = {LIFT: odds.lift_gain(view, lie), believing(view): page.worth / page.whole}
    if value in view.choices.passes:
        gains[Move("pass", value)] = odds.pass_gain(view, lie)
    return max(gains, key=gains.__getitem__)
