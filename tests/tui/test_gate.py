"""The rules for words, bursts and double taps, without any screen."""

import pytest
from textual import events
from textual.message import Message

from tests.support.clock import FakeClock
from tests.tui.openers import OPENERS
from tui.input.gate import Dropped, Focus, Gate, Word
from tui.input.pauses import Pause, Pauses
from tui.runtime import Keyboard

TABLE, CHAT = Focus("table", 1, "kitchen"), Focus("text", 1, "kitchen")
DIALOG, QUESTION, LOBBY = Focus("menu", 2, "kitchen"), Focus("question", 3, "kitchen"), Focus("lobby", 4)
OPENED_BY = {"t": CHAT, "o": DIALOG, "e": QUESTION}
GAPS = (0, 0.03, 0.12, 0.3)


class Typist:
    """`pressed` has the keys that got through to anything but the chat line, which is `draft`."""

    def __init__(self, focus=TABLE, *, beat=True):
        self.focus, self.beat = focus, beat
        self.pressed, self.draft, self.dropped = "", "", 0
        self.gate, self.clock, self.pauses = Gate(), FakeClock(), Pauses(self.take)
        self.pauses.call_later = self.clock.call_later
        self.keyboard = Keyboard(self.arrive)

    def arrive(self, event):
        self.pauses.note(event)
        self.take(event)

    def take(self, event):
        meant = self.gate.take(event, self.focus, beat=self.beat)
        self.pauses.note_meant(event, meant)
        for message in meant:
            match message:
                case Word():
                    self.focus, self.draft = CHAT, self.draft.removesuffix(message.replaces) + message.text
                case events.Key() if self.focus == CHAT:
                    self.draft += message.character
                case events.Key():
                    self.pressed += message.character or f"<{message.key}>"
                    self.focus = OPENED_BY.get(self.pressed[-1].lower(), self.focus)
                case events.MouseUp():
                    self.pressed += "<tap>"
                case Dropped():
                    self.dropped += 1

    def type(self, text, gap=0.1):
        for character in text:
            self.keyboard.feed(character.encode())
            self.keyboard.give_up()
            self.clock.advance(gap)
        return self

    def tap(self, x, gap):
        self.keyboard.feed(f"\x1b[<0;{x};20M\x1b[<0;{x};20m".encode())
        self.clock.advance(gap)

    def pause(self):
        self.clock.advance(1)
        return self


@pytest.mark.parametrize("gap", GAPS)
async def test_every_opener_reaches_the_chat_whole(gap):
    assert len(set(OPENERS)) == 300
    for opener in OPENERS:
        typist = Typist().type(opener + "\r", gap).pause()
        assert typist.draft == opener + "\r"
        assert set(typist.pressed.lower()) <= set("tokmwvcx?+1256éàç"), opener  # these only show something


@pytest.mark.parametrize("gap", GAPS)
@pytest.mark.parametrize(
    "keys", ["r54\r", "b62\r", "p54\r", "rb61\r", "R\r", "54\r", "ré&\r", "aas", "a3a1s"]
)
async def test_what_players_type_in_one_go_is_keys(keys, gap):
    typist = Typist().type(keys, gap).pause()
    assert (typist.pressed, typist.draft) == (keys, "")


@pytest.mark.parametrize("said", ["hello", "hi", "really", "oh no", "Hello"])
async def test_a_t_opens_the_chat_and_is_not_said(said):
    assert Typist().type(f"t{said}\r").draft == f"{said}\r"


@pytest.mark.parametrize("said", ["they", "there", "thanks!", "t'as vu", "Tuesday"])
async def test_a_word_keeps_its_t(said):
    assert Typist().type(f"{said}\r").draft == f"{said}\r"


async def test_a_letter_waits_one_beat():
    typist = Typist().type("l", 0.34)
    assert typist.pressed == ""
    typist.clock.advance(0.02)
    assert typist.pressed == "l"


@pytest.mark.parametrize(
    ("keys", "pressed"),
    [("r5", "r5"), ("l\r", "l"), ("h\r", "h"), ("r\t", "r\t"), ("e\t", "e"), ("?", "?"), ("5", "5")],
)
async def test_what_cannot_begin_a_word_does_not_wait(keys, pressed):
    assert Typist().type(keys, 0).pressed == pressed


