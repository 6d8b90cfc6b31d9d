"""Plays outside programs in the arena, through the real bot API on a lobby in memory."""
