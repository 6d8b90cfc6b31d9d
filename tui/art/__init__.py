"""Colours, and pictures made of half blocks and text. Nothing here knows the state of a game."""
