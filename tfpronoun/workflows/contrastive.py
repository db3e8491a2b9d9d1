"""A contrastive test set in ContraPro's JSON form, and a system's accuracy on it."""

import collections
import dataclasses
import itertools
import math
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import decoding, files, storage
from tfpronoun.core.io.manifests import parse_json
from tfpronoun.core.io.storage import Path
from tfpronoun.core.limits import MAX_DOCUMENT_BYTES
from tfpronoun.evaluation.report import table

_UNKNOWN = "unknown"
_DISTANCES = ("0", "1", "2", "3", ">3", _UNKNOWN)


class Entry(NamedTuple):
    """A sentence, its translations, and the groups that it is counted in."""

    source: str
    targets: tuple[str, ...]
    """The reference, and then its wrong variants."""
    pronoun: str
    distance: str


@dataclasses.dataclass
class Tally:
    """Of some entries. A tie is not correct."""

    correct: int = 0
    total: int = 0
    ties: int = 0

    @property
    def accuracy(self) -> float:
        """In percent."""
        return 100 * self.correct / self.total


class Accuracy(NamedTuple):
    """A model's result on a set."""

    overall: Tally
    by_pronoun: dict[str, Tally]
    by_distance: dict[str, Tally]
    skipped: int
    """The entries that have no variant."""


def read_set(path: Path) -> list[Entry]:
    """Every entry, in order. The file is read whole, since it may be one long line."""
    with storage.open_input(path) as stream, decoding.faults(path):
        data = decoding.unpack(stream, path, is_bounded=True).read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise InputError(f"the set is over {MAX_DOCUMENT_BYTES >> 20} MiB; split it", path)
    text = decoding.decode(data, path)[0].lstrip("\ufeff")
    try:
        listed = parse_json(text)
    except ValueError as error:
        cause = f"not JSON ({getattr(error, 'msg', error)}); give a set in ContraPro's form"
        raise InputError(cause, path, getattr(error, "lineno", None)) from None
    if not isinstance(listed, list):
        raise InputError("expected a list of entries; give a set in ContraPro's form", path)
    entries = []
    for number, fields in enumerate(listed, 1):
        try:
            entries.append(_entry(fields))
        except InputError as error:
            raise InputError(f"entry {number}: {error.cause}", path) from None
    if not any(len(entry.targets) > 1 for entry in entries):
        raise InputError("no entry has a variant under 'errors', so nothing can be tested", path)
    return entries


def _entry(fields: Any) -> Entry:
    source, reference = _text(fields, "src segment"), _text(fields, "ref segment")
    if not isinstance(errors := fields.get("errors"), list):
        raise InputError("expected a list of variants under 'errors'")
    variants = [_text(error, "contrastive") for error in errors]
    keys = [key for key in ("src pronoun", "ref pronoun") if fields.get(key) not in (None, "")]
    pronoun = ":".join(_text(fields, key).lower() for key in keys) or _UNKNOWN
    return Entry(source, (reference, *variants), pronoun, _distance(fields.get("ante distance")))


def _text(fields: Any, key: str) -> str:
    text = fields.get(key) if isinstance(fields, dict) else None
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"expected an object with text under {key!r}")
    return unicodedata.normalize("NFC", text).strip().replace("\t", " ")


def _distance(sentences: Any) -> str:
    if sentences is None:
        return _UNKNOWN
    if type(sentences) not in (int, float) or sentences < 0 or sentences % 1:
        raise InputError("expected a whole number from 0 under 'ante distance'")
    return _DISTANCES[min(int(sentences), 4)]


def measure_file(test_set: Path, scores: Path, *, maximize: bool = False) -> Accuracy:
    """From any system's scores, one a line: for each reference, and then for each of its variants.

    Lower is better, unless `maximize` is set. The scores are compared as written, unrounded.
    """
    storage.refuse_shared_pipe([test_set, scores])
    entries = read_set(test_set)
    found = [_score(line, scores, n) for n, line in enumerate(files.read_lines(scores), 1)]
    if len(found) != (wanted := sum(len(entry.targets) for entry in entries)):
        cause = f"there are {len(found):,} scores, but {test_set} has {wanted:,} translations"
        advice = "give one for each reference and then for each of its variants"
        raise InputError(f"{cause}; {advice}", scores, min(len(found), wanted) + 1)
    return measure(entries, (-score if maximize else score for score in found))


def _score(line: str, path: Path, number: int) -> float:
    try:
        score = float(line)
    except ValueError:
        score = math.nan
    if math.isnan(score):
        raise InputError(f"{line[:40]!r} is not a number; give one score a line", path, number)
    return score


def measure(entries: Sequence[Entry], scores: Iterable[float]) -> Accuracy:
    """`scores` has one for each target of each entry. Lower is better."""
    overall, scores = Tally(), iter(scores)
    pronouns: dict[str, Tally] = collections.defaultdict(Tally)
    distances: dict[str, Tally] = collections.defaultdict(Tally)
    for entry in entries:
        reference, *variants = itertools.islice(scores, len(entry.targets))
        if not variants:
            continue
        for tally in (overall, pronouns[entry.pronoun], distances[entry.distance]):
            tally.total += 1
            tally.correct += bool(reference < min(variants))
            tally.ties += bool(reference == min(variants))
    by_distance = {name: distances[name] for name in _DISTANCES if name in distances}
    skipped = len(entries) - overall.total
    return Accuracy(overall, dict(sorted(pronouns.items())), by_distance, skipped)


def as_text(result: Accuracy) -> str:
    """The accuracy, what was tied or skipped, and a table for each kind of group."""
    overall = result.overall
    sections = [
        f"accuracy {overall.accuracy:.2f} ({overall.correct}/{overall.total})\n"
        f"ties, counted as wrong: {overall.ties}\n"
        f"entries skipped, as they have no variant: {result.skipped}"
    ]
    for title, groups in (("pronoun", result.by_pronoun), ("distance", result.by_distance)):
        rows = [
            [name, f"{tally.accuracy:.2f}", *map(str, dataclasses.astuple(tally))]
            for name, tally in groups.items()
        ]
        sections.append(table([[title, "accuracy", "correct", "total", "ties"], *rows]))
    return "\n\n".join(sections)


def as_json(result: Accuracy) -> dict[str, Any]:
    """Everything in `as_text`, unrounded. docs/reference/reports.md lists the keys."""

    def row(tally: Tally) -> dict[str, Any]:
        return {"accuracy": tally.accuracy} | dataclasses.asdict(tally)

    return row(result.overall) | {
        "skipped": result.skipped,
        "by_pronoun": {name: row(tally) for name, tally in result.by_pronoun.items()},
        "by_distance": {name: row(tally) for name, tally in result.by_distance.items()},
    }
