"""`check`: finds, explains and mends the wrong pronouns of a real translation."""

THRESHOLD = 0.9
"""The least confidence that is reported by default. docs/checking.md has the curve behind it."""
