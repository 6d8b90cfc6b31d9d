import unicodedata


def only_shows(text):
    """Joiners and characters newer than this Python are kept, though it does not call them printable."""
    return all(
        char.isprintable() or char in "\u200c\u200d" or unicodedata.category(char) == "Cn" for char in text
    )
