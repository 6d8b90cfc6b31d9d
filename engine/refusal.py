"""How the engine says no: a code for programs and a sentence for people."""

from enum import StrEnum, auto


class Code(StrEnum):
    """The API's error codes. Released ones keep their spelling and meaning."""

    BAD_REQUEST = auto()
    BAD_NAME = auto()
    BAD_OPTION = auto()
    BAD_VALUE = auto()
    TOO_LONG = auto()
    NOT_AT_TABLE = auto()
    NOT_SEATED = auto()
    NOT_OWNER = auto()
    NOT_PLAYING = auto()
    NOT_YOUR_TURN = auto()
    STALE_STEP = auto()
    ILLEGAL_MOVE = auto()
    GAME_RUNNING = auto()
    TOO_FEW_PLAYERS = auto()
    TABLE_FULL = auto()
    NO_SUCH_TABLE = auto()
    NO_SUCH_PLAYER = auto()
    NAME_TAKEN = auto()
    PASSWORD_NEEDED = auto()
    WRONG_PASSWORD = auto()
    WRONG_CODE = auto()
    KICKED = auto()
    NOT_ALLOWED = auto()
    TOO_FAST = auto()
    LIMIT_REACHED = auto()
    UNAVAILABLE = auto()


class Refused(Exception):
    """A request that changed nothing. `template` is a gettext message, so each viewer can word it."""

    def __init__(self, code: Code, template: str, /, **details: object) -> None:
        super().__init__(template.format(**details))
        self.code = code
        self.template = template
        self.details = details
