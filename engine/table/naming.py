"""Puts names in place of ids, in any frozen value of the game or the table."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from engine.game.rules import Rules
from engine.table.people import ID_MARK, SOMEONE

Value = TypeVar("Value")

VALUES_REMEMBERED = 256
# Chat may begin like an id, so only the fields that hold people are looked at.
_PEOPLE = {"by", "claimant", "origin", "name", "to", "turn", "you", "first", "winners", "losers"}
_HOLDERS = (Struct, tuple)


@cache
def _fields(kind: type[Struct]) -> tuple[tuple[str, bool], ...]:
    return () if kind is Rules else tuple((field, field in _PEOPLE) for field in kind.__struct_fields__)


class Names:
    def __init__(self, by_id: Mapping[str, str]) -> None:
        self.by_id = by_id
        self._named: dict[Struct, Struct] = {}  # most of a game is unchanged after a move

    def __call__(self, value: Value) -> Value:
        """A string by itself is taken for a person."""
        named: Any = self.name(value) if isinstance(value, str) else self._within(value)
        return cast(Value, named)

    def name(self, id_: str) -> str:
        return self.by_id.get(id_) or (SOMEONE if id_.startswith(ID_MARK) else id_)

    def _within(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple([self._named.get(each) or self._within(each) for each in value])
        if not isinstance(value, Struct):
            return value
        if (named := self._named.get(value)) is None:
            fields = {}
            for field, holds_people in _fields(type(value)):
                part = getattr(value, field)
                if holds_people and part:
                    fields[field] = self.name(part) if isinstance(part, str) else tuple(map(self.name, part))
                elif isinstance(part, _HOLDERS):
                    fields[field] = self._within(part)
            if len(self._named) >= VALUES_REMEMBERED:
                self._named.clear()
            named = self._named[value] = replace(value, **fields)
        return named
