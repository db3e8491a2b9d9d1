"""Finds which sentences of two texts translate each other, and how surely. See docs/pairing.md."""
