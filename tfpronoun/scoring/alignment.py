"""Finds the pronoun that each source pronoun became in one translation.

The checker's linking goes first. It leaves out what the checker does not judge, such as `das`, an
object or the `il` of `il faut`. Those come from the model's word alignment, or else from their
place in the sentence.
"""

from collections.abc import Collection
from typing import NamedTuple

from tfpronoun.checking.antecedents import Antecedents
from tfpronoun.checking.formats import plain
from tfpronoun.checking.formats.bitext import Bitext
from tfpronoun.checking.judgement import Judgement
from tfpronoun.checking.rules import clues, subject
from tfpronoun.checking.sentences import split_into_sentences, words_of
from tfpronoun.core.tasks import Task
from tfpronoun.languages import language_of
from tfpronoun.pointing.windows import Place
from tfpronoun.predictors.predictor import Predictor
from tfpronoun.scoring import pronouns
from tfpronoun.scoring.texts import Text

_NEAR = 0.2
"""Without word alignment, a pronoun is looked for within this share of its sentence."""


class Word(NamedTuple):
    """A pronoun in a file."""

    name: str
    line: int
    start: int
    end: int
    """Characters of its line, from 0."""


def source_pronouns(task: Task, source: Text) -> dict[int, Word]:
    """The task's source words, by their offset in the file. They depend on no translation."""
    language, wanted = language_of(task.source_language), set(map(str.lower, task.source_words))
    original, found = source.original(), {}
    for line, passage in enumerate(plain.passages(original), 1):
        words, first = words_of(passage.text, language), original.lines[line - 1][0]
        for k, (form, span) in enumerate(zip(words.forms, words.spans, strict=True)):
            if form in wanted and (
                language.may_be_subject(words.forms, k) or not task.subjects_only
            ):
                start, end = passage.starts[span[0]], passage.ends[span[1] - 1]
                found[start] = Word(form, line, start - first, end - first)
    return found


class Alignment:
    """Of one translation. A source pronoun goes by its offset in the source's file."""

    words: dict[int, Word]
    """For each source pronoun that became a pronoun."""

    def __init__(
        self, predictor: Predictor, task: Task, bitext: Bitext, wanted: Collection[int]
    ) -> None:
        self._task, self._model_task, self._target = task, predictor.task, bitext.target
        self._judgement = Judgement.of(predictor)
        self._sentences = list(split_into_sentences(bitext, task))
        self._clozes = subject.find(predictor, self._judgement, self._sentences)[0]
        self._offsets = {
            (number, k): offset
            for number, sentence in enumerate(self._sentences)
            if not sentence.skip and sentence.target.text not in ("", sentence.source.text)
            for k, (start, _) in enumerate(sentence.source.spans)
            if (offset := sentence.source_passage.starts[start]) in wanted
        }
        self._links: dict[Place, int] = {}
        for number, cloze in enumerate(self._clozes):
            for pronoun in cloze.pronouns:
                if pronoun.source_index is not None:
                    self._links.setdefault((number, pronoun.source_index), pronoun.word)
        self._link_others([place for place in self._offsets if place not in self._links])
        self.words = {
            offset: word
            for place, offset in self._offsets.items()
            if place in self._links and (word := self._word(place[0], self._links[place]))
        }

    def agreeing(self, offsets: Collection[int]) -> set[int] | None:
        """Those of these pronouns that have the gender of their noun in this translation.

        None if the model finds no antecedents.
        """
        nouns = language_of(self._task.target_language).nouns
        if not (self._judgement.finder and nouns):
            return None
        asked = {
            (place[0], self._links[place]): offset
            for place, offset in self._offsets.items()
            if offset in offsets
        }
        clozes = [
            cloze._replace(pronouns=[x for x in cloze.pronouns if (number, x.word) in asked])
            for number, cloze in enumerate(self._clozes)
        ]
        return {
            asked[one.number, one.pronoun.word]
            for one in clues.with_nouns(self._model_task, self._judgement, clozes)
            if one.belief and one.belief.support([nouns.subjects[one.pronoun.label]]) > 1 / 2
        }

    def _link_others(self, places: list[Place]) -> None:
        aligned = None
        if self._judgement.finder:
            aligned = Antecedents(self._judgement, self._sentences).translations(places)
        taken = {(number, word) for (number, _), word in self._links.items()}
        for place in places:
            options = self._nearby(place) if aligned is None else [aligned.get(place)]
            word = next((k for k in options if (place[0], k) not in taken), None)
            if word is not None:
                self._links[place] = word
                taken.add((place[0], word))

    def _nearby(self, place: Place) -> list[int]:
        """The subject pronouns that the checker passes over, from the nearest on."""
        sentence, language = self._sentences[place[0]], language_of(self._task.target_language)
        source, words = sentence.source, sentence.target
        here = source.spans[place[1]][0] / len(source.text)
        distances = {
            k: abs(words.spans[k][0] / len(words.text) - here)
            for k, form in enumerate(words.forms)
            if self._task.class_of(form)
            and language.may_be_subject(words.forms, k)
            and not language.is_choice(words, k)
        }
        return sorted((k for k in distances if distances[k] <= _NEAR), key=distances.__getitem__)

    def _word(self, number: int, index: int) -> Word | None:
        sentence = self._sentences[number]
        if (name := pronouns.name_of(self._task, sentence.target.forms[index])) is None:
            return None
        start, end = (
            sentence.offset(index),
            sentence.passage.ends[sentence.target.spans[index][1] - 1],
        )
        first = self._target.lines[(line := self._target.line(start)) - 1][0]
        return Word(name, line, start - first, end - first)
