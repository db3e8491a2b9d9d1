"""Asks a model about a sentence's pronouns without showing them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from tfpronoun.checking.formats.original import Edit, apply
from tfpronoun.checking.sentences import Sentence
from tfpronoun.core.example import Example
from tfpronoun.core.io import files
from tfpronoun.core.markup import disarm
from tfpronoun.languages.words import SourceWord
from tfpronoun.languages.writing import without_shouting
from tfpronoun.predictors import batching
from tfpronoun.predictors.predictor import Refused

T = TypeVar("T")


class Pronoun(NamedTuple):
    """A word of the target, with its class and the source word that it translates."""

    word: int
    label: str
    source_word: SourceWord = SourceWord()
    source_index: int | None = None


class Cloze(NamedTuple):
    """A sentence, and the pronouns that are hidden in it."""

    sentence: Sentence
    pronouns: Sequence[Pronoun]

    @property
    def source(self) -> str:
        """As the model reads it."""
        return without_shouting(self.sentence.source.text)

    def text(self, edits: Iterable[Edit] = ()) -> str:
        """The target with a placeholder for each pronoun, and with `edits` of other words."""
        text, masks = self.sentence.target.text, []
        for pronoun in self.pronouns:
            start, end = self.sentence.target.spans[pronoun.word]
            is_elided = not text[end - 1].isalpha() and text[end : end + 1] != " "
            gap = " " * self.sentence.touches_markup(pronoun.word)
            masks.append(Edit(start, end, f"{gap}REPLACE{gap or ' ' * is_elided}"))
        return apply([*masks, *edits], disarm(without_shouting(text)))


def ask(
    method: Callable[[Sequence[Example]], list[T]], examples: dict[Sentence, Example]
) -> dict[Sentence, T]:
    """A predictor's answer for each sentence, but for those that it refuses."""
    answers: dict[Sentence, T] = {}
    waiting = [list(batch) for batch in files.batched(examples, batching.BATCH_LINES)][::-1]
    while waiting:
        batch = waiting.pop()
        try:
            answers.update(zip(batch, method([examples[one] for one in batch]), strict=True))
        except Refused as refusal:
            waiting += filter(None, (batch[refusal.index + 1 :], batch[: refusal.index]))
    return answers
