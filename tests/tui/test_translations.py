"""Every message is translated, and plain mode says nothing that goes round the catalogues."""

import random
import re
from gettext import NullTranslations
from string import Formatter
from unittest.mock import patch

import pytest
from babel.messages.catalog import Catalog

from engine.game.moves import Move
from engine.game.rules import PRESETS, Rules
from engine.options import choices
from tests.tui import catalogues
from tests.tui.catalogues import TRANSLATED, forms
from tests.tui.plain_stage import Stage
from tui.plain import commands
from tui.text import language
from tui.text.language import LANGUAGES, Words
from tui.text.rulebook import RULES
from tui.text.settings import PREFERENCES, SETTINGS


@pytest.fixture(scope="module")
def messages():
    return catalogues.extracted()


@pytest.fixture(scope="module", params=TRANSLATED)
def catalogue(request):
    return catalogues.read(request.param)


# Extraction


def test_extraction_finds_every_kind_of_call():
    source = """
def draw(self, _, session, variable):
    N_("marked")
    self._("method"), session.look.words("named"), _(variable), print("not for players")
    _.plural("a life", "{n} lives", 2)
    raise Refused(Code.BAD_NAME, "in two" " parts", name=f"({_('in an f-string')})")
"""
    assert list(catalogues.messages_in(source)) == [
        "marked",
        "method",
        "named",
        ("a life", "{n} lives"),
        "in two parts",
        "in an f-string",
    ]


def test_an_update_keeps_translations_and_guesses_none():
    old = Catalog("de")
    old.add("kept", "behalten")
    old.add("Lift the cup", "Aufdecken")
    old.add("unsure", "unsicher", flags=["fuzzy"])
    text = catalogues.updated(old, {message: ["tui/a.py"] for message in ("kept", "Lift the cup!", "unsure")})
    assert re.findall(r'msgid "(.+)"\nmsgstr "(.*)"', text) == [
        ("kept", "behalten"),
        ("Lift the cup!", ""),
        ("unsure", ""),
    ]
    assert "Aufdecken" not in text


def test_a_new_language_gets_an_empty_catalogue(tmp_path):
    with patch.object(catalogues, "path_of", lambda language: tmp_path / f"{language}.po"):
        text = catalogues.updated(catalogues.read("da"), {("a life", "lives"): ["tui/a.py"]})
        (tmp_path / "da.po").write_bytes(text.encode())
        assert catalogues.untranslated(catalogues.read("da")) == [("a life", "lives")]


# The catalogues


def _translations(catalogue):
    """Each translated form, with the English that it stands for."""
    for entry in catalogue:
        for text in forms(entry.string) if entry.id else ():
            if text:
                yield entry.id, text


def _placeholders(text):
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}


def test_the_catalogue_has_just_the_messages_of_the_source(catalogue, messages):
    listed = {entry.id for entry in catalogue if entry.id}
    assert [message for message in messages if message not in listed] == [], "run make catalogues"
    assert [*(listed - set(messages)), *catalogue.obsolete] == [], "run make catalogues"


def test_every_message_is_translated(catalogue):
    assert catalogues.untranslated(catalogue) == []
    assert [entry.id for entry in catalogue if entry.fuzzy] == []


def test_translations_keep_their_placeholders(catalogue):
    differing = [
        text
        for english, text in _translations(catalogue)
        if _placeholders(text) not in map(_placeholders, forms(english))
    ]
    assert differing == []


def test_a_plural_that_shows_its_number_does_so_in_every_language(catalogue):
    _ = Words(str(catalogue.locale))
    for entry in catalogue:
        if entry.pluralizable:
            details = {name: "x" for name, *_format in _placeholders(entry.id[1]) if name != "n"}
            assert "7" in _.plural(*entry.id, 7, **details)


def test_translations_name_the_same_commands_and_options(catalogue):
    named = re.compile(r"(?:Type|Allowed for) ([a-z_]+)\b")
    keywords = {*_command_words(), *SETTINGS}
    lost = [
        text
        for english, text in _translations(catalogue)
        for word in named.findall(forms(english)[0])
        if word in keywords and word not in re.findall(r"\w+", text)
    ]
    assert lost == []


