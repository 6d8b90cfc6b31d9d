"""A stylesheet that is parsed and matched once for each theme, and not once for each app."""

from collections.abc import Hashable
from functools import cache
from typing import Any, NamedTuple

from textual.cache import LRUCache
from textual.css.model import RuleSet
from textual.css.styles import RulesMap
from textual.css.stylesheet import Stylesheet
from textual.css.types import CSSLocation
from textual.dom import DOMNode

from tui.runtime.teardown import COMPONENTS

MATCHES_KEPT = 4096


class _Match(NamedTuple):
    rules: RulesMap
    has_hover_style: bool


class _Shared(NamedTuple):
    parser: Stylesheet  # serves only for its cache of parsed sources
    matches: LRUCache[Hashable, _Match]


@cache
def _shared_for(variables: frozenset[tuple[str, str]]) -> _Shared:
    return _Shared(Stylesheet(variables=dict(variables)), LRUCache(MATCHES_KEPT))


def _path(node: DOMNode) -> Hashable:
    """All that a selector can ask, except a node's place among its siblings, and focus-within."""
    return tuple(
        (type(each), each.id, each.classes, each._pseudo_classes_cache_key) for each in node.css_path_nodes
    )


class SharedStylesheet(Stylesheet):
    def __init__(self, variables: dict[str, str]) -> None:
        super().__init__()
        self.set_variables(variables)

    def set_variables(self, variables: dict[str, str]) -> None:
        super().set_variables(variables)
        self._shared = _shared_for(frozenset(variables.items()))

    def _parse_rules(
        self,
        css: str,
        read_from: CSSLocation,
        is_default_rules: bool = False,
        tie_breaker: int = 0,
        scope: str = "",
    ) -> list[RuleSet]:
        return self._shared.parser._parse_rules(css, read_from, is_default_rules, tie_breaker, scope)

    def apply(self, node: DOMNode, *, animate: bool = False, cache: Any = None) -> None:
        path, styles = _path(node), node.styles.base
        if (match := self._shared.matches.get(path)) is None:
            super().apply(node)
            if not (node._has_focus_within or node._has_order_style or node._has_odd_or_even):
                self._shared.matches[path] = _Match(styles.get_rules(), node._has_hover_style)
            return
        node._has_hover_style = match.has_hover_style
        rules = styles.get_rules()
        if not rules and not node.is_running:
            styles.merge_rules(match.rules)  # these have been checked, and there is nothing to refresh yet
        elif rules != match.rules:
            for name in rules.keys() | match.rules.keys():  # Textual would set the unchanged too
                if rules.get(name) != (value := match.rules.get(name)):
                    setattr(styles, name, value)
        node.notify_style_update()
        self._process_component_classes(node)

    def _process_component_classes(self, node: DOMNode) -> None:
        """Textual styles each component through a new node each time, and each of those is a cycle."""
        if not (names := node._get_component_classes()):
            return
        components: dict[str, DOMNode] = vars(node).setdefault(COMPONENTS, {})
        changed = False
        for name in names:
            if name not in components:
                components[name] = DOMNode(classes=name)
                components[name]._attach(node)
            styles = node._component_styles[name] = components[name].styles
            before = styles.base.get_rules()
            self.apply(components[name])
            changed |= before != styles.base.get_rules()
        if changed:
            node.refresh()

    def reparse(self) -> None:
        """Textual's would make a plain stylesheet, with an empty cache."""
        self.parse()
