"""From folders, patterns and lists of files to each translation, its source and its outputs."""

import collections
import fnmatch
import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from absl import logging

from tfpronoun.checking.formats import reading
from tfpronoun.checking.identity import uncopied
from tfpronoun.checking.summary import counted
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import places, storage
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import built_in_tasks, load_task
from tfpronoun.languages import LANGUAGES, base_language

_NAMED = 5
_DECISIONS = re.compile(r"\.decisions[^.]*\.jsonl$")
"""What the page saves. It lies among the downloads, and is no text to check."""


class Translation(NamedTuple):
    """One translation to check. A file that holds both languages has no `target`."""

    source: str
    target: str | None
    fix: str | None = None
    html: str | None = None


class Plan(NamedTuple):
    """All that one command checks."""

    translations: list[Translation]
    inputs: list[str]
    """Every file that was named or is in a named folder, even if it is not checked."""
    is_folder: bool = False
    unpaired: Sequence[InputError] = ()
    index_page: str | None = None
    """The page that lists the others."""

    @property
    def outputs(self) -> dict[str, str]:
        """Each path, by what a message calls it."""
        index = {"--html for the index": self.index_page} if self.index_page else {}
        return index | {
            f"{flag} for {one.target or one.source}" if self.is_folder else flag: path
            for one in self.translations
            for flag, path in (("--fix", one.fix), ("--html", one.html))
            if path is not None
        }


def plan(
    sources: Sequence[str],
    targets: Sequence[str],
    fix: str | None = None,
    html: str | None = None,
    task: Task | None = None,
) -> Plan:
    """For several files, `fix` and `html` are folders. `task` is the model's, if that is known."""
    given = [*sources, *targets]
    if max(len(sources), len(targets)) == 1 and not any(map(_is_many, given)):
        return Plan([Translation(sources[0], targets[0] if targets else None, fix, html)], given)
    if "-" in given:
        raise InputError("standard input has no name to be paired by; save it as a file")
    for folder in filter(None, (fix, html)):
        is_file = os.path.exists(folder) and not os.path.isdir(folder)
        if is_file or places.is_standard_output(folder):
            raise InputError("for several files, an output is a folder; name one", folder)
    tags = _Tags(task)
    found = {path: _expand(path, tags) for path in dict.fromkeys(given)}
    left, right = (
        _unique(f for path in side for f in found[path][0]) for side in (sources, targets)
    )
    if not targets or left.keys() == right.keys():
        pairs, unpaired = _pair_within(list(left.values()), tags)
    else:  # With `*.srt` and `*.fr.srt`, a file belongs to the narrower side.
        wider = left if right.keys() < left.keys() else right
        for key in left.keys() & right.keys():
            del wider[key]
        pairs, unpaired = _pair(list(left.values()), list(right.values()), tags)
    names = _relative([target or source for source, target in pairs]).values()
    translations = [
        Translation(
            *pair, fix and storage.join(fix, name), html and storage.join(html, f"{name}.html")
        )
        for pair, name in zip(pairs, names, strict=True)
    ]
    inputs = [path for taken, others in found.values() for path in (*taken, *others)]
    return Plan(translations, inputs, True, unpaired, html and storage.join(html, "index.html"))


class _Tags:
    """The words in a file's name that say its language, as in `ep1.fr-CA.srt` or `ep1_fre.srt`."""

    def __init__(self, task: Task | None) -> None:
        tasks = [task] if task else [load_task(name) for name in built_in_tasks()]
        self.pairs = {
            (base_language(one.source_language), base_language(one.target_language))
            for one in tasks
        }
        self._codes = {code: code for pair in self.pairs for code in pair} | {
            word.lower(): code for code, words in LANGUAGES.items() for word in (code, *words)
        }
        words = "|".join(map(re.escape, self._codes))
        self._tag = re.compile(rf"(?<![^\W_])({words})(?:[-_](?:[a-z]{{2}}|419))?(?![^\W_])")
        self._suffixes = {suffix for row in reading.FORMATS for suffix in row.suffixes}

    def language(self, path: str) -> str | None:
        """The last one that the file's own name has."""
        found = self._tag.findall(os.path.basename(path).lower())
        return self._codes[found[-1]] if found else None

    def is_document(self, name: str) -> bool:
        """Whether it ends as a format's files do, or with a language, as `book.fr` does."""
        suffix = os.path.splitext(uncopied(name).lower().removesuffix(".gz"))[1]
        return suffix in self._suffixes or bool(self._tag.fullmatch(suffix[1:]))

    def keys(self, name: str) -> tuple[str, str, str]:
        """What a counterpart shares, from most to least: all, all but languages, nor the suffix."""
        stem, suffix = os.path.splitext(name.lower().removesuffix(".gz"))
        bare = stem if suffix in self._suffixes else stem + suffix
        whole, part = (re.findall(r"[^\W_]+", self._tag.sub("", s)) for s in (stem + suffix, bare))
        return name, " ".join(whole), " ".join(part)


