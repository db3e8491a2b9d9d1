"""Finds subjects, and verbs without one, with a spaCy dependency parser."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task
from tfpronoun.data.preparation import rules
from tfpronoun.data.preparation.anchors import Anchor, source_words
from tfpronoun.data.preparation.rules import always_subjects
from tfpronoun.languages.identify import base_language
from tfpronoun.process import extras

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# Universal Dependencies, and the labels of spaCy's English (ClearNLP) and German (TIGER) parsers.
_SUBJECTS = {"nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl:subj"}
_SUBJECTS |= {"nsubjpass", "expl", "sb", "ep", "ph"}
_HELPERS = {"aux", "aux:pass", "cop"}
_NOMINALS = {"ADJ", "NOUN", "NUM", "PROPN", "SYM"}
_MODIFIERS = {"amod", "compound", "flat", "nmod"}
_ADVERBIALS = {"advcl", "advmod", "fixed", "obl"}
_UNUSED = ["ner", "lemmatizer", "attribute_ruler", "senter", "tagger"]
_SIZES = ("sm", "md", "lg")


def installed_parser(language: str) -> str | None:
    """The smallest of spaCy's own pipelines for the language that is installed."""
    names = (suggested_parser(language, size) for size in _SIZES)
    return next(filter(extras.is_installed, names), None) if extras.is_installed("spacy") else None


def suggested_parser(language: str, size: str = "sm") -> str:
    language = base_language(language)
    return f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_{size}"


class Parser:
    """A `Finder`."""

    def __init__(self, task: Task, name: str) -> None:
        extras.require("spacy", "languages", "--parser needs spaCy", "give `--parser rule`")
        import spacy

        self._task, self._language = task, base_language(task.source_language)
        unused = _UNUSED if task.dropped_subjects else [*_UNUSED, "morphologizer"]
        try:
            self._pipeline = spacy.load(name, exclude=unused)
        except (OSError, ValueError, AttributeError, TypeError):  # Any package's `load` is tried.
            advice = f"python -m spacy download {suggested_parser(self._language)}"
            cause = (
                f"this is no spaCy pipeline; `{advice}` gets one, and `--parser rule` needs none"
            )
            raise InputError(cause, name) from None
        if self._pipeline.lang != self._language or not self._pipeline.has_pipe("parser"):
            advice = f"give one such as {suggested_parser(self._language)}"
            raise InputError(f"this pipeline does not parse {self._language!r}; {advice}", name)
        if task.dropped_subjects and not self._pipeline.has_pipe("morphologizer"):
            cause = (
                "this pipeline has no morphologizer, which `dropped_subjects` needs to tell a "
                "verb's person; give --parser a pipeline that has one"
            )
            raise InputError(cause + ", or `rule`" * (self._language == "es"), name)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[list[Anchor]]:
        if self._task.dropped_subjects:
            return [self._verbs(parse) for parse in self._parse(sentences)]
        sure = always_subjects(self._language)
        found = [source_words(self._task, sentence) for sentence in sentences]
        doubtful = [
            n for n, words in enumerate(sentences) if {words[i].lower() for i in found[n]} - sure
        ]
        for n, parse in zip(doubtful, self._parse([sentences[n] for n in doubtful]), strict=True):
            found[n] = [
                i for i in found[n] if parse[i].lower_ in sure or parse[i].dep_ in _SUBJECTS
            ]
        return [list(map(Anchor, indices)) for indices in found]

    def _parse(self, sentences: Sequence[Sequence[str]]) -> Iterable["Doc"]:
        from spacy.tokens import Doc

        respell = _as_treebank if self._language == "en" else list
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
            if self._language == "es" and _is_misparsed_spanish(words, verb, head):
                continue
            subjects = _subjects(head)
            if all(map(_is_third_person_pronoun, subjects)):
                helpers = [child for child in head.children if child.dep_ in _HELPERS]
                main = [head] if head.pos_ in ("VERB", "AUX") else []
                own = [subject for subject in subjects if subject.head == head]
                clause = sorted({word.i for word in (verb, *helpers, *main, *own)})
                anchors.setdefault(head.i, Anchor(verb.i, tuple(clause)))
        return sorted(anchors.values())


def _subjects(head: "Token") -> list["Token"]:
    """A verb's own subjects, or else those of the verb that it is coordinated with."""
    while True:
        subjects = [child for child in head.children if child.dep_ in _SUBJECTS]
        if subjects or head.dep_ != "conj":
            return subjects
        head = head.head


def _is_third_person_pronoun(word: "Token") -> bool:
    """Polite `usted` takes the third person too. `él y Ana` is more than a pronoun."""
    if "PronType=Prs" not in word.morph or any(c.dep_ == "conj" for c in word.children):
        return False
    return "Polite=Form" in word.morph or not {"1", "2"} & set(word.morph.get("Person", []))


def _is_misparsed_spanish(words: Sequence[str], verb: "Token", head: "Token") -> bool:
    """Whether the parser has mistaken the verb's person, or overlooked a subject just before it."""
    if rules.excludes_spanish_verb(words, verb.i):
        return True
    if (i := rules.before_spanish_verb(words, verb.i)) < 0 or verb.lower_ == "hay":
        return False
    before = verb.doc[i]
    if before.lower_ == "que" and before.dep_ == "obj":
        # A verb has one object, so with another the relative pronoun is its subject.
        return any(c.dep_ == "obj" and c.i > verb.i for c in head.children)
    if before.dep_ in _SUBJECTS and before.pos_ == "PRON":
        return not _is_third_person_pronoun(before)
    if before.pos_ not in _NOMINALS:
        return False
    while before.dep_ in _MODIFIERS and before.head.i < verb.i:
        before = before.head
    return before.dep_ not in _ADVERBIALS  # `el lunes llegó` has no subject.


def _as_treebank(words: Sequence[str]) -> list[str]:
    """`don 't` as `do n't`, which the English parser was trained on."""
    result = list(words)
    for i in range(1, len(words)):
        if words[i].lower() == "'t" and len(words[i - 1]) > 1 and words[i - 1][-1] in "nN":
            result[i - 1 : i + 1] = words[i - 1][:-1], "n't"
    return result
