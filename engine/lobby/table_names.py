"""Table names that are easy to say and hard to guess, such as `bakotu-rimena`."""

import secrets

# Consonants that English, German and French speakers spell alike when they hear them.
_SYLLABLES = [consonant + vowel for consonant in "bdfklmnprst" for vowel in "aeiou"]


def new_table_name() -> str:
    """One of 55**6, or about 2**34."""
    return "-".join("".join(secrets.choice(_SYLLABLES) for _ in range(3)) for _ in range(2))
