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
from tui.plain.command import PlainCommand
from tui.plain.conversation import PlainConversation
from tui.text import devices, records, review
from tui.text.language import N_


def _quick(conversation: PlainConversation, text: str) -> None:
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
    conversation.client.quick_game(
        next((level for level in LEVELS if level in words), "normal"),
        next((int(word) for word in words if word in counts), 2),
        {"preset": rules.preset, **changes_for(rules, "short" if "short" in words else "full")},
    )


def _go_elsewhere(conversation: PlainConversation, go: Callable[[], object]) -> None:
    """For commands that take any text. In company, "open the cup" or "share it, please" may be chat."""
    view = conversation.view
    if view and len(view.seats) + len(view.spectators) > 1:
        conversation.confirm(conversation.look.words("Leave this table for a new one?"), go)
    else:
        go()


def _open(conversation: PlainConversation, text: str) -> None:
    if text:
        _go_elsewhere(conversation, partial(conversation.client.open_table, typed_table_name(text)))
    else:
        conversation.client.open_table()


def _share(conversation: PlainConversation, text: str) -> None:
    """Any two words are names, so at a table a sentence that begins with "share" must not leave it."""
    if conversation.client.handle:
        raise Refused(Code.NOT_ALLOWED, "You have a seat at this table. Leave it first.")
    conversation.client.shared_table(text)


def _join(conversation: PlainConversation, text: str) -> None:
    table, *code = text.replace("+", " ").split() or [text]
    try:
        conversation.go_to(table, code=code[0] if code else None)
    except Refused as refused:
        if refused.code is not Code.NO_SUCH_TABLE or not code or "+" in text:
            raise
        try:
            conversation.go_to(typed_table_name(text))  # as `open` took a name of several words
        except Refused:
            raise refused from None  # which does not repeat what may be a code


def _watch(conversation: PlainConversation, text: str) -> None:
    conversation.go_to(typed_table_name(text), watch=True)


def _tables(conversation: PlainConversation, _text: str) -> None:
    conversation.say(*narration.lobby(conversation.look.words, conversation.client.listings()))


def _rename(conversation: PlainConversation, text: str) -> None:
    conversation.client.rename(typed_name(text))
    conversation.say(conversation.look.words("You are now {name}.", name=conversation.client.info.name))


def _best(conversation: PlainConversation, _text: str) -> None:
    _ = conversation.look.words
    lines = [
        f"{place}. {each.name}. " + " ".join(records.standing(_, each))
        for place, each in enumerate(conversation.client.leaderboard(), 1)
    ]
    conversation.say(*lines or [records.no_standings(_)])


def _records(conversation: PlainConversation, _text: str) -> None:
    _, mine = conversation.look.words, conversation.client.records()
    conversation.say(*records.figures(_, mine))
    if mine.past_games:
        conversation.say(*review.as_lines(review.of_records(_, mine.notes)))
    for number, game in enumerate(mine.past_games, 1):
        conversation.say(f"recap {number}: " + ", ".join(records.past_game(_, game)))


def _forget(conversation: PlainConversation, text: str) -> None:
    _ = conversation.look.words
    if text.lower() == "me":
        conversation.client.forget_me()
        conversation.say(_("You are forgotten."))
    else:
        conversation.say(records.forget_warning(_), narration.prompt(_, ["forget me"]))


def _devices(conversation: PlainConversation, _text: str) -> None:
    _, mine = conversation.look.words, conversation.client.devices()
    lines = [f"{number}. {devices.line(_, device)}" for number, device in enumerate(mine, 1)]
    offers = ["link", "unlink NUMBER"] if len(mine) > 1 else ["link"]
    conversation.say(*lines or [devices.no_devices(_)], narration.prompt(_, offers))


def _link(conversation: PlainConversation, code: str) -> None:
    client = conversation.client

    def link() -> None:
        conversation.link_device(code)
        conversation.say(devices.linked(conversation.look.words, client.info.name))

    _ = conversation.look.words
    if code:
        conversation.confirm(devices.link_warning(_), link)
    elif conversation.hidden:
        raise Refused(Code.NOT_ALLOWED, "Your codes are hidden. Type show first.")
    else:
        offer = client.device_code()
        conversation.say(devices.offer(_, offer, client.now()))
        conversation.say(_("In plain mode there, type: {command}", command=f"link {offer.code}"))


def _unlink(conversation: PlainConversation, text: str) -> None:
    numbered = {str(number): device for number, device in enumerate(conversation.client.devices(), 1)}
    if (device := numbered.get(text)) is None:
        raise Refused(Code.BAD_REQUEST, "Type devices to see their numbers.")

    def unlink() -> None:
        conversation.client.remove_device(device.id)
        _devices(conversation, "")

    conversation.confirm(devices.remove_warning(conversation.look.words, device), unlink)


IN_LOBBY = (
    PlainCommand(f"quick [{'|'.join(LEVELS)}] [1-11] [maya] [short]", N_("Quick game against bots"), _quick),
    PlainCommand(
        "learn", N_("Learn in two minutes"), lambda conversation, _: conversation.client.guided_game()
    ),
    PlainCommand("open [table]", N_("Open a table"), _open),
    PlainCommand("share NAMES", N_("One device for everyone"), _share),
    PlainCommand("join TABLE [code]", N_("Join a table by name"), _join),
    PlainCommand("watch TABLE", N_("Watch a table"), _watch),
    PlainCommand("tables", N_("My tables, and the listed ones"), _tables),
    PlainCommand("name NAME", N_("Change my name"), _rename),
    PlainCommand("best", N_("Leaderboard"), _best),
    PlainCommand("records", N_("My records"), _records),
)
PROFILE = (
    PlainCommand("devices", N_("My keys and browsers"), _devices),
    PlainCommand("link [code]", N_("Get a code for another device, or use one from it"), _link),
    PlainCommand("unlink NUMBER", N_("Remove one of my devices"), _unlink),
    PlainCommand("forget [me]", N_("Forget me"), _forget),
)
