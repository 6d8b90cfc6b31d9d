"""A table's standings and past evenings in words, and what it means that a table is kept."""

from collections.abc import Iterable

from engine.table.score import Score
from engine.table.views import Evening, TableView
from tui.text.language import Words


def headings(_: Words) -> tuple[str, ...]:
    """For the columns that `cells` fills."""
    return _("Games"), _("Won"), _("Lost"), _("Caught lying"), _("Lifts"), _("Calls")


def _right_of_all(right: int, wrong: int) -> str:
    return f"{right}/{right + wrong}" if right or wrong else "-"


def cells(score: Score) -> tuple[str, ...]:
    return (
        *map(str, (score.games, score.wins, score.losses, score.lies)),
        _right_of_all(score.good_lifts, score.bad_lifts),
        _right_of_all(score.good_calls, score.bad_calls),
    )


def legend(_: Words) -> str:
    return _("2/5 means right 2 times out of 5.")


def best_reader(_: Words, scores: Iterable[tuple[str, Score]]) -> str:
    """Whoever has most right calls, and among them fewest wrong ones."""
    calls = {name: (score.good_calls, -score.bad_calls) for name, score in scores if score.good_calls}
    if not calls:
        return ""
    right, less_wrong = best = max(calls.values())
    names = ", ".join(name for name, each in calls.items() if each == best)
    return _(
        "Best reader: {names}, right in {right} of {calls}.",
        names=names,
        right=right,
        calls=right - less_wrong,
    )


def period(_: Words, tonight: bool) -> str:
    return _("Tonight") if tonight else _("All time")


def sentence(_: Words, score: Score) -> str:
    """What `cells` says, for reading aloud."""
    games = _(
        "Won {wins} and lost {losses} of {games}.", wins=score.wins, losses=score.losses, games=score.games
    )
    calls = score.good_calls + score.bad_calls
    called = _("Right calls: {good} of {calls}.", good=score.good_calls, calls=calls) if calls else ""
    return " ".join(filter(None, (games, lies_and_lifts(_, score), called)))


def lies_and_lifts(_: Words, score: Score) -> str:
    parts = []
    if score.lifted:
        parts.append(_("Caught lying: {lies} of {lifted}.", lies=score.lies, lifted=score.lifted))
    if lifts := score.good_lifts + score.bad_lifts:
        parts.append(_("Right to lift: {good} of {lifts}.", good=score.good_lifts, lifts=lifts))
    return " ".join(parts)


def evening_title(_: Words, evening: Evening) -> str:
    return _.plural("{day}: {n} game", "{day}: {n} games", evening.games, day=_.date(evening.began_at))


def no_games(_: Words) -> str:
    return _("No game has been finished here yet.")


def no_evenings(_: Words) -> str:
    return _("This table has no earlier evenings.")


def keeping(_: Words, view: TableView) -> str:
    if view.kept:
        return _(
            "This table is kept for next time. It belongs to {name}.", name=view.founder or view.owner or "-"
        )
    if view.keep_refused:
        return _("There is no room to keep this table, so it ends with the evening.")
    if view.settings.keep:
        return _("This table will be kept once two people have finished a game.")
    return _("This table ends with the evening.")


def pass_warning(_: Words, name: str) -> str:
    return _("The table will belong to {name}, who alone can pass it back.", name=name)


def remove_warning(_: Words, name: str) -> str:
    return _("This deletes the standings of {name} at this table, and their way back.", name=name)


def reset_warning(_: Words) -> str:
    return _("This deletes everyone's standings and past evenings here, for good.")


def delete_warning(_: Words, table: str) -> str:
    return _("This deletes {table} with its standings, for good. Everyone has to leave.", table=table)
