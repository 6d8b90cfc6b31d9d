"""The commands that find a table, and those about my name, my records and my devices."""

from collections.abc import Callable
from functools import partial

from engine.bots import LEVELS
from engine.game.length import LENGTHS, changes_for
from engine.game.rules import PRESETS
from engine.refusal import Code, Refused
from engine.table.settings import BOT_COUNTS
from engine.text import quoted, typed_name, typed_table_name
from tui.plain import narration
from tui.plain.command import Command
from tui.plain.dialogue import Dialogue
from tui.text import devices, records, review
from tui.text.language import N_


def _quick(dialogue: Dialogue, text: str) -> None:
    words = text.lower().split()
    counts = [str(count) for count in BOT_COUNTS]
    if unknown := next((word for word in words if word not in (*LEVELS, *PRESETS, *LENGTHS, *counts)), None):
        allowed = ", ".join([*LEVELS, *PRESETS, *LENGTHS, f"{counts[0]}-{counts[-1]}"])
        raise Refused(
            Code.BAD_OPTION,
            "There is no option {key}. Choose from: {allowed}.",
            key=quoted(unknown),
            allowed=allowed,
        )
    rules = next((rules for preset, rules in PRESETS.items() if preset in words), PRESETS["mia"])
    dialogue.client.quick_game(
        next((level for level in LEVELS if level in words), "normal"),
        next((int(word) for word in words if word in counts), 2),
        {"preset": rules.preset, **changes_for(rules, "short" if "short" in words else "full")},
    )


def _go_elsewhere(dialogue: Dialogue, go: Callable[[], object]) -> None:
    """For commands that take any text. In company, "open the cup" or "share it, please" may be chat."""
    view = dialogue.view
    if view and len(view.seats) + len(view.spectators) > 1:
        dialogue.confirm(dialogue.look.words("Leave this table for a new one?"), go)
    else:
        go()


def _open(dialogue: Dialogue, text: str) -> None:
    if text:
        _go_elsewhere(dialogue, partial(dialogue.client.open_table, typed_table_name(text)))
    else:
        dialogue.client.open_table()


def _share(dialogue: Dialogue, text: str) -> None:
    """Any two words are names, so at a table a sentence that begins with "share" must not leave it."""
    if dialogue.client.handle:
        raise Refused(Code.NOT_ALLOWED, "You have a seat at this table. Leave it first.")
    dialogue.client.shared_table(text)


def _join(dialogue: Dialogue, text: str) -> None:
    table, *code = text.replace("+", " ").split() or [text]
    try:
        dialogue.go_to(table, code=code[0] if code else None)
    except Refused as refused:
        if refused.code is not Code.NO_SUCH_TABLE or not code or "+" in text:
            raise
        try:
            dialogue.go_to(typed_table_name(text))  # as `open` took a name of several words
        except Refused:
            raise refused from None  # which does not repeat what may be a code


def _watch(dialogue: Dialogue, text: str) -> None:
    dialogue.go_to(typed_table_name(text), watch=True)


def _tables(dialogue: Dialogue, _text: str) -> None:
    dialogue.say(*narration.lobby(dialogue.look.words, dialogue.client.listings()))


def _rename(dialogue: Dialogue, text: str) -> None:
    dialogue.client.rename(typed_name(text))
    dialogue.say(dialogue.look.words("You are now {name}.", name=dialogue.client.info.name))


def _best(dialogue: Dialogue, _text: str) -> None:
    _ = dialogue.look.words
    lines = [
        f"{place}. {each.name}. " + " ".join(records.standing(_, each))
        for place, each in enumerate(dialogue.client.leaderboard(), 1)
    ]
    dialogue.say(*lines or [records.no_standings(_)])


def _records(dialogue: Dialogue, _text: str) -> None:
    _, mine = dialogue.look.words, dialogue.client.records()
    dialogue.say(*records.figures(_, mine))
    if mine.past_games:
        dialogue.say(*review.as_lines(review.of_records(_, mine.notes)))
    for number, game in enumerate(mine.past_games, 1):
        dialogue.say(f"recap {number}: " + ", ".join(records.past_game(_, game)))


def _forget(dialogue: Dialogue, text: str) -> None:
    _ = dialogue.look.words
    if text.lower() == "me":
        dialogue.client.forget_me()
        dialogue.say(_("You are forgotten."))
    else:
        dialogue.say(records.forget_warning(_), narration.prompt(_, ["forget me"]))


def _devices(dialogue: Dialogue, _text: str) -> None:
    _, mine = dialogue.look.words, dialogue.client.devices()
    lines = [f"{number}. {devices.line(_, device)}" for number, device in enumerate(mine, 1)]
    offers = ["link", "unlink NUMBER"] if len(mine) > 1 else ["link"]
    dialogue.say(*lines or [devices.no_devices(_)], narration.prompt(_, offers))


def _link(dialogue: Dialogue, code: str) -> None:
    client = dialogue.client

    def link() -> None:
        dialogue.link_device(code)
        dialogue.say(devices.linked(dialogue.look.words, client.info.name))

    _ = dialogue.look.words
    if code:
        dialogue.confirm(devices.link_warning(_), link)
    elif dialogue.hidden:
        raise Refused(Code.NOT_ALLOWED, "Your codes are hidden. Type show first.")
    else:
        offer = client.device_code()
        dialogue.say(devices.offer(_, offer, client.now()))
        dialogue.say(_("In plain mode there, type: {command}", command=f"link {offer.code}"))


def _unlink(dialogue: Dialogue, text: str) -> None:
    numbered = {str(number): device for number, device in enumerate(dialogue.client.devices(), 1)}
    if (device := numbered.get(text)) is None:
        raise Refused(Code.BAD_REQUEST, "Type devices to see their numbers.")

    def unlink() -> None:
        dialogue.client.remove_device(device.id)
        _devices(dialogue, "")

    dialogue.confirm(devices.remove_warning(dialogue.look.words, device), unlink)


IN_LOBBY = (
    Command(f"quick [{'|'.join(LEVELS)}] [1-11] [maya] [short]", N_("Quick game against bots"), _quick),
    Command("learn", N_("Learn in two minutes"), lambda dialogue, _: dialogue.client.guided_game()),
    Command("open [table]", N_("Open a table"), _open),
    Command("share NAMES", N_("One device for everyone"), _share),
    Command("join TABLE [code]", N_("Join a table by name"), _join),
    Command("watch TABLE", N_("Watch a table"), _watch),
    Command("tables", N_("My tables, and the listed ones"), _tables),
    Command("name NAME", N_("Change my name"), _rename),
    Command("best", N_("Leaderboard"), _best),
    Command("records", N_("My records"), _records),
)
PROFILE = (
    Command("devices", N_("My keys and browsers"), _devices),
    Command("link [code]", N_("Get a code for another device, or use one from it"), _link),
    Command("unlink NUMBER", N_("Remove one of my devices"), _unlink),
    Command("forget [me]", N_("Forget me"), _forget),
)
