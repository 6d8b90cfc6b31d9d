"""The benchmark: `make bench ARGS=--help`. It talks only to servers that it starts, on loopback."""
