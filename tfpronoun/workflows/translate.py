"""Translates a file freely, each sentence with those before it in view."""

import dataclasses
import itertools
import re
from collections.abc import Iterator

from tfpronoun.core.errors import InputError, RunError
from tfpronoun.core.io import cells, document_ids, files
from tfpronoun.core.io.storage import Path
from tfpronoun.core.markup import count_placeholders, has_numbered_placeholder
from tfpronoun.core.translation import CUT_OFF, Translation
from tfpronoun.data import mismatch, taskfile
from tfpronoun.data.taskfile import Line
from tfpronoun.predictors.batching import Lazy, loaded, rereadable_input
from tfpronoun.predictors.documents import Beam, translate_documents
from tfpronoun.predictors.predictor import Refused

_LINES_TO_TELL = 10
_ALIGNMENTS = re.compile(r"(?:[0-9]+[-?p][0-9]+ ?)*")


def translate_file(
    predictor: Lazy,
    input: Path,
    output: Path,
    *,
    doc_ids: Path | None = None,
    beam_width: int | None = None,
    n_best: int | None = None,
) -> None:
    """Translates each line of `input`, which is plain text or the sources of a task file.

    With `n_best`, it writes up to that many translations of each, as a Moses n-best list.
    As in `predict_file`, `predictor` may be a function that loads one once the input is checked.
    If a translation is cut off, all lines are written, and then a `RunError` names its line.
    """
    beam = Beam.of(beam_width, n_best)
    cut: set[int] = set()
    with rereadable_input(input, doc_ids, output) as (input, doc_ids):
        with files.write_lines(output) as write:
            predictor = loaded(predictor, mismatch.Sample.of(_read(input, doc_ids), input))
            examples = (example for _, example in taskfile.with_context(_read(input, doc_ids)))
            try:
                for index, found in enumerate(translate_documents(predictor, examples, beam)):
                    if found[0].is_cut:
                        cut.add(index)
                    for each in found:
                        write(re.sub("[\r\n]", " ", _listed(index, each) if n_best else each.text))
            except Refused as refusal:
                line = next(itertools.islice(_read(input, doc_ids), refusal.index, None))
                raise InputError(refusal.cause, input, line.number) from None
        if cut:
            lines = enumerate(_read(input, doc_ids))
            raise _cut_off(input, [line.number for index, line in lines if index in cut])


def _cut_off(path: Path, numbers: list[int]) -> RunError:
    first, *others = numbers
    cause = CUT_OFF
    if others:
        cause += f", and likewise in line{'s' * (len(others) > 1)} {', '.join(map(str, others))}"
    advice = "every line is written, so correct what was cut, or train the model further"
    return RunError(InputError(f"{cause}; {advice}", path, first))


def _listed(index: int, translation: Translation) -> str:
    """The last field is what the list is ordered by. As in Moses, higher is better."""
    text, log_p, tokens = translation.text, 0 - translation.cost, translation.tokens
    features = f"log_p= {log_p:.4f} tokens= {tokens}"
    return f"{index} ||| {text} ||| {features} ||| {log_p / max(1, tokens):.4f}"


def _read(path: Path, doc_ids: Path | None) -> Iterator[Line]:
    if not _is_task_file(path):
        return _read_plain(path, doc_ids or document_ids.beside(path))
    whole = taskfile.is_for_translation(path)
    read = taskfile.read_task_file(path, labels="ignored", doc_ids=doc_ids, quiet=True, whole=whole)
    return (dataclasses.replace(line, target="") for line in read)  # It is the answer.


def _is_task_file(path: Path) -> bool:
    """Tabs alone do not make one. One sound line does, so that a damaged one is reported."""
    head = list(itertools.islice(files.read_lines(path), _LINES_TO_TELL))
    return bool(head) and head[0].rstrip().count("\t") >= 3 and any(map(_is_task_line, head))


def _is_task_line(text: str) -> bool:
    columns = [cells.cell(part) for part in text.split("\t")]
    if len(columns) < 4 or not columns[2]:
        return False
    if has_numbered_placeholder(text) or count_placeholders(columns[3]):
        return True
    # A table's row may have an empty fifth cell, or a range there. But labels need placeholders.
    has_links = len(columns) > 4 and _ALIGNMENTS.fullmatch(columns[4]) is not None
    return has_links and (not any(columns[:2]) or count_placeholders(columns[3].upper()) > 0)


def _read_plain(path: Path, doc_ids: Path | None) -> Iterator[Line]:
    lines: Iterator[Line] = (
        Line((), (), cells.sentence(text).replace("\t", " "), "", number=number)
        for number, text in enumerate(files.read_lines(path, blank_end=True), 1)
    )
    if doc_ids is not None:
        lines, ahead = itertools.tee(lines)
        for _, document in document_ids.attach(ahead, path, doc_ids, lambda line: not line.source):
            yield dataclasses.replace(next(lines), document=document)
    yield from lines  # With ids, these are the blank lines after the last id.
