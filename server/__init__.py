"""The outside world. Internal: docs/interfaces.md lists what is stable."""
