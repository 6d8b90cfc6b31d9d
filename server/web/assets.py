"""The files that the page loads, read and compressed once when the server starts."""

import gzip
import hashlib
import re
from importlib.resources import files
from pathlib import PurePath

from aiohttp import hdrs, web

_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/manifest+json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}

# textual-serve ships xterm.js inside one webpack bundle. Its entry module exports nothing, never reconnects,
# adds an inline style, fetches any address given as `?ping=` and lets output write the clipboard. So it is
# replaced by one that only hands out the libraries. The numbers are the modules' in the pinned version.
_ENTRY_MODULE = b'(()=>{"use strict";var e=i(72),'
_LIBRARIES = {"Terminal": 856, "FitAddon": 616, "CanvasAddon": 880, "Unicode11Addon": 544}
_UNUSED_MODULES = re.compile(rb",180:e=>\{var t;self,.*?(?=,544:)", re.DOTALL)  # WebGL and the clipboard

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)
_NOT_SENT = re.compile(r"^ *//.*\n|^export |^ +", re.MULTILINE)


def _xterm_module(bundle: bytes) -> bytes:
    modules, _entry = _UNUSED_MODULES.sub(b"", bundle, count=1).split(_ENTRY_MODULE)
    exports = ",".join(f"{name}=i({number}).{name}" for name, number in _LIBRARIES.items())
    return f"export let {','.join(_LIBRARIES)};".encode() + modules + f"{exports}}})();".encode()


def _joined(name: str, seen: set[str]) -> str:
    """A script with all that it imports, as one file, because each import would cost a round of requests.

    The scripts then share one scope, so no two may define the same name.
    """
    if name in seen:
        return ""
    seen.add(name)
    source = (files("server.web") / "scripts" / name).read_text(encoding="utf-8")
    return _IMPORT.sub(lambda found: _joined(found[1], seen), _NOT_SENT.sub("", source))


class Assets:
    def __init__(self) -> None:
        library = files("textual_serve") / "static"
        self._plain = {file.name: file.read_bytes() for file in (files("server.web") / "static").iterdir()}
        self._plain["page.js"] = _joined("main.js", set()).encode()
        self._plain["page.css"] = (library / "css" / "xterm.css").read_bytes() + self._plain["page.css"]
        self._plain["xterm.js"] = _xterm_module((library / "js" / "textual.js").read_bytes())
        self._compressed = {name: gzip.compress(body) for name, body in self._plain.items()}
        digest = hashlib.sha256(b"".join(self._plain[name] for name in sorted(self._plain)))
        self._version = digest.hexdigest()[:12]
        self.path = f"/static/{self._version}"  # changes with the files, so they can be cached for good

    async def serve(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name not in self._plain or request.match_info["version"] != self._version:
            raise web.HTTPNotFound
        return self._response(request, name, "public, max-age=31536000, immutable")

    async def serve_worker(self, request: web.Request) -> web.Response:
        """A browser keeps a service worker by its address, so that must not change with the version."""
        return self._response(request, "worker.js", "no-cache")

    def _response(self, request: web.Request, name: str, caching: str) -> web.Response:
        compress = "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, "")
        return web.Response(
            body=(self._compressed if compress else self._plain)[name],
            headers={
                hdrs.CONTENT_TYPE: _TYPES[PurePath(name).suffix],
                hdrs.CACHE_CONTROL: caching,
                hdrs.VARY: hdrs.ACCEPT_ENCODING,
                **({hdrs.CONTENT_ENCODING: "gzip"} if compress else {}),
            },
        )
