"""The game, with no I/O of its own. Internal: docs/interfaces.md lists what is stable."""
