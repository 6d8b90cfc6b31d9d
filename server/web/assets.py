"""The files that the page loads, read and compressed once when the server starts."""

import gzip
import hashlib
from importlib.resources import files
from pathlib import PurePath

from aiohttp import hdrs, web

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

# textual-serve ships xterm.js inside one webpack bundle. Its entry module exports nothing, never reconnects,
# adds an inline style, fetches any address given as `?ping=` and lets output write the clipboard. So it is
# replaced by one that only hands out the libraries. The numbers are the modules' in the pinned version.
_ENTRY_MODULE = b'(()=>{"use strict";var e=i(72),'
_LIBRARIES = {"Terminal": 856, "FitAddon": 616, "CanvasAddon": 880, "Unicode11Addon": 544}


def _xterm_module(bundle: bytes) -> bytes:
    modules, _entry = bundle.split(_ENTRY_MODULE)
    exports = ",".join(f"{name}=i({number}).{name}" for name, number in _LIBRARIES.items())
    return f"export let {','.join(_LIBRARIES)};".encode() + modules + f"{exports}}})();".encode()


class Assets:
    def __init__(self) -> None:
        library = files("textual_serve") / "static"
        self._plain = {
            **{file.name: file.read_bytes() for file in (files("server.web") / "static").iterdir()},
            "xterm.js": _xterm_module((library / "js" / "textual.js").read_bytes()),
            "xterm.css": (library / "css" / "xterm.css").read_bytes(),
        }
        self._compressed = {name: gzip.compress(body) for name, body in self._plain.items()}
        digest = hashlib.sha256(b"".join(self._plain[name] for name in sorted(self._plain)))
        self._version = digest.hexdigest()[:12]
        self.path = f"/static/{self._version}"  # changes with the files, so they can be cached for good

    async def serve(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name not in self._plain or request.match_info["version"] != self._version:
            raise web.HTTPNotFound
        compress = "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, "")
        return web.Response(
            body=(self._compressed if compress else self._plain)[name],
            content_type=_TYPES[PurePath(name).suffix],
            charset="utf-8",
            headers={
                hdrs.CACHE_CONTROL: "public, max-age=31536000, immutable",
                hdrs.VARY: hdrs.ACCEPT_ENCODING,
                **({hdrs.CONTENT_ENCODING: "gzip"} if compress else {}),
            },
        )
