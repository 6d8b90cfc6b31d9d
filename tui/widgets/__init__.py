"""The parts of the table screen. Each is a value, a pure function that draws it, and a small widget."""
