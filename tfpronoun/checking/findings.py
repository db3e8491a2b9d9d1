"""A finding, as a person and as a program read it."""

import dataclasses
import json

from tfpronoun.checking.formats.bitext import Mark
from tfpronoun.core import printable

FORMAT_VERSION = 2
OBSTACLES = {
    "verb": "the verb or the word order may have to change too",
    "agreement": "words beside it may have to change too",
    "address": "the verbs and other words that address the reader may have to change too",
    "twin": "another pronoun of the sentence may have to change too",
    "markup": "a line break, a tag or the file's encoding is in the way",
    "locked": "the file marks this text as locked, approved or final",
    "unsure": "it is not certain enough which noun is meant, or which form is right",
}
_OPTIONAL = (*Mark._fields, "antecedent", "gender", "anchor")
"""The keys that a line of JSON has only with a value."""


@dataclasses.dataclass(frozen=True)
class Finding:
    """A pronoun that is probably wrong. The attributes are the keys of `--format jsonl`."""

    file: str
    """The name of the translation's file."""
    line: int
    """The pronoun's line in that file, counted from 1."""
    column: int
    """The pronoun's column, counted from 1."""
    found: str
    """The pronoun as it is written."""
    suggested: str
    """The pronoun that should stand there."""
    confidence: float
    """An estimate of the chance that the finding is right, from 0 to 1."""
    agreement: tuple[tuple[str, str | None], ...]
    """The words that must change too, each with its new form, or None if that is not certain."""
    obstacle: str | None
    """Why the pronoun is not corrected automatically, such as `unsure`; None if it is."""
    source: str
    """The original sentence. Like the texts below, it is without its tags and placeholders."""
    target: str
    """Its translation."""
    mended: str | None
    """The translated sentence with this pronoun corrected, if nothing is in the way."""
    previous_source: str
    """The original sentence before this one."""
    previous_target: str
    """Its translation."""
    id: str
    """Names the finding for `--accepted`."""
    cue: int | None = None
    """In subtitles, the cue's number."""
    time: str | None = None
    """In subtitles, the cue's start as it is written."""
    unit: str | None = None
    """In a file with both languages, the unit's id, if it has one."""
    rule: str = "subject"
    """The rule that found it."""
    antecedent: str | None = None
    """The noun that the pronoun is taken to stand for, as the translation has it."""
    gender: str | None = None
    """That noun's gender: `masculine`, `feminine` or `neuter`."""
    anchor: str | None = None
    """Lets `--accepted` find the pronoun again, in this text alone."""

    def to_json(self) -> str:
        """The finding as a line of JSON, which `--accepted` can read."""
        fields = dataclasses.asdict(self) | {"format_version": FORMAT_VERSION}
        fields["agreement"] = [{"found": old, "suggested": new} for old, new in self.agreement]
        kept = {k: v for k, v in fields.items() if v is not None or k not in _OPTIONAL}
        return _printable(json.dumps(kept, ensure_ascii=False))

    def __str__(self) -> str:
        where = str(Mark(self.cue, self.time, self.unit))
        head = f"{self.file}:{self.line}:{self.column}: {self.found} → {self.suggested}"
        agreement = [f"{old} → {new or '?'}" for old, new in self.agreement]
        gender = f" ({self.gender})" if self.gender else ""
        details = {
            "before": self.previous_target,
            "source": self.source,
            "target": self.target,
            "stands for": self.antecedent and self.antecedent + gender,
            "change too": ", ".join(agreement),
            "by hand": OBSTACLES.get(self.obstacle or ""),
        }
        rows = [
            f"    {name + ':':<12}{printable.line(text)}" for name, text in details.items() if text
        ]
        sure = f"{min(99, round(100 * self.confidence))}%"
        return "\n".join([_printable(f"{head} ({sure}){where and ', '}{where}"), *rows])


def _printable(text: str) -> str:
    """A file's name may hold anything. The escapes are valid in JSON too."""
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
