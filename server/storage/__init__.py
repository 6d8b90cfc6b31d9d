"""`mia.db`: running tables, players' records and bans. docs/storage.md describes the format."""

from server.storage.errors import StorageError
from server.storage.store import Store

__all__ = ["StorageError", "Store"]
