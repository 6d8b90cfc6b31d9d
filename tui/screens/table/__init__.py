"""The table's screen. `screen` puts the widgets together and `keys` acts. The rest makes their values."""

from tui.screens.table.screen import TableScreen

__all__ = ["TableScreen"]
