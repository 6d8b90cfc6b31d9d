"""Finds the messages that players can see, and brings the catalogues in tui/locales up to date.

Run it with `make catalogues`. Babel's own extractor treats f-strings differently from one Python to the next,
so this reads the syntax tree and leaves only the file format to Babel.
"""

import ast
import io
import re
from collections import defaultdict
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from tui.text.language import LANGUAGES

ROOT = Path(__file__).parents[2]
TRANSLATED = [language for language in LANGUAGES if language != "en"]

PACKAGES = ("engine", "tui", "server")
# Programs and the host get English, and so does a connection, which has no locale until it opens a session.
ONLY_IN_ENGLISH = ("engine/arena.py", "server/api", "server/commands/arena.py", "server/ssh/connection.py")
# Which arguments of each call are messages.
KEYWORDS = {"_": (0,), "N_": (0,), "words": (0,), "plural": (0, 1), "Refused": (1,)}
KEYWORDS |= {"Need": (1,), "TableNeed": (1,)}

HEADER = """\
# Mia in {language}. The translations are model-written.
# `make catalogues` adds new messages and drops unused ones.
# Keep {{placeholders}}, keys, plain-mode commands and option keys as they are."""
# Babel would fill the other fields with stand-in names, addresses and the time of day.
_UNUSED_FIELDS = re.compile(
    r'^"(Project-Id-Version|Report-Msgid-Bugs-To|POT-Creation-Date|PO-Revision-Date'
    r'|Last-Translator|Language-Team|Generated-By):.*"\n',
    re.MULTILINE,
)


def messages_in(source):
    """A message is a string, or a pair of them for singular and plural."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        places = KEYWORDS.get(getattr(call.func, "id", None) or getattr(call.func, "attr", None), ())
        texts = [
            argument.value
            for place, argument in enumerate(call.args)
            if place in places and isinstance(argument, ast.Constant) and isinstance(argument.value, str)
        ]
        if texts and len(texts) == len(places):
            yield tuple(texts) if len(texts) > 1 else texts[0]


def extracted():
    """Each message, in the order of the source, with the files that use it."""
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    files = defaultdict(list)
    for name in sorted(path.relative_to(ROOT).as_posix() for path in paths):
        if not name.startswith(ONLY_IN_ENGLISH):
            for message in dict.fromkeys(messages_in((ROOT / name).read_bytes())):
                files[message].append(name)
    return dict(files)


def path_of(language):
    return ROOT / "tui" / "locales" / f"{language}.po"


def read(language):
    path = path_of(language)
    return read_po(io.BytesIO(path.read_bytes())) if path.exists() else Catalog(language)


def updated(old, messages):
    """The text of a catalogue with just these messages. A changed message starts empty: no guesses."""
    catalogue = Catalog(
        old.locale,
        header_comment=HEADER.format(language=old.locale.english_name),
        fuzzy=False,
    )
    # The file's own rule stands, because Babel's has changed between its releases.
    catalogue.mime_headers = [("Plural-Forms", old.plural_forms)]
    for message, files in messages.items():
        entry = catalogue.add(message, locations=[(name, None) for name in files])
        entry.flags.clear()  # Babel's guesses at the format, which the tests check instead
        known = old.get(message)
        if known and known.id == message and not known.fuzzy:
            entry.string, entry.user_comments = known.string, known.user_comments
    written = io.BytesIO()
    write_po(written, catalogue, width=110, include_lineno=False)
    return _UNUSED_FIELDS.sub("", written.getvalue().decode()).rstrip("\n") + "\n"


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def untranslated(catalogue):
    return [entry.id for entry in catalogue if entry.id and not all(forms(entry.string))]


def update_all():
    messages = extracted()
    for language in TRANSLATED:
        path = path_of(language)
        path.write_bytes(updated(read(language), messages).encode())
        left = untranslated(read(language))
        print(f"{path.relative_to(ROOT)}: {len(messages)} messages, {len(left)} to translate")


if __name__ == "__main__":
    update_all()
