"""Cells, colours and pictures. Nothing here knows about tables."""
