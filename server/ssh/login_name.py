"""The part before the @: `name`, `name+table` or `name+table+code`. Any part may be empty.

The code is a guest's rejoin code, or an invitation.
"""

import re
from dataclasses import dataclass, field

from engine.refusal import Code, Refused
from engine.text import TABLE_NAME_LENGTH, printable, table_name, tidy_name
from server.storage.invitations import is_token

CODE_LENGTH = 32  # room for a code that was typed with dashes

# In an ssh:// address, OpenSSH turns each + into a space. Nobody's name looks like these.
_SURELY_MEANT_PLUS = re.compile(r" \S+|\S* \S* (?:[0-9A-HJKMNP-TV-Z]{10}){1,2}")


@dataclass(frozen=True, slots=True)
class LoginName:
    name: str  # valid, or ""
    table: str | None = None  # as typed
    code: str | None = field(default=None, repr=False)
    perhaps_meant: str | None = None  # "ana+kitchen" for "ana kitchen", which may also be a full name

    @classmethod
    def parse(cls, text: str) -> "LoginName":
        if "+" not in text and _SURELY_MEANT_PLUS.fullmatch(text):
            text = text.replace(" ", "+")
        name, _, rest = text.partition("+")
        table, _, code = rest.partition("+")
        return cls(tidy_name(name), table or None, printable(code[:CODE_LENGTH]) or None, _with_plus(text))

    def checked_table(self) -> str | None:
        if self.table is None:
            if self.code and not is_token(self.code):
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


def _with_plus(text: str) -> str | None:
    name, _, table = text.partition(" ")
    if name and table and tidy_name(name) == name and tidy_name(table, TABLE_NAME_LENGTH) == table:
        return f"{name}+{table}"
    return None
