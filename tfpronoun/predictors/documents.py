"""Translates running text. A model that reads target context is given its own earlier output.

A sentence must then wait for the one before it, so a batch is the next one of many documents.
"""

import collections
import dataclasses
from collections.abc import Iterable, Iterator

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import MAX_CONTEXT_SENTENCES, Example
from tfpronoun.core.markup import disarm
from tfpronoun.core.translation import BEAM_WIDTH, MAX_BEAM_WIDTH, CutOff, Translation
from tfpronoun.predictors.predictor import Predictor, Refused, Unable
from tfpronoun.predictors.signature import SignaturePredictor, more_inputs

BATCH_LINES = 256
HELD_CHARACTERS = 16_000_000
"""How far the text is read ahead of the first sentence that still has no translation."""
_OVERHEAD = 200
"""What a sentence counts for besides its characters."""


@dataclasses.dataclass(frozen=True)
class Beam:
    """How to search. Without `n_best`, only the best text is wanted."""

    width: int = BEAM_WIDTH
    n_best: int | None = None

    @classmethod
    def of(cls, width: int | None, n_best: int | None) -> "Beam":
        """Checks a user's choice. With no width, the beam is wide enough for the list."""
        for name, value in ("the beam's width", width), ("n-best", n_best):
            if value is not None and not 1 <= value <= MAX_BEAM_WIDTH:
                raise InputError(f"{name} must be from 1 to {MAX_BEAM_WIDTH}, not {value}")
        if width and n_best and n_best > width:
            raise InputError(f"a beam of {width} cannot give the {n_best} best; widen it")
        return cls(width or max(BEAM_WIDTH, n_best or 1), n_best)

    def search(self, predictor: Predictor, examples: list[Example]) -> list[list[Translation]]:
        """Each one's translations, the best first. The defaults need only `translate`."""
        if self == Beam():
            try:
                texts, cut = predictor.translate(examples), []
            except CutOff as error:
                texts, cut = error.translations, error.indices
            return [[Translation(text, is_cut=index in cut)] for index, text in enumerate(texts)]
        if not isinstance(predictor, SignaturePredictor):
            raise Unable("this model has no beam to widen or list; use a single recurrent one")
        return predictor.n_best(examples, self.width, self.n_best or 1)


@dataclasses.dataclass
class _Sentence:
    index: int
    example: Example
    size: int
    found: list[Translation] | None = None


class _Chain:
    """Sentences of which each needs the translations of those before it."""

    def __init__(self) -> None:
        self.waiting: collections.deque[_Sentence] = collections.deque()
        self.written: collections.deque[str] = collections.deque(maxlen=MAX_CONTEXT_SENTENCES)

    def next_example(self) -> Example:
        """The first that waits, with what was written as its only target context."""
        *earlier, previous = self.written or [""]
        return dataclasses.replace(
            self.waiting[0].example,
            target_context=previous,
            earlier_target_context="\n".join(earlier),
        )


def translate_documents(
    predictor: Predictor, examples: Iterable[Example], beam: Beam | None = None
) -> Iterator[list[Translation]]:
    """The translations of each example, in order. A `Refused` has its index among them all.

    `examples` are consecutive sentences with their source context. Their targets are never shown.
    """
    beam, inputs, numbered = beam or Beam(), more_inputs(predictor), enumerate(examples)
    held: collections.deque[_Sentence] = collections.deque()
    chains: list[_Chain] = []
    last, size = _Chain(), 0
    while True:
        while len(chains) < BATCH_LINES and size < HELD_CHARACTERS and (row := next(numbered, ())):
            index, example = row
            if not _needs_output(example, inputs):
                last = _Chain()
            if not last.waiting:
                chains.append(last)
            weight = (len(example.source) + _OVERHEAD) * (beam.n_best or 1)
            held.append(_Sentence(index, dataclasses.replace(example, target=""), weight))
            last.waiting.append(held[-1])
            size += weight
        if not chains:
            return
        for chain, found in zip(chains, _step(predictor, chains, beam), strict=True):
            chain.waiting.popleft().found = found
            chain.written.append(disarm(found[0].text) if predictor.task.classes else found[0].text)
        chains = [chain for chain in chains if chain.waiting]
        while held and (done := held[0].found) is not None:
            size -= held.popleft().size
            yield done


def _needs_output(example: Example, inputs: tuple[str, ...]) -> bool:
    """Not at a document's start, nor after blank lines, whose translations are blank."""
    earlier = example.earlier_context.strip() if "earlier_target_context" in inputs else ""
    return "target_context" in inputs and bool(example.context or earlier)


def _step(predictor: Predictor, chains: list[_Chain], beam: Beam) -> list[list[Translation]]:
    """Translates each chain's next sentence."""
    while True:
        try:
            return beam.search(predictor, [chain.next_example() for chain in chains])
        except Refused as refusal:
            chain = chains[refusal.index]
            index = chain.waiting[0].index
            if not (chain.written and refusal.cause.split()[0].endswith("target_context")):
                raise Refused(refusal.cause, index) from None
            # The model's own output is no fault of the text's.
            logging.warning("sentence %d: the output before it is too long for context", index + 1)
            chain.written.clear()