@pytest.mark.parametrize("key", ["\x1b", "\x7f"])
async def test_a_held_letter_can_be_taken_back(key):
    assert Typist().type("l" + key).pause().pressed == ""


@pytest.mark.parametrize("focus", [TABLE, LOBBY, QUESTION])
async def test_a_held_letter_does_not_swallow_a_control_key(focus):
    assert Typist(focus).type("n\x03").pressed == "n\x03"


async def test_without_the_beat_every_key_is_pressed_at_once():
    assert Typist(beat=False).type("lr54\r", 0).pressed == "lr54\r"


@pytest.mark.parametrize(("key", "pressed"), [("l", ""), ("y", ""), ("h", "h")])
async def test_a_held_move_is_dropped_when_the_game_moves_on(key, pressed):
    typist = Typist().type(key)
    typist.focus = TABLE._replace(step=1)
    assert typist.pause().pressed == pressed


@pytest.mark.parametrize("beat", [True, False])
@pytest.mark.parametrize("closed", [CHAT, DIALOG, QUESTION])
@pytest.mark.parametrize("rest", ["66\r", "\r", "l", "r54\r", "b\r"])
async def test_what_follows_a_closing_key_makes_no_move(closed, rest, beat):
    typist = Typist(closed, beat=beat).type("\r", 0.3)
    typist.focus, typist.pressed = TABLE, ""
    assert typist.type(rest, 0.3).pause().pressed == ""
    assert typist.dropped
    assert typist.type("l").pause().pressed == "l"


@pytest.mark.parametrize("now", [QUESTION, LOBBY])
async def test_a_burst_answers_no_question_and_does_not_run_on_into_the_lobby(now):
    typist = Typist(DIALOG).type("\r")
    typist.focus, typist.pressed = now, ""
    assert typist.type("yq\r\x03").pause().type("y").pause().pressed == "\x03y"


@pytest.mark.parametrize(("gap", "pressed"), [(0.4, "e"), (0.65, "e"), (0.75, "ey")])
async def test_a_question_takes_no_answer_in_its_first_beat(gap, pressed):
    assert Typist().type("ey", gap).pause().pressed == pressed


@pytest.mark.parametrize("gap", GAPS)
@pytest.mark.parametrize("focus", [LOBBY, QUESTION])
async def test_no_word_chooses_anything_in_the_lobby_or_answers_a_question(focus, gap):
    for opener in filter(lambda opener: opener[0].isalpha(), OPENERS):
        assert Typist(focus).type(opener + "\r", gap).pause().pressed == "", opener


@pytest.mark.parametrize(
    ("focus", "keys", "pressed"),
    [(LOBBY, "p\r", "p\r"), (LOBBY, "?", "?"), (LOBBY, "q\x1b", ""), (QUESTION, "n\r", "n")],
)
async def test_a_choice_can_be_hurried_or_taken_back(focus, keys, pressed):
    assert Typist(focus).type(keys, 0).pressed == pressed


@pytest.mark.parametrize(
    ("gap", "x", "then", "taps"),
    [
        (0.05, 10, TABLE, 1),
        (0.5, 12, TABLE, 1),
        (0.7, 10, TABLE, 2),
        (0.2, 30, TABLE, 2),
        (0.2, 10, DIALOG, 2),
    ],
)
async def test_a_second_tap_counts_if_it_is_late_or_elsewhere_or_nothing_has_changed(gap, x, then, taps):
    typist = Typist(DIALOG)
    typist.tap(10, gap)
    typist.focus = then
    typist.tap(x, gap)
    assert typist.pressed == "<tap>" * taps


async def test_a_button_between_two_keys_keeps_them_from_being_a_word():
    typist = Typist().type("?")
    typist.arrive(Message())
    assert (typist.type("?").pressed, typist.draft) == ("??", "")


@pytest.mark.parametrize("focus", [TABLE, LOBBY, QUESTION, DIALOG])
@pytest.mark.parametrize("keys", ["l", "r54", "y", "hey", "thanks", "tok", "5", "\r", "o"])
async def test_a_burst_is_empty_exactly_when_its_pause_would_hand_nothing_on(focus, keys):
    asked, paused = Typist(focus).type(keys), Typist(focus).type(keys)
    is_empty = not paused.gate.take(Pause(), paused.focus)
    assert asked.gate.end_burst_if_empty() == is_empty
    assert not is_empty or vars(asked.gate) == vars(paused.gate)
