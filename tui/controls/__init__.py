"""Stock widgets, set up for the lobby and the dialogs. None of them parses text as markup."""
