"""Lets a letter with its marks take one character in a row: a private-use one, which no cleaned text has."""

from weakref import WeakValueDictionary

_PRIVATE_USE = range(0xF0000, 0x10FFFE)
_TRIES = 8


class _Cluster(str):
    """Unlike `str`, it can be held weakly."""


_in_use: WeakValueDictionary[int, _Cluster] = WeakValueDictionary()


def placeholder(cluster: str, spelling: dict[int, str]) -> str:
    """Enters it in `spelling`. While that entry or a copy lives, it stands for no other cluster.

    When none is free, the letter goes without its marks.
    """
    for attempt in range(_TRIES):
        code = _PRIVATE_USE[hash((cluster, attempt)) % len(_PRIVATE_USE)]
        holder = _in_use.setdefault(code, _Cluster(cluster))
        if holder == cluster:
            spelling[code] = holder
            return chr(code)
    return cluster[0]
