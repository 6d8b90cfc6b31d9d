"""The folder in which a server keeps its keys, settings and database."""

import os
from pathlib import Path

import platformdirs


class HostError(Exception):
    """Something that the host must put right. Its text is one line that says what and how."""


def file_advice(error: OSError) -> str:
    """What went wrong with one of the home's files, and what to do."""
    if isinstance(error, PermissionError):
        advice = "Give it and its folder to the user who runs Mia, with chown."
    elif isinstance(error, IsADirectoryError | NotADirectoryError | FileExistsError | FileNotFoundError):
        advice = "Move away the file, folder or broken link that is in its way."
    else:
        advice = "Check that the disk works, has room and can be written to."
    return f"{error.strerror}. {advice}"


def default_home() -> Path:
    return platformdirs.user_data_path("mia", appauthor=False)


def resolve_home(flag: str | Path | None = None) -> Path:
    """`--home`, else MIA_HOME, else the platform's data folder."""
    chosen = flag or os.environ.get("MIA_HOME") or default_home()
    return Path(chosen).expanduser().absolute()


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes())


def decode_text(data: bytes) -> str:
    """A file as editors and shells save it: with any line ending, any BOM, or in Windows' code page."""
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    # `cat a b` leaves b's BOM in the middle.
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
