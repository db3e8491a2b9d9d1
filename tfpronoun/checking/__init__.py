"""Finds and corrects the wrong pronouns of a translation. Start reading at `checker.py`."""

ADDRESSES = ("formal", "informal")
"""The ways to address a reader, of which the rule `address` may be told the wanted one."""
