"""A stylesheet that is parsed once for each theme, and not once for each app."""

from functools import cache

from textual.css.model import RuleSet
from textual.css.stylesheet import Stylesheet
from textual.css.types import CSSLocation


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

    def reparse(self) -> None:
        """Textual's would make a plain stylesheet, with an empty cache."""
        self.parse()
