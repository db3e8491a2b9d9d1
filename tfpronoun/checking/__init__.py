"""Finds and corrects the wrong pronouns of a translation: align, rules, fix, report."""

THRESHOLD = 0.9
"""The least confidence that is reported by default. docs/checking.md has the curve behind it."""
