"""Finds subjects, and verbs without one, with a spaCy dependency parser."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from tfpronoun.core.errors import InputError
from tfpronoun.core.process import extras
from tfpronoun.core.tasks import Task
from tfpronoun.data.preparation.anchors import Anchor, source_words
from tfpronoun.languages import language_of, parses

if TYPE_CHECKING:
    from spacy.tokens import Doc

_HELPERS = {"aux", "aux:pass", "cop"}
_UNUSED = ["ner", "lemmatizer", "attribute_ruler", "senter", "tagger"]


def installed_parser(language: str) -> str | None:
    """The smallest of spaCy's own pipelines for the language that is installed."""
    names = map(language_of(language).parser_name, ("sm", "md", "lg"))
    return next(filter(extras.is_installed, names), None) if extras.is_installed("spacy") else None


class Parser:
    """A `Finder` that loads the spaCy pipeline of this name or folder."""

    def __init__(self, task: Task, name: str) -> None:
        extras.require("spacy", "languages", "--parser needs spaCy", "give `--parser rule`")
        import spacy

        self._task, self._language = task, language_of(task.source_language)
        unused = _UNUSED if task.dropped_subjects else [*_UNUSED, "morphologizer"]
        try:
            self._pipeline = spacy.load(name, exclude=unused)
        except (OSError, ValueError, AttributeError, TypeError):  # Any package's `load` is tried.
            advice = f"python -m spacy download {self._language.parser_name()}"
            cause = (
                f"this is no spaCy pipeline; `{advice}` gets one, and `--parser rule` needs none"
            )
            raise InputError(cause, name) from None
        if self._pipeline.lang != self._language.code or not self._pipeline.has_pipe("parser"):
            cause = f"this pipeline does not parse {self._language.code!r}"
            raise InputError(f"{cause}; give one such as {self._language.parser_name()}", name)
        if task.dropped_subjects and not self._pipeline.has_pipe("morphologizer"):
            cause = (
                "this pipeline has no morphologizer, which `dropped_subjects` needs to tell a "
                "verb's person; give --parser a pipeline that has one"
            )
            raise InputError(cause + ", or `rule`" * bool(self._language.dropped_subjects), name)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[list[Anchor]]:
        """Parses only the sentences that have a doubtful word, unless verbs are sought."""
        if self._task.dropped_subjects:
            return [self._verbs(parse) for parse in self._parse(sentences)]
        sure = self._language.always_subjects
        found = [source_words(self._task, sentence) for sentence in sentences]
        doubtful = [
            n for n, words in enumerate(sentences) if {words[i].lower() for i in found[n]} - sure
        ]
        for n, parse in zip(doubtful, self._parse([sentences[n] for n in doubtful]), strict=True):
            found[n] = [
                i for i in found[n] if parse[i].lower_ in sure or parse[i].dep_ in parses.SUBJECTS
            ]
        return [list(map(Anchor, indices)) for indices in found]

    def _parse(self, sentences: Sequence[Sequence[str]]) -> Iterable["Doc"]:
        from spacy.tokens import Doc

        respell = self._language.parser_words
        documents = (Doc(self._pipeline.vocab, words=respell(words)) for words in sentences)
        return self._pipeline.pipe(documents, batch_size=64)

    def _verbs(self, parse: "Doc") -> list[Anchor]:
        """Finite third-person verbs whose subject is missing or a personal pronoun."""
        anchors: dict[int, Anchor] = {}
        words = [word.lower_ for word in parse]
        for verb in parse:
            if "Person=3" not in verb.morph or "VerbForm=Fin" not in verb.morph:
                continue
            head = verb.head if verb.dep_ in _HELPERS else verb
            if self._language.is_misparsed(words, verb, head):
                continue
            subjects = parses.subjects_of(head)
            if all(map(parses.is_third_person_pronoun, subjects)):
                helpers = [child for child in head.children if child.dep_ in _HELPERS]
                main = [head] if head.pos_ in ("VERB", "AUX") else []
                own = [subject for subject in subjects if subject.head == head]
                clause = sorted({word.i for word in (verb, *helpers, *main, *own)})
                anchors.setdefault(head.i, Anchor(verb.i, tuple(clause)))
        return sorted(anchors.values())
