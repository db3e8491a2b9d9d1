"""The page on which a review is done, from a file or from `serve`, and what its script is given."""

import dataclasses
import hashlib
import itertools
import os
import pathlib
import re
import urllib.parse
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tfpronoun.checking import identity, refusal, report
from tfpronoun.checking.findings import OBSTACLES
from tfpronoun.checking.fix import Fix, choices
from tfpronoun.checking.formats import reading, subrip, substation
from tfpronoun.checking.formats.bitext import Bitext, Mark
from tfpronoun.checking.formats.original import Edit, Original
from tfpronoun.checking.rules import RULES
from tfpronoun.checking.unchecked import ORDINARY, REASONS, Unchecked
from tfpronoun.core import pages
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files
from tfpronoun.core.limits import MAX_DOCUMENT_BYTES, MAX_REQUEST_BYTES
from tfpronoun.core.tasks import Task

_HERE = pathlib.Path(__file__).parent
_LAYOUT = re.compile(
    r"""</?(?:[ibu]|font(?: color="?#?\w{3,8}"?)?)>|\{\\an\d\}|&(?:amp|lt|gt|nbsp);|^WEBVTT"""
    r"|\b(?:align:(?:start|center|end|left|right)|(?:line|position|size):-?\d+)"
)
"""What subtitles hold besides their text, their numbers and their times, and that says nothing."""
_FOLDER = re.compile(r"(?<!\S)\S*/(?=[^\s/]+\.\w)")


class Row(NamedTuple):
    """A translation in the index of a folder."""

    page: str
    """The path of its page."""
    findings: int
    summary: str


def render(
    task: Task,
    threshold: float,
    review: Mapping[str, Any] | None = None,
    rules: Mapping[str, bool] | None = None,
) -> str:
    """With what `describe` gives, or else with the form that asks the server for it.

    The form offers `rules`, each on or off.
    """
    data = {
        "languages": [task.source_language, task.target_language],
        "obstacles": OBSTACLES,
        "rules": {name: (rule.__doc__ or name).partition("\n")[0] for name, rule in RULES.items()},
        "maxBytes": MAX_REQUEST_BYTES,
        "maxFileBytes": MAX_DOCUMENT_BYTES,
        "review": review,
    }
    file = review["name"] if review else ""
    return pages.render(
        _HERE / "check",
        data=data,
        is_served=review is None,
        task=task,
        file=file,
        threshold=threshold,
        rules=rules or {},
    )


def write_index(path: str, rows: Sequence[Row], refused: Sequence[InputError]) -> None:
    """A page that links to each translation's, and says which files were not checked, and why."""
    names = [os.path.relpath(row.page, os.path.dirname(path)) for row in rows]
    checked = [
        (name.removesuffix(".html"), urllib.parse.quote(os.fsencode(name)), row)
        for name, row in zip(names, rows, strict=True)
    ]
    left = [
        (os.path.basename(error.path or ""), error.line, _FOLDER.sub("", refusal.plain(error)))
        for error in refused
    ]
    with files.write_lines(path) as write:
        write(pages.render(_HERE / "index", data=None, checked=checked, refused=left))


def describe(
    task: Task,
    translation: Original,
    fixes: Sequence[Fix],
    notes: Sequence[str],
    unchecked: Iterable[Unchecked],
    is_private: bool = False,
) -> dict[str, Any]:
    """All that the script needs to show a review and to write the corrected file.

    A page that is passed on gets the file's text only if all of it was read as the translation.
    Otherwise it asks for the file. One that `is_private` is shown to the sender of the file alone.
    """
    groups = itertools.groupby(fixes, lambda fix: fix.verdict.sentence)
    sentences = [_sentence(list(own)) for _, own in groups]
    offered = (c for s in sentences for pronoun in s["pronouns"] for c in pronoun["choices"])
    edits = [edit for choice in offered for edit in choice["edits"]]
    bitext = fixes[0].verdict.sentence.bitext if fixes else None
    if not is_private and bitext and any(note.kind == "row" for note in bitext.notes):
        # Where a row's cells have shifted, what was read may come from any column.
        unchecked = [
            dataclasses.replace(one, text="") if one.reason == "doubtful" else one
            for one in unchecked
        ]
    described: dict[str, Any] = {
        "name": "standard input" if translation.name == "-" else os.path.basename(translation.name),
        "download": _download_name(translation),
        "sentences": sentences,
        "notes": notes,
        "unchecked": _unchecked(unchecked),
        "source": None,
    }
    if fixes:  # By these the browser finds the decisions that it has stored.
        anchor = identity.Anchor.parse(fixes[0].verdict.anchor)
        texts = [translation.text, *(sentence["source"] for sentence in sentences)]
        described["source"] = {"name": anchor.name, "sample": anchor.sample}
        described["firstVersionKey"] = identity.digest(task.name, *texts)
    if is_private or (bitext and _hides_nothing(bitext)):
        letters = "".join(edit.text for edit in edits)
        return described | {"text": translation.text, "bytes": translation.byte_table(letters)}
    return described | {"text": None, "patch": _patch(translation, edits)}


