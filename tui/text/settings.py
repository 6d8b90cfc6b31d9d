"""Table settings and preferences in words."""

from babel.numbers import format_decimal

from engine.table.client_info import Preferences
from engine.table.settings import TableSettings
from engine.table.views import TableView
from tui.text.language import LANGUAGES, N_, Words
from tui.text.length import company, duration
from tui.text.rulebook import RULES, rule_value, summary
from tui.text.values import labelled, on_off

# Each key's label and explanation.
SETTINGS = {
    "first": (N_("First player"), N_("Who opens the first round. In a roll-off, the best roll does.")),
    "seats": (N_("Seats"), N_("How many can play. Anyone else watches, and waits for a seat.")),
    "listed": (
        N_("Listed"),
        N_("A listed table shows in the lobby. Otherwise only those who know its name find it."),
    ),
    "password": (N_("Password"), N_("Asked of everyone who has no seat yet.")),
    "turn_seconds": (N_("Turn clock"), N_("When it runs out, a stand-in finishes that turn.")),
    "stand_in_seconds": (
        N_("Stand-in after"),
        N_("How long the table waits for an absent player. When off, the stand-in comes only if called."),
    ),
    "bot_seconds": (N_("Bots think"), N_("How long a bot takes over its turn.")),
    "show_rolls_after": (
        N_("Open recap"),
        N_("After the game, everyone sees the rolls that were never lifted."),
    ),
    "coach": (N_("Coach allowed"), N_("Players may ask a coach for advice. The others see that they did.")),
    "bot_chat": (N_("Bots talk"), N_("Now and then a bot reacts, or says a line.")),
    "keep": (N_("Keep the table"), N_("The table keeps its rules, members and standings for next time.")),
}

PREFERENCES = {
    "language": (N_("Language"), N_("Automatic follows your terminal or browser.")),
    "theme": (N_("Theme"), N_("A dark or a light background.")),
    "colours": (N_("Colours"), N_("Choose fewer if the colours look wrong.")),
    "symbols": (N_("Symbols"), N_("Choose ASCII if dice and lines look garbled.")),
    "alerts": (N_("Alerts"), N_("A bell and a window title when it is your turn.")),
    "animation": (N_("Animation"), N_("The dice shake and the cup rises.")),
    "mouse": (N_("Mouse"), N_("Click on keys, values and menus. Hold Shift to select text.")),
    "coach": (N_("Coach"), N_("Shows your odds on your turn, where the table allows it.")),
    "confirm_lift": (N_("Ask before lifting"), N_("The cup is lifted only after you have confirmed it.")),
    "beat": (N_("Words are chat"), N_("A letter waits a moment, in case it begins a word. Off is quicker.")),
}

_PREFERENCE_VALUES = {
    "auto": N_("automatic"),
    "dark": N_("dark"),
    "light": N_("light"),
    "truecolor": N_("millions"),
    "none": N_("none"),
    "unicode": N_("Unicode"),
    "ascii": N_("ASCII"),
}


def setting_value(_: Words, view: TableView, key: str) -> str:
    value = view.locked if key == "password" else getattr(view.settings, key)
    if key == "first":
        return str(value or _("roll-off"))
    if isinstance(value, bool) or (key in ("turn_seconds", "stand_in_seconds") and not value):
        return on_off(_, value)
    return _time_span(_, value) if key.endswith("_seconds") else str(value)


def _time_span(_: Words, seconds: float) -> str:
    if seconds >= 3600 and not seconds % 3600:
        return _("{hours} h", hours=int(seconds // 3600))
    if seconds >= 300 and not seconds % 60:
        return _("{minutes} min", minutes=int(seconds // 60))
    return _("{seconds} s", seconds=format_decimal(seconds, locale=_.language))


def notable_settings(_: Words, view: TableView) -> list[str]:
    """What a player should know before agreeing to play."""
    settings = view.settings
    notable = {
        "first": settings.first,
        "turn_seconds": settings.turn_seconds,
        "stand_in_seconds": settings.stand_in_seconds != TableSettings().stand_in_seconds,
        "show_rolls_after": settings.show_rolls_after,
        "coach": not settings.coach,
    }
    return [
        labelled(_, SETTINGS[key][0], setting_value(_, view, key))
        for key, is_set in notable.items()
        if is_set
    ]


def table_summary(_: Words, view: TableView) -> list[str]:
    game, *house_rules = summary(_, view.rules)
    return [f"{game} {duration(_, view.rules, *company(view))}", *house_rules, *notable_settings(_, view)]


def changed_options(_: Words, before: TableView, view: TableView) -> list[str]:
    """Another game changes too much to list, so it is summed up."""
    if view.rules.preset != before.rules.preset:
        return table_summary(_, view)
    rules = [
        labelled(_, wording.label, rule_value(_, view.rules, key))
        for key, wording in RULES.items()
        if getattr(view.rules, key) != getattr(before.rules, key)
    ]
    return rules + [
        labelled(_, label, value)
        for key, (label, _meaning) in SETTINGS.items()
        if (value := setting_value(_, view, key)) != setting_value(_, before, key)
    ]


def preference_value(_: Words, preferences: Preferences, key: str) -> str:
    value = getattr(preferences, key)
    if isinstance(value, bool):
        return on_off(_, value)
    return _(_PREFERENCE_VALUES[value]) if value in _PREFERENCE_VALUES else LANGUAGES.get(value, str(value))
