"""A translated sentence, with the pronouns in it that `check` may judge."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator

from tfpronoun.checking.grammar import grammar_of
from tfpronoun.checking.grammar.base import Anchor, Words
from tfpronoun.core.limits import MAX_BYTES, MAX_PLACEHOLDERS
from tfpronoun.core.markup import disarm
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.formats.bitext import Bitext
from tfpronoun.formats.original import Edit, apply
from tfpronoun.formats.passage import Passage


@dataclasses.dataclass(frozen=True)
class Pronoun:
    word: int
    label: str
    """Its class."""
    anchor: Anchor = dataclasses.field(default_factory=Anchor)


@dataclasses.dataclass(frozen=True)
class Sentence:
    source: Words
    target: Words
    passage: Passage
    pronouns: tuple[Pronoun, ...]
    earlier: int
    """How many sentences of its document come before it."""

    def hidden(self, edits: Iterable[Edit] = ()) -> str:
        """The target with a placeholder for each pronoun, and with `edits` of other words."""
        text, masks = self.target.text, []
        for start, end in (self.target.spans[pronoun.word] for pronoun in self.pronouns):
            is_elided = not text[end - 1].isalpha() and text[end : end + 1] != " "
            masks.append(Edit(start, end, "REPLACE" + " " * is_elided))
        return apply([*masks, *edits], disarm(text))


def of(bitext: Bitext, task: Task) -> Iterator[Sentence]:
    """With every word that could be one of the task's pronouns, whatever it translates."""
    source, target = grammar_of(task.source_language), grammar_of(task.target_language)
    for document in bitext.documents:
        for earlier, pair in enumerate(document):
            if max(len(pair.source), len(pair.target.text)) > MAX_BYTES:
                cause = f"a sentence or its source is over {MAX_BYTES} bytes; split it"
                raise bitext.target.error(cause, pair.target.starts[0] if pair.target.text else 0)
            words = target.split(pair.target.text)
            is_translated = pair.source != pair.target.text  # CAT tools fill in the source.
            found = (
                Pronoun(index, label)
                for index, form in enumerate(words.forms if is_translated else ())
                if (label := task.class_of(form) or OTHER) != OTHER
                and target.is_choice(words, index)
            )
            pronouns = tuple(itertools.islice(found, MAX_PLACEHOLDERS + 1))
            if len(pronouns) > MAX_PLACEHOLDERS:
                cause = f"a sentence has over {MAX_PLACEHOLDERS} pronouns; split it"
                raise bitext.target.error(cause, pair.target.starts[0])
            yield Sentence(source.split(pair.source), words, pair.target, pronouns, earlier)
