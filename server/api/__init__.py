"""The bot API: one JSON object per line, each way. All that docs/api.md describes is promised for good."""

from server.api.front_end import ApiFrontEnd

__all__ = ["ApiFrontEnd"]
