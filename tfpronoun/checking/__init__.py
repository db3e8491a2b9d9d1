"""Finds and corrects the wrong pronouns of a translation: align, rules, fix, report."""


class _Unstated(float):
    """A number that can be told from the same number given by the caller."""


THRESHOLD: float = _Unstated(0.9)
"""The default of every `threshold`. It stands for the predictor's own, which for most is 0.9."""
ADDRESSES = ("formal", "informal")
"""The ways to address a reader, of which the rule `address` may be told the wanted one."""