def test_translations_use_only_characters_that_every_terminal_has(catalogue):
    in_ascii = Words(ascii_only=True)
    unusual = [
        text
        for _english, text in _translations(catalogue)
        if re.search(r"[^ -~\xa0-\xffœ]", text) or not in_ascii(re.sub("[{}]", "", text)).isascii()
    ]
    assert unusual == []


def test_sips_are_a_score_and_nobody_is_told_to_drink(catalogue):
    drinking = re.compile(r"drink|trink|\bauf ex\b|\bboi(s|t|re)\b|cul sec|al[ck]o+h?ol", re.IGNORECASE)
    assert [text for english, text in _translations(catalogue) if drinking.search(f"{english} {text}")] == []


# Text that goes round the catalogues

UNIVERSAL = {"ssh", "dice", "example", "Jan", *LANGUAGES.values()}


class Pseudo(NullTranslations):
    """Leaves no Latin letter in a message that extraction has found, and any other text as it is."""

    def __init__(self, messages):
        super().__init__()
        self._known = {form for message in messages for form in forms(message)}

    def gettext(self, message):
        if message not in self._known:
            return message
        return re.sub(r"(\{.*?\})|[^\W\d]", lambda found: found[1] or "ж", message)

    def ngettext(self, one, many, n):
        return self.gettext(one if n == 1 else many)


@pytest.fixture
def _pseudo_language(messages):
    pseudo = Pseudo(messages)
    with patch.object(language, "catalogue", lambda _language: pseudo):
        yield


def _latin_words(texts):
    return set(re.findall(r"[A-Za-zÀ-ÿ_]{2,}", " ".join(texts))) - UNIVERSAL


def _command_words():
    return _latin_words(command.usage for command in commands.COMMANDS)


def _random_move(rng, legal):
    kind = rng.choice(legal.moves)
    values = {"claim": legal.claims, "pass": legal.passes}.get(kind)
    return Move(kind, rng.choice([*values[:4], values[-1]]) if values else None)


@pytest.mark.usefixtures("_pseudo_language")
@pytest.mark.parametrize("preset", PRESETS)
def test_plain_mode_has_no_text_of_its_own(preset):
    stage, rng, heard = Stage(), random.Random(preset), []
    sessions = {name: stage.player(name, "kitchen").session for name in ("ana", "ben")}
    ana, ben = sessions.values()

    def enter(session, *lines):
        for line in lines:
            session.enter(line)
            heard.extend(said for each in sessions.values() for said in each.output())

    enter(ana, f"set preset {preset}", "set lives 2", "set listed on", "help all", "rules", "prefer", "start")
    cem = sessions["cem"] = stage.player("cem", "kitchen").session
    enter(cem, "chat", "status", "say 123", "laugh", "roll", "start", "invite")
    while ana.table.phase == "playing":
        mover = sessions[ana.table.game.turn]
        move = _random_move(rng, mover.table.game.choices)
        enter(mover, f"{move.kind} {move.value or ''}")
        enter(cem, rng.choice(["true", "lie"]))
    enter(cem, "leave", "tables", "help", "best", "join", "99")
    enter(ana, "recap", "status", "result", "bluff", "standings", "evenings", "evenings 1", "reset", "no")
    enter(ana, "hide", "leave", "records", "best", "forget", "forget me")
    enter(ben, "options")

    assert ben.table.phase == "over"
    option_values = _latin_words(str(value).lower() for key in RULES for value in choices(Rules, key))
    option_values |= {"on", "off", "none", "auto", "length", "full", "short"}
    for line in heard:
        # `options` shows each value as `set` takes it.
        keys = {*RULES, *SETTINGS, *PREFERENCES, *option_values} if " = " in line else set()
        # Commands come before a colon in the help, and after one in a prompt.
        usage = _command_words() | {"me", "yes", "no"} if ":" in line else set()
        assert _latin_words([line]) - {*sessions, "someone", "kitchen", *keys, *usage} == set(), line
