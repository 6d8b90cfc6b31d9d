"""Frees closed screens at once. Each is a knot of cycles, which only a full collection would find."""


def take_apart(*nodes: object) -> None:
    for node in nodes:
        vars(node).clear()
