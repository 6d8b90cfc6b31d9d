"""One client on any transport: whether it may enter, its input and output, and what it may cost."""
