"""Tables, seats, the lobby and their timers."""
