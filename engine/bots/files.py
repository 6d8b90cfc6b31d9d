"""The files that `engine.solver` writes. Each maps keys to lists, and each list is compressed on its own.

A file stays packed once it has been read. A move unpacks one list of a few kilobytes.
"""

import zlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Raw, msgpack

FOLDER = Path(__file__).with_name("tables")


def pack(lists: Mapping[str, Sequence[object]]) -> bytes:
    return msgpack.encode({key: zlib.compress(msgpack.encode(items), 9) for key, items in lists.items()})


def read_all() -> None:
    """So that no move has to wait for the disk."""
    for path in FOLDER.glob("*.bin"):
        _packed(path.stem)


def holds(file: str, key: str) -> bool:
    return key in _packed(file)


@lru_cache(maxsize=64)
def read(file: str, key: str) -> list[Raw]:
    return msgpack.decode(zlib.decompress(_packed(file)[key]), type=list[Raw])


@cache
def _packed(file: str) -> dict[str, memoryview]:
    return msgpack.decode((FOLDER / f"{file}.bin").read_bytes(), type=dict[str, memoryview])
