"""The arena's results, as Markdown tables, which read as well in a terminal as in the docs."""

from collections import defaultdict
from collections.abc import Sequence

from engine.arena import Estimate, Pairing, Result, score
from engine.game.rules import PRESETS, Rules

Played = Sequence[tuple[Pairing, Sequence[Result]]]

_MATCH_HEADINGS = ("Rules", "Seats", "Level", "Against", "Wins, %", "First out, %", "Net, %", "Stronger")
_RANKING_HEADINGS = ("Place", "Level", "Games", "Wins, %", "Net, %")


def spelled(value: object) -> str:
    return str(value).lower()


def matches(played: Played) -> str:
    return _table(_MATCH_HEADINGS, [_row(match, results) for match, results in played])


def ranking(played: Played) -> str:
    """Every entrant, by wins less losses over all of its games."""
    games: dict[str, list[Result]] = defaultdict(list)
    for match, results in played:
        games[match.entrants[0]] += results
        games[match.entrants[1]] += [result.opposite for result in results]
    scores = sorted(((name, score(each)) for name, each in games.items()), key=lambda row: -row[1].net.mean)
    return _table(
        _RANKING_HEADINGS,
        [
            (str(place), name, f"{len(games[name]):,}", _percent(total.wins), _signed(total.net))
            for place, (name, total) in enumerate(scores, 1)
        ],
    )


def _row(match: Pairing, results: Sequence[Result]) -> tuple[str, ...]:
    rules, preset, total = match.rules, PRESETS[match.rules.preset], score(results)
    changed = [key for key in Rules.__struct_fields__ if getattr(rules, key) != getattr(preset, key)]
    name = " ".join([rules.preset, *(f"{key}={spelled(getattr(rules, key))}" for key in changed)])
    first, second = match.entrants
    stronger = first if total.net.low > 0 else second if total.net.high < 0 else "unclear"
    seats = f"1+{match.seats - 1}" if match.alone else str(match.seats)
    return (
        name,
        seats,
        first,
        second,
        _percent(total.wins),
        _percent(total.first_out),
        _signed(total.net),
        stronger,
    )


def _percent(rate: Estimate) -> str:
    return f"{100 * rate.mean:.1f} ({100 * rate.low:.1f}-{100 * rate.high:.1f})"


def _signed(rate: Estimate) -> str:
    return f"{100 * rate.mean:+.1f} ({100 * rate.low:+.1f} to {100 * rate.high:+.1f})"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    lines = [headings, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