def _is_pattern(path: str) -> bool:
    return bool(re.search(r"[*?[]", os.path.basename(path))) and not storage.exists(path)


def _is_many(path: str) -> bool:
    if path == "-":
        return False
    return os.path.isdir(path) or _is_pattern(path) or bool(path and storage.list_folder(path))


def _expand(path: str, tags: _Tags) -> tuple[list[str], list[str]]:
    """The documents that a path stands for, and what else its folder holds."""
    if not _is_many(path):
        return [path], []
    folder, pattern = os.path.split(path) if _is_pattern(path) else (path, None)
    names = [name for name in storage.list_folder(folder or ".") if not name.startswith(".")]
    taken = fnmatch.filter(names, pattern) if pattern else list(filter(tags.is_document, names))
    if not taken:
        cause = "no file matches" if pattern else "the folder holds no file of a known kind"
        raise InputError(f"{cause}; check the path", path)
    others = [] if pattern else sorted(set(names) - set(taken))
    if unknown := [name for name in others if not _DECISIONS.search(name)]:
        listed = ", ".join(unknown[:_NAMED]) + ", …" * (len(unknown) > _NAMED)
        what = "a folder, or of no known kind"
        logging.warning(
            "%s: %s left out, as %s: %s", path, counted(len(unknown), "name"), what, listed
        )
    taken, others = ([storage.join(folder, name) for name in own] for own in (taken, others))
    return taken, others


def _unique(paths: Iterable[str]) -> dict[str, str]:
    """Each file once, however it was named."""
    return {storage.canonical(path): path for path in paths}


def _relative(paths: Sequence[str]) -> dict[str, str]:
    """Each file's name, from the folder that holds them all."""
    whole = {path: os.path.abspath(path) for path in paths}
    top = os.path.commonpath([os.path.dirname(path) for path in whole.values()] or ["/"])
    return {path: os.path.relpath(own, top) for path, own in whole.items()}


_Paired = tuple[list[tuple[str, str | None]], list[InputError]]


def _pair(sources: Sequence[str], targets: Sequence[str], tags: _Tags) -> _Paired:
    """Each translation takes the one source whose name is most like its own.

    A download from the page goes with the source of the file that it was made from.
    """
    by_key = collections.defaultdict(list)
    for source, name in _relative(sources).items():
        for key in enumerate(tags.keys(name)):
            by_key[key].append(source)
    pairs: list[tuple[str, str | None]] = []
    errors, used = [], set()
    for target, name in _relative(targets).items():
        keys = (key for one in (name, uncopied(name)) for key in enumerate(tags.keys(one)))
        own = next((by_key[key] for key in keys if key in by_key), [])
        used.update(own)
        if len(own) == 1:
            pairs.append((own[0], target))
        else:
            cause = (
                f"{' and '.join(own)} may each be its source" if own else "no source has its name"
            )
            errors.append(InputError(f"{cause}; rename it, or check it by itself", target))
    cause = "no translation has its name; rename it, or check it by itself"
    return pairs, errors + [InputError(cause, source) for source in sources if source not in used]


def _pair_within(paths: Sequence[str], tags: _Tags) -> _Paired:
    """Files of both sides in one list: their names tell the sides. Any other stands alone."""
    single = {suffix for row in reading.FORMATS if row.is_bilingual for suffix in row.suffixes}
    sides = collections.defaultdict(list)
    for path in paths:
        if os.path.splitext(path.lower().removesuffix(".gz"))[1] not in single:
            sides[tags.language(path)].append(path)
    fitting = [pair for pair in tags.pairs if all(code in sides for code in pair)]
    if len(fitting) > 1:
        cause = "the files' names do not show which language is the original"
        advice = "name the language pair, as in --task en-fr, or each side, as in '*.en.srt'"
        raise InputError(f"{cause}; {advice}")
    sources, targets = (sides[code] for code in fitting[0]) if fitting else ([], [])
    pairs, errors = _pair(sources, targets, tags)
    return pairs + [(path, None) for path in paths if path not in {*sources, *targets}], errors
