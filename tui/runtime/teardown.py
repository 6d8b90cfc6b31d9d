"""Frees closed screens at once. They are full of cycles, which only a full garbage collection would find."""

from textual._styles_cache import StylesCache
from textual.cache import LRUCache

COMPONENTS = "_component_nodes"  # where a widget keeps the nodes that its parts are styled through


def take_apart(*nodes: object) -> None:
    for node in nodes:
        take_apart(*vars(node).get(COMPONENTS, {}).values())
        for value in vars(node).values():
            if type(value) is LRUCache:  # whose entries are a ring of lists
                for entry in value._cache.values():
                    entry.clear()
            elif type(value) is StylesCache:  # which Textual keeps as the key of a global cache
                value.clear()
        vars(node).clear()
