"""What a viewer can ask of a table, besides a move. `judge.py` decides when."""

from typing import Literal

Action = Literal[
    # Anyone
    "chat",
    "react",
    "call",
    "take_seat",
    "recap",
    "standings",
    # Players
    "show_bluff",
    "call_stand_in",
    "take_over",
    # The owner
    "start",
    "end",
    "options",
    "add_bot",
    "reorder",
    "kick",
    "hand_over",
    "deal_in",
    # The way back to one's own seat
    "enter_code",
    "ask_owner",
    "answer",
    # The founder of a kept table
    "pass_table",
    "remove_member",
    "reset_standings",
    "delete_table",
]
