"""What a program written for the release sees of today's answers. It skips whatever has been added."""

MESSAGE_TYPES = {"hello", "state", "error", "left", "recap", "announcement", "bye"}
EVENT_KINDS = {
    *("roll_off", "opened", "rolled", "peeked", "rerolled", "claimed", "passed", "lifted", "conceded"),
    *("lost", "chat", "kicked", "handed_over", "table"),
}
HAPPENINGS = {
    *("joined", "watching", "left", "away", "back", "owner", "options", "reordered", "started", "ended"),
    *("won", "stand_in", "timed_out"),
}


def known_fields(new, old):
    """`new` without the fields that `old` lacks, at any depth."""
    if isinstance(new, dict) and isinstance(old, dict):
        # Where a recap's roll had no dice, they were hidden: to add them is a change.
        return {
            field: known_fields(value, old.get(field))
            for field, value in new.items()
            if field in old or field == "dice"
        }
    if isinstance(new, list) and isinstance(old, list):
        return [*map(known_fields, new, old), *new[len(old) :]]
    return new


def _with_known_events(message):
    if "events" not in message:
        return message
    events = [
        event
        for event in message["events"]
        if event["kind"] in EVENT_KINDS and (event["kind"] != "table" or event["what"] in HAPPENINGS)
    ]
    return message | {"events": events}


class ReleasedClient:
    def __init__(self):
        self._state = None  # the last one that was recorded

    def sees(self, messages, recorded):
        """`messages` without additions. It equals `recorded` if the promise holds."""
        seen = []
        for message in map(_with_known_events, messages):
            if message["type"] not in {*MESSAGE_TYPES, "(exit)"}:
                continue
            due = recorded[len(seen)] if len(seen) < len(recorded) else None
            known = known_fields(message, due)
            if known != due and self._tells_nothing_new(message):
                continue
            seen.append(known)
            if known["type"] == "state":
                self._state = known
        return seen

    def _tells_nothing_new(self, message):
        """Such as a state that is sent only because a new field has changed."""
        return self._state is not None and known_fields(message, self._state) == self._state | {"events": []}
