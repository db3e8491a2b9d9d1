"""One system's scores, as `evaluate` gives them for a translation."""

import dataclasses

from tfpronoun.checking.findings import Finding


@dataclasses.dataclass(frozen=True)
class TranslationScores:
    """One system's scores, named as in `--json`. Those of APT are None without a reference."""

    name: str
    task: str
    signature: str
    """All that the scores depend on besides the texts."""

    findings_per_100: float | None
    """Of the checked pronouns. None if there is no such pronoun."""
    findings_interval: tuple[float, float] | None
    findings: list[Finding]
    """`--json` gives their number."""
    checked: int
    unchecked: dict[str, int]
    """The pronouns that could not be judged, by the checker's reason."""
    unchecked_lines: int
    """Those that are untranslated, too long or in another language."""
    source_pronouns: int

    apt: float | None = None
    """In percent."""
    apt_interval: tuple[float, float] | None = None
    cases: dict[str, int] | None = None
    other_noun: int | None = None
    """How many of the case `different` agree with a noun of another gender than the reference's
    pronoun has. None also if the model finds no antecedents."""
    confusion: dict[str, dict[str, int]] | None = None
    """By the reference's pronoun, then by the hypothesis'."""
