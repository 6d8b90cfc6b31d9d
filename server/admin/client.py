"""The command line's end of the socket."""

import os
import socket
from pathlib import Path

import msgspec

from server.admin.address import socket_address
from server.admin.messages import AdminError, Answer, Health, Reply, Request, Status
from server.storage.files import DATABASE_NAME

PATIENCE = 15.0


def home_nearby(home: Path) -> str | None:
    """`make run` serves from the checkout, which is not the default home."""
    if os.path.lexists(DATABASE_NAME) and home.resolve() != Path.cwd():
        return "This folder is a home: add `--home .` to use it."
    return None


def ask(home: Path, request: Request) -> Answer:
    """Raises AdminError."""
    try:
        line = msgspec.json.encode(request) + b"\n"
    except UnicodeError:
        raise AdminError("That is not valid text. Check this terminal's encoding.") from None
    try:
        with socket.socket(socket.AF_UNIX) as link, socket_address(home) as address:
            link.settimeout(PATIENCE + (request.seconds if isinstance(request, Status | Health) else 0))
            link.connect(address)
            link.sendall(line)
            with link.makefile("rb") as stream:
                reply = msgspec.json.decode(stream.readline(), type=Reply)
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        advice = home_nearby(home) or "Start it, or name its --home."
        raise AdminError(f"No Mia server is running in {home}. {advice}") from None
    except PermissionError:
        raise AdminError(f"Only the user who runs the server in {home}, or root, may do that.") from None
    except (OSError, msgspec.DecodeError):
        raise AdminError(f"The server in {home} gave no answer. Look at its log.") from None
    if not reply.ok:
        raise AdminError(reply.answer)
    return reply.answer
