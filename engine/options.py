"""Checks changes to house rules and table settings against the annotations of their fields."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

import msgspec
from msgspec import Struct, inspect

from engine.refusal import Code, Refused
from engine.text import quoted

Changes = Mapping[str, object]
Options = TypeVar("Options", bound=Struct)
Word = TypeVar("Word", bound=str)


@cache
def _annotations(options: type[Struct]) -> dict[str, Any]:
    return get_type_hints(options, include_extras=True)


def choices(options: type[Struct], key: str) -> Sequence[object]:
    """Every value of a field that has few enough to step through; otherwise nothing."""
    annotation = _annotations(options)[key]
    match inspect.type_info(annotation):
        case inspect.BoolType():
            return (False, True)
        case inspect.LiteralType():
            return get_args(annotation)
        case inspect.IntType(ge=int(low), le=int(high)):
            return range(low, high + 1)
    return ()


def allowed(options: type[Struct], key: str) -> str:
    """What a field takes, in the API's spelling."""
    match inspect.type_info(_annotations(options)[key]):
        case inspect.IntType(ge=low, le=high) | inspect.FloatType(ge=low, le=high):
            return f"{low:g}-{high:g}"
    return ", ".join(str(choice).lower() for choice in choices(options, key)) or '"...", null'


def changed(current: Options, changes: Changes, also: Sequence[str] = ()) -> Options:
    """`current` with `changes`, or a refusal that names the key and what it allows.

    Keys in `also` are known, but left to the caller.
    """
    annotations = _annotations(type(current))
    checked = {}
    for key, value in changes.items():
        if key in also:
            continue
        if key not in annotations:
            raise Refused(
                Code.BAD_OPTION,
                "There is no option {key}. Choose from: {allowed}.",
                key=quoted(key),
                allowed=", ".join([*annotations, *also]),
            )
        try:
            checked[key] = msgspec.convert(value, annotations[key])
        except (msgspec.ValidationError, UnicodeError):
            raise out_of_range(key, allowed(type(current), key)) from None
    return msgspec.structs.replace(current, **checked)


def out_of_range(key: str, allowed: str) -> Refused:
    return Refused(Code.BAD_OPTION, "Allowed for {key}: {allowed}.", key=key, allowed=allowed)


def one_of(known: Sequence[Word], word: str, key: str) -> Word:
    for each in known:
        if each == word:
            return each
    raise out_of_range(key, ", ".join(known))
