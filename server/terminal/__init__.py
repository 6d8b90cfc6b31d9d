"""Puts the screens and plain mode on a link."""
