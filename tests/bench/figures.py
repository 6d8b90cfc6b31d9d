"""What the parts report, and how it is printed."""

import operator
from math import ceil
from typing import NamedTuple

_RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">": operator.gt}


class Figure(NamedTuple):
    name: str
    value: float | str | None  # None if it could not be measured
    unit: str = ""
    target: str = ""
    holds: bool | None = None  # None without a target

    def must_be(self, relation, limit):
        holds = self.value is not None and _RELATIONS[relation](self.value, limit)
        return self._replace(target=f"{relation} {limit:g}", holds=holds)

    def __str__(self):
        verdict = {True: "ok", False: "FAILS", None: ""}[self.holds]
        target = f"  (target {self.target})" if self.target else ""
        return f"  {verdict:5} {self.name:46} {_readable(self.value):>8} {self.unit}".rstrip() + target


def _readable(value):
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "-" if value is None else str(value)


def percentile(values, percent):
    """By nearest rank, so it is always a value that was measured."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1] if values else None


def ratio(value, base):
    return value / base if value is not None and base else None
