"""A stylesheet that is parsed once for each theme, and not once for each app."""

from functools import cache

from textual.css.model import RuleSet
from textual.css.stylesheet import Stylesheet
from textual.css.types import CSSLocation
from textual.dom import DOMNode

from tui.runtime.teardown import COMPONENTS


@cache
def _parser_for(variables: frozenset[tuple[str, str]]) -> Stylesheet:
    """A stylesheet that serves only for its cache of parsed sources."""
    return Stylesheet(variables=dict(variables))


class SharedStylesheet(Stylesheet):
    def __init__(self, variables: dict[str, str]) -> None:
        super().__init__()
        self.set_variables(variables)

    def set_variables(self, variables: dict[str, str]) -> None:
        super().set_variables(variables)
        self._parser = _parser_for(frozenset(variables.items()))

    def _parse_rules(
        self,
        css: str,
        read_from: CSSLocation,
        is_default_rules: bool = False,
        tie_breaker: int = 0,
        scope: str = "",
    ) -> list[RuleSet]:
        return self._parser._parse_rules(css, read_from, is_default_rules, tie_breaker, scope)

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
