"""Frees closed screens at once. Each is a knot of cycles, which only a full collection would find."""

COMPONENTS = (
    "_component_nodes"  # the attribute that holds the nodes through which a widget's parts are styled
)


def take_apart(*nodes: object) -> None:
    for node in nodes:
        take_apart(*vars(node).get(COMPONENTS, {}).values())
        vars(node).clear()
