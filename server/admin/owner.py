"""Lets root work in a home as the user who owns it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def as_owner_of(home: Path) -> Iterator[None]:
    """New files are then the owner's, and a link in the home leads only where the owner may go."""
    with ExitStack() as undo:
        if os.geteuid() == 0 and home.exists() and (status := home.stat()).st_uid:
            undo.callback(os.setgroups, os.getgroups())
            os.setgroups([])
            undo.callback(os.setegid, os.getegid())
            os.setegid(status.st_gid)
            undo.callback(os.seteuid, 0)
            os.seteuid(status.st_uid)
        yield
