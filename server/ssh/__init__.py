"""The SSH transport. A client passes `listener`, then `connection` (the login), then `channel`."""
