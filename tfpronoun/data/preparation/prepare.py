"""Turns parallel documents into a task file."""

import collections
import contextlib
import dataclasses
import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from absl import logging
from tqdm import tqdm

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.data import mismatch
from tfpronoun.data.preparation.align import align, is_too_long, require_aligner
from tfpronoun.data.preparation.corpora import Corpus, Pair, corpus_names
from tfpronoun.data.preparation.finders import choose_finder
from tfpronoun.data.preparation.placeholders import place
from tfpronoun.data.preparation.spacing import require_spaces
from tfpronoun.data.preparation.tokenise import Tokeniser
from tfpronoun.data.taskfile import Line
from tfpronoun.data.tasks import load_task
from tfpronoun.languages import language_of

Paths = Path | Sequence[Path]

CHUNK_CHARACTERS = 60_000_000
"""The most text, both sides together, that is aligned at once: about 200,000 pairs."""
_FEW_PAIRS, _SAMPLED_PAIRS = 1_000, 10_000
_GLUED_SHARE = 0.05
"""Of its pronouns. Tokenised text has a stray few with a mark attached, such as `it.com`."""


@dataclasses.dataclass(frozen=True)
class Prepared:
    """What `prepare` wrote."""

    lines: int
    classes: dict[str, int]
    """The number of placeholders of each class."""


def prepare(
    *,
    task: Task | Path,
    source: Paths,
    target: Paths,
    output: Path,
    doc_ids: Paths = (),
    alignments: Paths = (),
    lemmatize: bool = False,
    parser: str | None = None,
) -> Prepared:
    """Writes a six-column task file with one line for each pair of the corpora.

    `source`, `target` and, if given, `doc_ids` and `alignments` hold one file per corpus. With
    `alignments` the text is taken as tokenised; without, it is tokenised and eflomal aligns it.
    `parser` finds the subjects: a spaCy pipeline's name or folder, or `rule`.

    For a translation task, such as `translate:en-it`, the text is written as it is.
    """
    columns = [storage.listed(paths) for paths in (source, target, doc_ids, alignments)]
    _check_files(columns)
    task_file = None if isinstance(task, Task) else task
    storage.refuse_overwrite(output, [task_file, *itertools.chain(*columns)])
    task = load_task(task)
    if not task.classes:
        for flag, given in ("alignments", alignments), ("lemmatize", lemmatize), ("parser", parser):
            if given:
                raise InputError(f"{task.name} keeps the text as it is; leave out --{flag}")
        return _copy(task, columns, output)
    if not alignments:
        require_aligner()
    lemmatise = lemmatiser(task.target_language) if lemmatize else list
    find = choose_finder(task, parser)

    with contextlib.ExitStack() as stack:
        write = stack.enter_context(files.write_lines(output))
        corpora = _open_corpora(columns, stack)
        lines, characters = _measure(task, corpora)
        if not alignments and lines < _FEW_PAIRS:
            logging.warning("%d pairs align badly alone; prepare a larger corpus with them", lines)
        # No smoothing: a chunk's pairs all arrive at once, after a long wait for the aligner.
        bar = stack.enter_context(tqdm(total=lines, unit=" pairs", smoothing=0, disable=None))
        pairs: Iterator[Pair] = itertools.chain.from_iterable(c.pairs() for c in corpora)
        if alignments:
            _announce(bar, "placing placeholders", 0)
            for corpus in corpora:
                _require_tokenised(task, corpus)
        else:
            pairs = _aligned(task, pairs, characters, bar)
        counts = collections.Counter(dict.fromkeys(task.classes, 0))
        for batch in files.batched(pairs, 1024):
            sources = [pair.source.split() for pair in batch]
            for pair, words, anchors in zip(batch, sources, find(sources), strict=True):
                links = pair.links or set()
                is_unaligned = not alignments and is_too_long(pair.source, pair.target)
                placed = [] if is_unaligned else anchors  # They would all be labelled OTHER.
                line = place(task, words, pair.target.split(), links, placed, lemmatise)
                write(dataclasses.replace(line, document=pair.document).format())
                counts.update(line.classes)
            bar.update(len(batch))
    if not counts.total():
        sought = (
            "a verb without a subject" if task.dropped_subjects else " or ".join(task.source_words)
        )
        logging.warning(
            "no source has %s, so there is no placeholder; are the sides swapped?", sought
        )
    return Prepared(lines, dict(counts))


def _copy(task: Task, columns: list[list[Path]], output: Path) -> Prepared:
    """Only a tab is changed, to a space: it would start another column."""
    with contextlib.ExitStack() as stack:
        write = stack.enter_context(files.write_lines(output))
        corpora = _open_corpora(columns, stack)
        lines, _ = _measure(task, corpora)
        for pair in itertools.chain.from_iterable(corpus.pairs() for corpus in corpora):
            source, target = (text.replace("\t", " ") for text in (pair.source, pair.target))
            write(Line((), (), source, target, document=pair.document).format())
    return Prepared(lines, {})


