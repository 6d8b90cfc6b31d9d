"""Everything that is said to a player, in their language. Shared by the screens and plain mode."""
