"""Reads the files that people have, so that they can be patched. `reading.py` lists the formats."""
