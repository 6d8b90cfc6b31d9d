"""One module for each `mia` command, with `add_arguments(parser)` and `run(args) -> int`."""