def lemmatiser(language: str) -> Callable[[Sequence[str]], list[str]]:
    """For targets in which agreement no longer gives the pronoun away."""
    try:
        language_of(language).lemma("a")
    except ValueError:
        cause = f"simplemma has no dictionary for {language!r}; leave out --lemmatize"
        raise InputError(cause) from None
    return language_of(language).lemmatise


def _check_files(columns: list[list[Path]]) -> None:
    sources, targets, doc_ids, alignments = columns
    if not sources:
        raise InputError("there is no corpus; give --source and --target")
    optional = {"--doc-ids": doc_ids, "--alignments": alignments}
    for flag, paths in ({"--target": targets} | {f: p for f, p in optional.items() if p}).items():
        if len(paths) != len(sources):
            raise InputError(
                f"--source names {len(sources)} files but {flag} names {len(paths)}; "
                "give one of each per corpus, in the same order"
            )
    storage.refuse_shared_pipe(itertools.chain(*columns))


def _open_corpora(columns: list[list[Path]], stack: contextlib.ExitStack) -> list[Corpus]:
    """Each file is read twice, once to check it, so a pipe is copied."""
    names = corpus_names(columns[0])
    sources, targets, doc_ids, alignments = (
        [stack.enter_context(storage.rereadable(path)) for path in paths] for paths in columns
    )
    rows = itertools.zip_longest(names, sources, targets, doc_ids, alignments)
    return [Corpus(*row, prefix=f"{row[0]}/" if len(names) > 1 else "") for row in rows]


def _measure(task: Task, corpora: list[Corpus]) -> tuple[int, int]:
    """Counts pairs and characters. Reading everything finds bad input before the long work."""
    lines = characters = 0
    for corpus in corpora:
        sample = mismatch.Sample(corpus.source, corpus.target)
        for pair in corpus.pairs():
            lines += 1
            characters += pair.characters
            sample.add(pair)
        sample.confirm(task)
        if task.classes:
            require_spaces(sample)
    if corpora[0].doc_ids is None:
        logging.warning("no --doc-ids: each corpus is read as one document")
    return lines, characters


def _require_tokenised(task: Task, corpus: Corpus) -> None:
    """In raw text, `it's` would get no placeholder and `c'est` the wrong class."""
    words = "|".join(map(re.escape, task.source_words)) or r"(?!)"
    pronoun = re.compile(rf"(?<!\S)(?:{words})(['’.,!?]\S*)?(?!\S)", re.IGNORECASE)
    first, glued, total = None, 0, 0
    for number, pair in enumerate(itertools.islice(corpus.pairs(), _SAMPLED_PAIRS), 1):
        for match in pronoun.finditer(pair.source):
            total += 1
            if match[1]:
                first, glued = first or (match[0], number), glued + 1
    if first and glued >= _GLUED_SHARE * total:
        cause = f"{first[0]!r} is not one word: with --alignments, the text must be tokenised"
        advice = "tokenise it and align it again, or leave out --alignments"
        raise InputError(f"{cause}; {advice}", corpus.source, first[1])


def even_chunks(pairs: Iterable[Pair], characters: int, count: int) -> Iterator[Iterator[Pair]]:
    """Cuts pairs with so many characters into equal chunks, so that no short rest stands alone."""
    seen = 0

    def chunk_of(pair: Pair) -> int:
        nonlocal seen
        seen += pair.characters
        return (seen - 1) * count // characters

    return (chunk for _, chunk in itertools.groupby(pairs, chunk_of))


def _aligned(task: Task, pairs: Iterator[Pair], characters: int, bar: tqdm) -> Iterator[Pair]:
    chunks, done = math.ceil(characters / CHUNK_CHARACTERS), 0
    split_source, split_target = Tokeniser(task.source_language), Tokeniser(task.target_language)
    for number, chunk in enumerate(even_chunks(pairs, characters, chunks), 1):
        _announce(bar, f"chunk {number}/{chunks}: tokenising", done)
        sources, targets, documents = [], [], []
        for pair in chunk:
            sources.append(" ".join(split_source(pair.source)))
            targets.append(" ".join(split_target(pair.target)))
            documents.append(pair.document)
        _announce(bar, f"chunk {number}/{chunks}: aligning", done)
        yield from map(Pair, sources, targets, documents, align(sources, targets))
        done += len(sources)


def _announce(bar: tqdm, stage: str, done: int) -> None:
    """On the bar at a terminal, and in the log elsewhere."""
    if bar.disable:
        logging.info("%s (%s of %s pairs done)", stage, f"{done:,}", f"{bar.total:,}")
    else:
        bar.set_description(stage)
