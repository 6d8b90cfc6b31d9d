"""The command line's end of the socket."""

import socket
from pathlib import Path

import msgspec

from server.admin.address import socket_address
from server.admin.messages import AdminError, Answer, Reply, Request, Status

PATIENCE = 15.0


def ask(home: Path, request: Request) -> Answer:
    """Raises AdminError."""
    try:
        line = msgspec.json.encode(request) + b"\n"
    except UnicodeError:
        raise AdminError("That is not valid text. Check this terminal's encoding.") from None
    try:
        with socket.socket(socket.AF_UNIX) as link, socket_address(home) as address:
            link.settimeout(PATIENCE + (request.seconds if isinstance(request, Status) else 0))
            link.connect(address)
            link.sendall(line)
            with link.makefile("rb") as stream:
                reply = msgspec.json.decode(stream.readline(), type=Reply)
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        raise AdminError(f"No Mia server is running in {home}. Start it, or name its --home.") from None
    except PermissionError:
        raise AdminError(f"Only the user who runs the server in {home}, or root, may do that.") from None
    except (OSError, msgspec.DecodeError):
        raise AdminError(f"The server in {home} gave no answer. Look at its log.") from None
    if not reply.ok:
        raise AdminError(reply.answer)
    return reply.answer
