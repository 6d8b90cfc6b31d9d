"""Every message is translated, nothing goes round the catalogues, and every language fits the screen."""

import random
import re
from collections import defaultdict
from contextlib import contextmanager
from gettext import NullTranslations
from itertools import product
from string import Formatter
from unittest.mock import patch

import pytest
from babel.messages.catalog import Catalog

from engine.bots import LEVELS
from engine.game.moves import Move
from engine.game.rules import PRESETS, Rules
from engine.options import choices
from engine.table.client_info import Preferences
from tests.support.stage import Player, Stage
from tests.tui import catalogues
from tests.tui.catalogues import TRANSLATED, forms
from tests.tui.scenes import DOZEN, LOCALES, SCENES, SIZES, staged
from tui.draw.canvas import Canvas
from tui.plain import commands
from tui.plain.session import PlainSession
from tui.text import guide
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


# Text that goes round the catalogues

UNIVERSAL = {"Enter", "Esc", "PgUp", "Ctrl", "ssh", "dice", "example", "MIA", *LANGUAGES.values()}
# Neither typed nor chosen by anyone on the stage.
PROPS = "kitchen bakotu-rimena 7K2M9QXW4B Back in a minute."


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
    with patch("tui.text.language.catalogue", lambda _language: pseudo):
        yield


@contextmanager
def _recording(owner, method):
    """Collects the text that `method` is called with."""
    texts, original = [], getattr(owner, method)

    def record(*arguments, **options):
        texts.extend(argument for argument in arguments if isinstance(argument, str))
        return original(*arguments, **options)

    with patch.object(owner, method, record):
        yield texts


def _latin_words(texts):
    return set(re.findall(r"[A-Za-zÀ-ÿ_]{2,}", " ".join(texts))) - UNIVERSAL


def _command_words():
    every = (*commands.AT_TABLE, *commands.IN_LOBBY, *commands.ANYWHERE)
    return _latin_words(command.usage for command in every)


@pytest.mark.usefixtures("_pseudo_language")
@pytest.mark.parametrize("name", SCENES)
def test_a_screen_has_no_text_of_its_own(name):
    with _recording(Player, "type") as typed, _recording(Stage, "client") as people:
        ui = staged(name, SIZES[0], "en").ui
    ui.catch_up()
    with _recording(Canvas, "put") as drawn:
        for size in SIZES:
            ui.draw(*size)
    named = [*ui.client.listings(), *(ui.view.seats if ui.view else ())]
    players_text = " ".join([PROPS, *typed, *people, *(each.name for each in named)])
    assert any("ж" in text for text in drawn)
    assert {word for word in _latin_words(drawn) if word not in players_text} == set()


def _random_move(rng, legal):
    kind = rng.choice(legal.moves)
    values = {"claim": legal.claims, "pass": legal.passes}.get(kind)
    return Move(kind, rng.choice([*values[:4], values[-1]]) if values else None)


@pytest.mark.usefixtures("_pseudo_language")
@pytest.mark.parametrize("preset", PRESETS)
def test_plain_mode_has_no_text_of_its_own(preset):
    stage, rng, heard = Stage(), random.Random(preset), []
    sessions = {
        name: PlainSession(stage.client(name), stage.arrival("kitchen", term=None))
        for name in ("ana", "ben", "cem")
    }
    ana, ben, cem = sessions.values()

    def enter(session, *lines):
        for line in lines:
            session.enter(line)
            heard.extend(said for each in sessions.values() for said in each.output())

    ana.begin()
    ben.begin()
    enter(ana, f"set preset {preset}", "set lives 2", "set listed on", "help", "rules", "prefer", "start")
    cem.begin()
    enter(cem, "chat", "status", "say 123", "roll", "start", "leave", "tables", "help", "best", "join", "99")
    while ana.table.phase == "playing":
        mover = sessions[ana.table.game.turn]
        move = _random_move(rng, mover.table.game.choices)
        enter(mover, f"{move.kind} {move.value or ''}")
    enter(ana, "recap", "status", "hide", "leave", "records", "best", "forget", "forget me")
    enter(ben, "options")

    assert ben.table.phase == "over"
    option_values = _latin_words(str(value).lower() for key in RULES for value in choices(Rules, key))
    option_values |= {"on", "off", "none", "auto"}
    for line in heard:
        # `options` shows each value as `set` takes it.
        keys = {*RULES, *SETTINGS, *PREFERENCES, *option_values} if " = " in line else set()
        # Commands come before a colon in the help, and after one in a prompt.
        usage = _command_words() | {"me"} if ":" in line else set()
        assert _latin_words([line]) - {*sessions, "kitchen", *keys, *usage} == set(), line


# Text that does not fit

LOOKS = list(product(LANGUAGES, ("unicode", "ascii")))
LONG_NAMES = tuple(f"Maximiliane-Lui{letter}" for letter in "abcdefghijkl")
WIDE_NAMES = tuple("小林さくら" * 3 + digit for digit in "一二")


class Overflows:
    """Gathers all that does not fit, so that one run shows every case."""

    def __init__(self):
        self._found = defaultdict(set)
        self.frames = 0

    def check(self, ui):
        ui.catch_up()
        for width, height in SIZES:
            self.frames += 1
            for text in ui.draw(width, height).overflows:
                self._found[f"{width}x{height}", text].add(ui.look.words.language)

    def check_every_look(self, ui):
        own = ui.client.preferences
        for language, symbols in LOOKS:
            ui.client.preferences = Preferences(language=language, symbols=symbols)
            self.check(ui)
        ui.client.preferences = own

    def assert_none(self):
        assert self.frames
        cases = [f"{size} {'/'.join(sorted(where))}: {text}" for (size, text), where in self._found.items()]
        assert not cases, "\n".join(["These do not fit:", *sorted(cases)])


