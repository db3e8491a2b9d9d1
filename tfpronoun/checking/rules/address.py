"""The reader is addressed in the wrong way, as with `tu` in a text of `vous`, or `du` for `Sie`.

Told which way is wanted, it reports every form of the other. Otherwise it reports the odd ones out
in each document's prose, and leaves dialogue alone. It asks no model, and it never rewrites, since
the verbs would have to change too.
"""

import collections
from collections.abc import Iterator, Sequence

from tfpronoun.checking import ADDRESSES
from tfpronoun.checking.dialogue import Dialogue
from tfpronoun.checking.rules.verdict import Omission, Verdict
from tfpronoun.checking.sentences import Sentence
from tfpronoun.checking.unchecked import SKIPS
from tfpronoun.languages import language_of
from tfpronoun.languages.words import Address
from tfpronoun.languages.writing import starts_sentence
from tfpronoun.predictors.predictor import Predictor

IS_DEFAULT = True
LANGUAGES = (("en", "fr"), ("en", "de"))

_MAJORITY = 2
"""The usual address is clear if it has so many times the sentences of the other."""
# The confidences. docs/results.md has the shares of right findings behind them.
_STATED, _CLEAR, _UNCLEAR = 0.97, 0.9, 0.6


def judge(
    predictor: Predictor, sentences: Sequence[Sentence], wanted: str | None = None
) -> Iterator[Verdict | Omission]:
    """A verdict on each form of address. `wanted` is `formal` or `informal`."""
    language = language_of(predictor.task.target_language)
    for document in _documents(sentences):
        forms = [(s, form) for s in document for form in language.addresses(s.target, s.source)]
        dialogue = Dialogue(document) if forms and not wanted else None
        judged = []
        for sentence, form in forms:
            if dialogue and dialogue.holds(sentence, form.word):
                yield Omission(sentence, form.word, "dialogue")
            elif sentence.skip or not form.kind:
                reason = SKIPS[sentence.skip] if sentence.skip else "ambiguous"
                yield Omission(sentence, form.word, reason)
            else:
                judged.append((sentence, form))
        usual, is_clear = _usual(judged)
        for sentence, form in judged:
            if form.kind == (wanted or usual):
                confidence = 0.0
            elif dialogue:  # Someone who tells may turn from one listener to all of them.
                is_sure = is_clear and not (form.may_be_plural and dialogue.is_personal)
                confidence = _CLEAR if is_sure else _UNCLEAR
            else:
                confidence = _CLEAR if form.may_be_plural else _STATED
            yield _verdict(sentence, form, confidence)


def _documents(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    documents: list[list[Sentence]] = []
    for sentence in sentences:
        if not documents or not (sentence.earlier or any(sentence.previous)):
            documents.append([])
        documents[-1].append(sentence)
    return documents


def _usual(forms: Sequence[tuple[Sentence, Address]]) -> tuple[str, bool]:
    """The kind that more sentences have, or else `formal`, and whether its lead is clear."""
    counts = collections.Counter(kind for _, kind in {(s, form.kind) for s, form in forms})
    usual, odd = sorted(ADDRESSES, key=lambda kind: -counts[kind])
    return usual, counts[usual] >= _MAJORITY * counts[odd]


def _verdict(sentence: Sentence, form: Address, confidence: float) -> Verdict:
    words, other = sentence.target, form.other
    if starts_sentence(words.text, words.spans[form.word][0]):
        other = "/".join(map(str.capitalize, other.split("/")))
    return Verdict(sentence, form.word, words.at(form.word), other, confidence, obstacle="address")