def _hides_nothing(bitext: Bitext) -> bool:
    """Whether the translation's file has no note, comment or column besides what was read."""
    if bitext.source_name == bitext.target.name:
        return False
    rest = list(bitext.target.text)
    read = (pair.target for document in bitext.documents for pair in document)
    for passage in itertools.chain(read, *bitext.repeats):
        for start, end in zip(passage.starts, passage.ends, strict=True):
            if not any(map(str.isalpha, rest[start + 1 : end])):  # Else it stands for a tag.
                rest[start:end] = " " * (end - start)
    return not any(map(str.isalpha, _LAYOUT.sub("", "".join(rest).lstrip("\ufeff"))))


def _patch(translation: Original, edits: Sequence[Edit]) -> dict[str, Any]:
    """Lets the script know the file when it is given it, and make the edits in its bytes."""
    text, encoding = translation.text, translation.encoding
    places = sorted({0, *(at for edit in edits for at in (edit.start, edit.end))})
    lengths = (len(text[a:b].encode(encoding)) for a, b in itertools.pairwise(places))
    return {
        "sha256": hashlib.sha256(text.encode(encoding)).hexdigest(),
        "offsets": dict(zip(places, itertools.accumulate(lengths, initial=0), strict=True)),
        "bytes": {edit.text: list(edit.text.encode(encoding)) for edit in edits},
    }


def _download_name(translation: Original) -> tuple[str, str]:
    """The stem and the suffix. A file without one gets its format's, to be known in a folder."""
    name = "translation" if translation.name == "-" else os.path.basename(translation.name)
    stem, suffix = os.path.splitext(identity.uncopied(re.sub(r"(?i)\.gz$", "", name)))
    if suffix:
        return stem, suffix
    if substation.matches(translation):
        return stem, ".ass"
    if subrip.matches(translation):
        return stem, ".vtt" if translation.head.startswith("WEBVTT") else ".srt"
    kind = next(row for row in reading.FORMATS if row.matches(translation))
    return stem, kind.suffixes[0]


def _sentence(fixes: list[Fix]) -> dict[str, Any]:
    sentence = fixes[0].verdict.sentence
    words, bitext, offset = sentence.target, sentence.bitext, sentence.offset(fixes[0].verdict.word)
    bounds = [0, *(at for fix in fixes for at in words.spans[fix.verdict.word]), None]
    return {
        "place": str(bitext.mark(offset)) or f"line {bitext.target.line(offset)}",
        "previous": sentence.previous,
        "source": sentence.source.text,
        "target": words.text,
        "between": [words.text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True)],
        "pronouns": [_pronoun(fix) for fix in fixes],
    }


def _pronoun(fix: Fix) -> dict[str, Any]:
    verdict, offered = fix.verdict, choices(fix)
    ranked = sorted(verdict.probabilities.items(), key=lambda entry: -entry[1])
    is_reported = bool(fix.changes) or fix.is_accepted
    if is_reported and ranked and ranked[0][0] != verdict.candidate:
        ranked = []  # As under a low threshold. The confidence says how weak the finding is.
    # The noun speaks for the likelier pronoun, which the threshold or a reader may have overruled.
    noun = verdict.antecedent if bool(fix.changes) == (verdict.confidence > 0.5) else None
    described: dict[str, Any] = {
        "id": verdict.id,
        "key": identity.digest(verdict.id, verdict.antecedent and verdict.antecedent.noun)[:16],
        "offset": verdict.sentence.offset(verdict.word),
        "word": verdict.sentence.target.written(verdict.word),
        "label": verdict.label,
        "probabilities": [(name, round(share, 4)) for name, share in ranked],
        "antecedent": noun and noun._asdict(),
        "accepted": fix.is_accepted,
        "choices": [_choice(choice) for choice in offered],
    }
    if is_reported:
        finding = report.finding(fix if fix.changes else offered[0])
        name = os.path.basename(finding.file)
        described["entry"] = dataclasses.replace(finding, file=name).to_json()
    if fix.changes:
        keys = ("rule", "found", "suggested", "confidence", "agreement", "obstacle")
        described["finding"] = {key: getattr(finding, key) for key in keys}
    return described


def _choice(fix: Fix) -> dict[str, Any]:
    (_, word), *agreement = fix.changes
    return {
        "word": word,
        "also": agreement,
        "obstacle": fix.obstacle,
        "edits": fix.edits,
        "shown": fix.sentence_edits,
    }


def _unchecked(pronouns: Iterable[Unchecked]) -> list[dict[str, Any]]:
    places: dict[str, list[tuple[str, str, str]]] = {reason: [] for reason in REASONS}
    for one in pronouns:
        place = str(Mark(one.cue, one.time, one.unit)) or f"line {one.line}"
        places[one.reason].append((place, one.found, one.text))
    return [
        {"reason": REASONS[reason], "isOrdinary": reason in ORDINARY, "places": own}
        for reason, own in places.items()
        if own
    ]
