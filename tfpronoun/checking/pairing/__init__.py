"""Finds which sentences of two texts translate each other. See docs/reference/formats.md."""
