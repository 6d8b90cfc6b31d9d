"""A home that f659b4d has written, and the secrets of its people. write_home.py says what happened there."""

import sqlite3
from contextlib import closing
from pathlib import Path

DUMP = Path(__file__).parents[1] / "fixtures" / "home-f659b4d.sql"

STOPPED_AT = 1_800_000_000
DAY = 24 * 3600
WEEK = 7 * DAY

PASSWORD = "open sesame"  # of the table "kitchen"
CODES = {"gus": "1111111111", "hal": "2222222222", "ivy": "3333333333", "pia": "4444444444"}
INVITATIONS = {"choir": "A" * 20, "bob": "B" * 20, "revoked": "C" * 20, "expired": "D" * 20}


def load(home):
    with closing(sqlite3.connect(home / "mia.db")) as connection:
        connection.executescript(DUMP.read_text(encoding="utf-8"))
