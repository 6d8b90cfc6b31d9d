"""The part before the @: `name`, `name+table` or `name+table+code`. Any part may be empty."""

from dataclasses import dataclass, field

from engine.refusal import Code, Refused
from engine.text import printable, table_name, tidy_name

CODE_LENGTH = 32  # room for a code that was typed with dashes


@dataclass(frozen=True, slots=True)
class LoginName:
    name: str  # valid, or ""
    table: str | None = None  # as typed
    code: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str) -> "LoginName":
        name, _, rest = text.partition("+")
        table, _, code = rest.partition("+")
        return cls(tidy_name(name), table or None, printable(code[:CODE_LENGTH]) or None)

    def checked_table(self) -> str | None:
        if self.table is None:
            if self.code:
                raise Refused(Code.BAD_NAME, "A code needs its table: name+table+code.")
            return None
        try:
            return table_name(self.table)
        except Refused as refused:
            raise Refused(
                Code.BAD_NAME,
                "A table's name has 1 to {limit} letters, digits, '-', '_' or '.', "
                "and starts with a letter or digit.",
                limit=refused.details["limit"],
            ) from None
