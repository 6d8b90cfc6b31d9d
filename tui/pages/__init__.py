"""The lobby and the dialogs."""
