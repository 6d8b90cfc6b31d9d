"""Turns a client's bytes into Textual's input events. No part of a sequence or a paste becomes a plain key.

Textual's parser trusts its terminal: it dies on some sequences, types out those that it does not know,
and buffers a paste without limit. So input is framed here, and the parser sees one bounded sequence at a
time, with no state that could outlive it.
"""

import asyncio
import codecs
import re
import unicodedata
from collections.abc import Callable, Iterator

from textual import events
from textual._xterm_parser import XTermParser
from textual.keys import _character_to_key

ESCAPE_SECONDS = 0.06  # a lone Esc may yet be the start of an arrow key
PATIENCE_SECONDS = 10.0  # for the rest of a sequence or a paste
PASTE_KEPT = 1024
LONGEST_KEY = 24
JOINERS = ("\u200c", "\u200d")  # part of Persian words and of some emoji, though not printable

_ESCAPE = "\x1b"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_SEQUENCE = r"""\x1b\[M[^\x03]{3}               # an old-style mouse report
              | \x1b\[\[[A-E]                   # the Linux console's function keys
              | \x1b\[(?!M|\[)[ -?]*[@-~]       # a control sequence
              | \x1bO[0-9;]*[@-~]"""
_REPLY = r"\x1b[]P_^][^\x00-\x1f]*"  # a terminal's, up to its terminator
_TOKEN = re.compile(rf"\x1b?(?:{_SEQUENCE}) | {_REPLY}(?:\x07|\x1b\\)", re.VERBOSE)
_UNFINISHED = re.compile(rf"\x1b{{1,2}}(?:\[M[^\x03]{{0,2}}|\[\[|\[[ -?]*|O[0-9;]*|)\Z|{_REPLY}\x1b?\Z")
_BROKEN = re.compile(rf"\x1b{{1,2}}(?:\[[ -?]*|O[0-9;]*)|{_REPLY}")
_WITH_ALT = re.compile(r"\x1b[^\x03\x1b]")

InputEvent = events.InputEvent | events.Paste


class _Parser(XTermParser):
    # The cache on this method would keep every parser alive.
    _parse_extended_key = XTermParser._parse_extended_key.__wrapped__  # type: ignore[assignment]


def _event(token: str) -> InputEvent | None:
    if len(token) == 1 and token.isprintable():
        return events.Key(_character_to_key(token), token)
    if token in JOINERS or (len(token) == 1 and unicodedata.category(token) == "Cn"):  # or newer than Python
        return events.Key("joiner", token)
    if len(token) == 1 and unicodedata.category(token) == "Zs":
        return events.Key("space", " ")
    if token in ("\r", "\n"):
        return events.Key("enter", "\r")
    if token == _ESCAPE:
        return events.Key("escape", token)
    if _WITH_ALT.fullmatch(token) or token.startswith(2 * _ESCAPE):
        key = _event(token[1:])
        return events.Key(f"alt+{key.key}", None) if isinstance(key, events.Key) else None
    if len(token) > LONGEST_KEY:
        return None
    try:
        parsed = list(_Parser().feed(token))
    except (ValueError, ArithmeticError):
        return None
    # Anything else is a report, such as a typed resize, which must not be believed.
    event = parsed[0] if len(parsed) == 1 else None
    if isinstance(event, events.Key):
        return None if len(event.key) == 1 or event.is_printable else event
    return event if isinstance(event, events.MouseEvent) else None


class Keyboard:
    def __init__(self, deliver: Callable[[InputEvent], None]) -> None:
        self._deliver = deliver
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        self._pending = ""
        self._pasted: str | None = None
        self._after_return = self._after_escape = False
        self._timer: asyncio.TimerHandle | None = None

    def feed(self, data: bytes) -> None:
        self._stop_waiting()
        if text := self._decoder.decode(data):
            # On a bad link, the rest of an arrow key can come long after its Esc.
            late = self._after_escape and text[0] in "[O"
            self._pending, self._after_escape = _ESCAPE * late + self._pending + text, False
        for event in self._events():
            self._deliver(event)
        if self._pending or self._pasted is not None:
            wait = ESCAPE_SECONDS if self._pasted is None and self._only_escapes else PATIENCE_SECONDS
            self._timer = asyncio.get_running_loop().call_later(wait, self.give_up)

    def give_up(self) -> None:
        """Nothing more has come, so what is pending is all there is."""
        escapes = len(self._pending) * self._only_escapes
        pasted, self._pending, self._pasted = self._pasted, "", None
        if pasted is not None:
            self._deliver(events.Paste(pasted))
            return
        for _ in range(escapes):
            self._after_escape = True
            self._deliver(events.Key("escape", _ESCAPE))

    def close(self) -> None:
        self._stop_waiting()
        self._deliver = lambda _event: None

    @property
    def _only_escapes(self) -> bool:
        return not self._pending.strip(_ESCAPE)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _events(self) -> Iterator[InputEvent]:
        while self._pending:
            if self._pasted is not None:
                if not self._take_paste():
                    return
                pasted, self._pasted = self._pasted, None
                yield events.Paste(pasted)
            elif (token := self._take_token()) is None:
                return
            elif token.endswith(_PASTE_START):
                self._pasted = ""
            else:
                # CRLF is one Enter, even when a packet ends between the two.
                after_return, self._after_return = self._after_return, token.endswith("\r")
                if not (after_return and token in ("\n", "\0")) and (event := _event(token)):
                    yield event

    def _take_token(self) -> str | None:
        text = self._pending
        whole = _TOKEN.match(text)
        if not whole and _UNFINISHED.match(text):
            # Too long to be a key already, so only its end still matters.
            self._pending = text[:LONGEST_KEY] + text[LONGEST_KEY:][-1:]
            return None
        found = whole or _BROKEN.match(text) or _WITH_ALT.match(text)
        token = found[0] if found else text[0]
        self._pending = text[len(token) :]
        return token

    def _take_paste(self) -> bool:
        """Says whether the paste is over. Ctrl+C ends one too, and still counts as a key."""
        assert self._pasted is not None
        text = self._pending
        end = re.search(f"{re.escape(_PASTE_END)}|(?=\x03)", text)
        held = next((n for n in range(len(_PASTE_END) - 1, 0, -1) if text.endswith(_PASTE_END[:n])), 0)
        stop = end.start() if end else len(text) - held
        self._pasted = (self._pasted + text[:stop])[:PASTE_KEPT]
        self._pending = text[end.end() if end else stop :]
        return end is not None
