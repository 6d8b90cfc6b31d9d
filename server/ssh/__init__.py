"""The SSH server. A client passes `door`, then `connection` (the login), then `session` (a front end)."""

import warnings

# Importing asyncssh beside cryptography 51 warns about DSA, which this server does not use.
with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import asyncssh  # noqa: F401
