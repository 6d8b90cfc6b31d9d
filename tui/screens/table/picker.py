"""The value that I am about to claim or pass."""

from engine.game.dice import Value, parse_value, value_of
from engine.game.moves import Move
from engine.game.view import GameView
from engine.refusal import Code, Refused


class Picker:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.passing = False
        self.typed = ""
        self.unsure = False  # a key was not understood, and may have been meant as a value
        self._submitted = False
        self._stepped_to: Value | None = None

    def values(self, game: GameView) -> tuple[Value, ...]:
        return game.choices.passes if self.passing else game.choices.claims

    def value(self, game: GameView) -> Value | None:
        """None while it is half typed, or in doubt."""
        if self.typed:
            return parse_value(self.typed) if len(self.typed) == 2 else None
        return self._stepped_to or (None if self.unsure else self._default(game))

    def _default(self, game: GameView) -> Value | None:
        """The truth, if that is known and legal."""
        values, truth = self.values(game), value_of(game.dice) if game.dice else None
        return truth if truth in values else next(iter(values), None)

    def type(self, digit: str) -> None:
        """A third digit starts afresh, and so does one after a refusal."""
        self.typed = self.typed + digit if len(self.typed) == 1 and not self._submitted else digit
        self._submitted = False

    def doubt(self) -> None:
        self.typed, self.unsure, self._stepped_to = "", True, None

    def erase(self) -> None:
        self.typed = self.typed[:-1]

    def pick(self, value: Value) -> None:
        self.typed, self._stepped_to = "", value

    def step(self, game: GameView, step: int) -> None:
        values, current = self.values(game), self.value(game) or self._default(game)
        index = values.index(current) + step if current in values else 0
        self.pick(values[max(0, min(len(values) - 1, index))])

    def submit(self, game: GameView) -> Move:
        """A slip of the finger is refused, and stays, so that a second Enter cannot claim something else."""
        self._submitted = True
        value = parse_value(self.typed) if self.typed else self.value(game)
        if value is None:
            raise Refused(Code.BAD_VALUE, "Type the value first, or pick it with the arrows.")
        return Move("pass" if self.passing else "claim", value)
