"""How a crash is written in the log."""

import traceback
from pathlib import PurePath

FRAMES_SHOWN = 12


def describe_crash(error: BaseException) -> str:
    """The kind and the place. An exception's own text may quote dice, chat or a password."""
    frames = reversed(traceback.extract_tb(error.__traceback__, limit=-FRAMES_SHOWN))
    places = (f"{'/'.join(PurePath(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames)
    return f"error={type(error).__name__} at={'<'.join(places)}"
