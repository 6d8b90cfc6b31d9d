"""Tables by name, connected clients, profiles and limits."""
