"""A browser is known by a random secret in a cookie. Only its hash goes any further than this file."""

import hashlib
import re
import secrets

from aiohttp import web

KEPT_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it
_SECRET = re.compile(r"[\w-]{43}", re.ASCII)


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def name(*, secure: bool) -> str:
    """Browsers let no other subdomain, and no plain HTTP page, set a cookie with this prefix."""
    return "__Host-mia" if secure else "mia"


def device_for(secret: str) -> str:
    return f"browser:{hashlib.sha256(secret.encode()).hexdigest()}"


def device_of(request: web.Request, *, secure: bool) -> str | None:
    secret = _secret_of(request, secure=secure)
    return secret and device_for(secret)


def renew(request: web.Request, response: web.Response, *, secure: bool) -> None:
    # Lax, because with Strict a link from a chat would arrive without the cookie, and be given a new one.
    response.set_cookie(
        name(secure=secure),
        _secret_of(request, secure=secure) or new_secret(),
        max_age=KEPT_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=secure,
    )


def _secret_of(request: web.Request, *, secure: bool) -> str | None:
    secret = request.cookies.get(name(secure=secure), "")
    return secret if _SECRET.fullmatch(secret) else None
