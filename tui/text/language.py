"""Picks a language, and looks messages up in its gettext catalogue."""

import io
import re
import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from zoneinfo import ZoneInfo, available_timezones

from babel.dates import format_date
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from msgspec import Struct
from msgspec.structs import force_setattr

from engine.refusal import Refused

LANGUAGES = {"en": "English", "de": "Deutsch", "fr": "Français"}

_SPELLED_OUT = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss", "œ": "oe", "…": "..."}
    | dict.fromkeys("«»„“”", '"')
    | {"’": "'", "–": "-"}
)


def N_(message: str) -> str:
    """Marks a message for the catalogues, to be translated where it is used."""
    return message


def language_of(env: Mapping[str, str]) -> str:
    """The client's language, by gettext's order of variables."""
    locale = env.get("LC_ALL") or env.get("LC_MESSAGES") or env.get("LANG", "")
    wishes = [re.split(r"[_.@-]", wish)[0].lower() for wish in [*env.get("LANGUAGE", "").split(":"), locale]]
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


_known_zones = cache(available_timezones)


def zone_of(env: Mapping[str, str]) -> str | None:
    """The client's time zone, if it has named one that exists."""
    zone = env.get("TZ")
    return zone if zone and zone in _known_zones() else None


@cache
def catalogue(language: str) -> NullTranslations:
    """Compiled on first use, so that no generated file can fall behind its source."""
    source = files("tui") / "locales" / f"{language}.po"
    if not source.is_file():
        return NullTranslations()
    compiled = io.BytesIO()
    write_mo(compiled, read_po(io.BytesIO(source.read_bytes())))
    compiled.seek(0)
    return GNUTranslations(compiled)


@lru_cache(maxsize=4096)
def _in_ascii(message: str) -> str:
    decomposed = unicodedata.normalize("NFKD", message.translate(_SPELLED_OUT))
    return "".join(char for char in decomposed if not unicodedata.combining(char))


class Words(Struct, frozen=True, cache_hash=True, gc=False):
    """Called `_` where it is used. Players' text goes into the details, which are never interpreted."""

    language: str = "en"
    ascii_only: bool = False
    zone: str | None = None  # from `zone_of`; without one, dates are in UTC
    translations: NullTranslations = NullTranslations()  # follows from the language

    def __post_init__(self) -> None:
        force_setattr(self, "translations", catalogue(self.language))

    def __call__(self, message: str, /, **details: object) -> str:
        return _translated(self, message).format_map(details)

    def plural(self, one: str, many: str, n: int, /, **details: object) -> str:
        return self.spelled(self.translations.ngettext(one, many, n)).format_map({"n": n, **details})

    def refusal(self, refused: Refused) -> str:
        return self(refused.template, **refused.details)

    def date(self, seconds: float, pattern: str = "d MMM y") -> str:
        """The day that it was where the reader is."""
        moment = datetime.fromtimestamp(seconds, ZoneInfo(self.zone) if self.zone else UTC)
        return self.spelled(format_date(moment, pattern, locale=self.language))

    def spelled(self, text: str) -> str:
        """Text of this language, such as a date, in the letters that the terminal has."""
        return _in_ascii(text) if self.ascii_only else text


@lru_cache(maxsize=4096)
def _translated(words: Words, message: str) -> str:
    return words.spelled(words.translations.gettext(message))
