"""The lobby and the table."""
