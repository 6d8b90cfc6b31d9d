"""What a program written for a release sees of today's answers. It skips whatever has been added."""


def known_fields(new, old):
    """`new` without the fields that `old` lacks, at any depth."""
    if isinstance(new, dict) and isinstance(old, dict):
        # Where a recap's roll had no dice, they were hidden: to add them is a change.
        return {
            field: (_known_actions if field == "actions" else known_fields)(value, old.get(field))
            for field, value in new.items()
            if field in old or field == "dice"
        }
    if isinstance(new, list) and isinstance(old, list):
        return [*map(known_fields, new, old), *new[len(old) :]]
    return new


def _known_actions(new, old):
    """More may be on offer than there was, but nothing less."""
    return [action for action in old if action in new]


class ReleasedClient:
    def __init__(self, release):
        self._release = release
        self._state = None  # the last one that was recorded

    def sees(self, messages, recorded):
        """`messages` without additions. It equals `recorded` if the promise holds."""
        seen = []
        for message in map(self._with_known_events, messages):
            if message["type"] not in {*self._release.message_types, "(exit)"}:
                continue
            due = recorded[len(seen)] if len(seen) < len(recorded) else None
            known = known_fields(message, due)
            if known != due and self._tells_nothing_new(message):
                continue
            seen.append(known)
            if known["type"] == "state":
                self._state = known
        return seen

    def _with_known_events(self, message):
        if "events" not in message:
            return message
        return message | {"events": list(filter(self._knows, message["events"]))}

    def _knows(self, event):
        happenings = self._release.happenings.get(event["kind"])
        return event["what"] in happenings if happenings else event["kind"] in self._release.event_kinds

    def _tells_nothing_new(self, message):
        """Such as a state that is sent only because a new field has changed."""
        return self._state is not None and known_fields(message, self._state) == self._state | {"events": []}