@pytest.fixture
def overflows():
    return Overflows()


@pytest.mark.parametrize("name", SCENES)
def test_every_scene_fits(name, overflows):
    for language, symbols in LOOKS:
        # Staged anew for each, because some dialogs are worded when they open.
        with patch.dict(LOCALES, {language: language + (".UTF-8" if symbols == "unicode" else ".latin1")}):
            ui = staged(name, SIZES[0], language).ui
        assert (ui.look.words.language, ui.look.ascii_only) == (language, symbols == "ascii")
        overflows.check(ui)
    overflows.assert_none()


def _step_through_menu(player, overflows, rows):
    """`rows` has the number of values in each. Every row ends on the value that it had."""
    for values in rows:
        for _step in range(values):
            overflows.check_every_look(player.type("→").ui)
        player.type("↓")


def test_every_house_rule_fits_the_options(overflows):
    # This preset has the longest name, and sips take more room than lives.
    ana = Stage().table("ana", "ben", rules={"preset": "maexchen", "stakes": "sips"}, start=False)[0]
    rules = [key for key in RULES if key != "preset"]
    ana.type("o" + "↑" * len(rules))
    _step_through_menu(ana, overflows, [len(choices(Rules, key)) for key in [*rules, "preset"]])
    overflows.assert_none()


def test_every_table_setting_fits_the_options(overflows):
    ana = Stage().table("ana", LONG_NAMES[0], start=False)[0].type("o")
    for key in SETTINGS:
        ana.type("↓")
        first = ana.ui.table.settings
        overflows.check_every_look(ana.ui)
        if key == "password":
            overflows.check_every_look(ana.type("→").ui)
            overflows.check_every_look(ana.type("sesame\r").ui)
            continue
        while ana.type("→").ui.table.settings != first:
            overflows.check_every_look(ana.ui)
    overflows.assert_none()


def test_every_preference_fits(overflows):
    ana = Stage().player("ana").type("m")
    _step_through_menu(ana, overflows, [len(choices(Preferences, key)) for key in PREFERENCES])
    overflows.assert_none()


def test_every_quick_game_fits(overflows):
    _step_through_menu(Stage().player("ana").type("p"), overflows, [1, len(PRESETS), 11, len(LEVELS)])
    overflows.assert_none()


def test_every_tip_of_the_guide_fits(messages, overflows):
    tips = {message for message, files in messages.items() if "tui/text/guide.py" in files}
    stage, rng = Stage(), random.Random(0)
    ana = stage.player("ana").type("l")
    for _step in range(2000):
        stage.settle(ana)
        game = ana.ui.table.game
        tip = guide.tip(lambda message, **_details: message, game)
        if tip in tips:
            tips.remove(tip)
            overflows.check_every_look(ana.ui)
        if not tips:
            break
        if game.turn is None:
            ana.type("s")
        elif game.turn == "ana":
            ana.ui.handle.act(_random_move(rng, game.choices))
    assert tips == set(), "never shown"
    overflows.assert_none()


def _situation(view):
    """What tells apart the states that are worded differently."""
    game = view.game
    last = game.round_events[-1:] or view.log[-2:]
    outcome = game.outcome and not game.claim and (game.outcome.loss.out, game.outcome.loss.emptied)
    return game.choices.moves, type(last[0]), getattr(last[0], "truthful", None), outcome, game.turn is None


@pytest.mark.parametrize("count", [2, 6, 8, 12])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_random_game_fits(preset, count, overflows):
    stage, rng, seen = Stage(), random.Random(f"{preset} {count}"), set()
    names = [*LONG_NAMES[:2], *rng.sample([*DOZEN, *LONG_NAMES[2:]], count - 2)]
    players = stage.table(*names, rules={"preset": preset}, guests=names[:1], start=False)
    by_name, owner = dict(zip(names, players, strict=True)), players[0]
    overflows.check_every_look(owner.ui)
    owner.type("s")
    while True:
        stage.settle(*players)
        player = by_name.get(owner.ui.table.game.turn, owner)
        view = player.ui.table
        if _situation(view) not in seen:
            seen.add(_situation(view))
            overflows.check_every_look(player.ui)
        if view.phase == "over":
            break
        player.ui.handle.act(_random_move(rng, view.game.choices))
    overflows.assert_none()


@pytest.mark.parametrize(
    "names",
    [LONG_NAMES[:2], LONG_NAMES[:3], LONG_NAMES[:4], WIDE_NAMES],
    ids=["one winner", "two winners", "three winners", "wide characters"],
)
def test_the_last_lift_fits_with_the_longest_names(names, overflows):
    for rules, rolled in product(
        ({"lives": 2, "penalty": 2}, {"preset": "maya", "lives": 1, "glasses": 1}), ("43", "54", "65")
    ):
        stage = Stage()
        claimant, lifter, *_others = stage.table(*names, rules=rules)
        stage.turn(claimant, rolled, "54")
        stage.settle(lifter.type("l"))
        assert lifter.ui.table.phase == "over"
        overflows.check_every_look(lifter.ui)
    overflows.assert_none()


@pytest.mark.parametrize("count", [4, 8, 12])
def test_every_kind_of_seat_fits(count, overflows):
    stage = Stage()
    rules = {"preset": "maya", "lives": 12, "glasses": 9}
    ana, *others = stage.table(*DOZEN[:count], rules=rules, start=False)
    others.pop().type("q")
    ana.type("a")
    for level in LEVELS:
        ana.ui.handle.set_level(ana.ui.table.seats[-1].name, level)
        overflows.check_every_look(ana.ui)
    ana.type("s")
    others[0].type("q")
    others[1].ui.client.close()
    overflows.check_every_look(ana.ui)
    overflows.assert_none()
