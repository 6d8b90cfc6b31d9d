"""What a person sees. Internal: docs/interfaces.md lists what is stable."""
