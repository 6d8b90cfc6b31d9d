"""Frees closed screens at once. Each is a knot of cycles, which only a full collection would find."""

from textual.cache import LRUCache

COMPONENTS = "_component_nodes"  # where a widget keeps the nodes that its parts are styled through


def take_apart(*nodes: object) -> None:
    for node in nodes:
        take_apart(*vars(node).get(COMPONENTS, {}).values())
        for value in vars(node).values():
            if type(value) is LRUCache:
                value.clear()
        vars(node).clear()
