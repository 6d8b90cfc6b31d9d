"""The releases, where their recordings lie, and what their programs know of the API."""

from pathlib import Path
from typing import NamedTuple


class Release(NamedTuple):
    commit: str
    recordings: Path
    message_types: set[str]
    event_kinds: set[str]
    happenings: dict[str, set[str]]  # the values of `what`, by the kind of event

    def conversations(self):
        return sorted(self.recordings.glob("*.jsonl"))


FIRST = Release(
    "c8b9256",
    Path(__file__).with_name("recordings"),
    message_types={"hello", "state", "error", "left", "recap", "announcement", "bye"},
    event_kinds={
        *("roll_off", "opened", "rolled", "peeked", "rerolled", "claimed", "passed", "lifted", "conceded"),
        *("lost", "chat", "kicked", "handed_over", "table"),
    },
    happenings={
        "table": {
            *("joined", "watching", "left", "away", "back", "owner", "options", "reordered", "started"),
            *("ended", "won", "stand_in", "timed_out"),
        }
    },
)
# Its recordings hold what it added to the first.
SECOND = Release(
    "f659b4d",
    FIRST.recordings / "f659b4d",
    message_types=FIRST.message_types | {"standings", "evenings"},
    event_kinds=FIRST.event_kinds | {"called", "bluff_shown", "reacted", "remarked", "noted"},
    happenings=FIRST.happenings
    | {
        "noted": {
            *("kept", "not_kept", "deal_in_next", "dealt_in", "asked", "let_in", "turned_down"),
            *("passed_table", "member_removed", "standings_reset"),
        }
    },
)
RELEASES = (FIRST, SECOND)
