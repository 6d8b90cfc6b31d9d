"""Rejoin codes and table passwords. Only their hashes are stored."""

import hashlib
import hmac
import secrets
import unicodedata
from dataclasses import dataclass

from engine.refusal import Code, Refused

_CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32
_MISREAD = str.maketrans("OIL", "011", "- ")
CODE_LENGTH = 10  # 50 bits

# A few milliseconds, since anyone who connects can ask for it. The cost is stored with each hash.
_SCRYPT_COST = 2**10


@dataclass(frozen=True, repr=False, slots=True)
class Password:
    """A password that has been hashed, away from the event loop. No request's JSON can spell one."""

    hashed: str


def wrong_password() -> Refused:
    return Refused(Code.WRONG_PASSWORD, "That is not the table's password.")


def _bytes(text: str) -> bytes:
    return unicodedata.normalize("NFC", text[:256]).encode(errors="replace")


def new_code() -> str:
    return "".join(secrets.choice(_CODE_ALPHABET) for _ in range(CODE_LENGTH))


def spelled(code: str) -> str:
    """A typed code as it was issued."""
    return code.upper().translate(_MISREAD)


def hash_code(code: str) -> str:
    return hashlib.sha256(_bytes(spelled(code))).hexdigest()


def _scrypt(password: str, cost: int, salt: str) -> str:
    digest = hashlib.scrypt(_bytes(password), salt=bytes.fromhex(salt), n=cost, r=8, p=1, dklen=32)
    return f"scrypt${cost}${salt}${digest.hex()}"


def hash_password(password: str) -> str:
    return _scrypt(password, _SCRYPT_COST, secrets.token_hex(16))


def password_matches(password: str, hashed: str) -> bool:
    _, cost, salt, _ = hashed.split("$")
    return hmac.compare_digest(_scrypt(password, int(cost), salt), hashed)
