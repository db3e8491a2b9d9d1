"""Tells dialogue, in which each speaker has their own way to address another, from prose."""

import re
import statistics
from collections.abc import Iterator, Sequence

from tfpronoun.checking.sentences import Sentence
from tfpronoun.languages.en import speech
from tfpronoun.languages.words import Words

# Shares of a document's sentences.
_PERSONAL = 0.05
"""With so many in the first person, someone tells it; a manual or a report has none."""
_TURNS = 0.25
"""With so many questions and replies, or half as many among short sentences, it is a chat."""
_SPOKEN = 0.5
"""With so many that are speech, the rest is taken to be speech too."""

_SHORT = 11
"""Words and marks."""
_QUOTATION = 6
"""A quotation that is not closed within so many sentences is taken to have ended."""
_RUN_ON = 2
"""Speech without quotation marks is taken to last for so many more sentences."""
_MARK = re.compile(
    r"[\"“”„«»]|(?<![\w.,!?])['‘‚](?!(?:[stdm]|re|ve|ll|em)\b)(?=[^\W\d])|(?<=[.,!?])['’‘](?!\w)"
)
"""A single one may as well be an apostrophe, as in `'90s` or a tokeniser's `it 's`."""
_DASH = re.compile(r"\s*[-—–―]")

_Spans = list[tuple[int, int]]


class Dialogue:
    """What is spoken in one document, whose source is English."""

    def __init__(self, document: Sequence[Sentence]) -> None:
        sources, count = [one.source for one in document], len(document)
        self.is_personal = sum(map(speech.is_personal, sources)) >= _PERSONAL * count
        turns = sum(map(speech.is_turn, sources)) / count
        is_short = statistics.median(len(words.forms) for words in sources) <= _SHORT
        is_chat = turns > _SPOKEN or (self.is_personal and turns * (1 + is_short) >= _TURNS)
        is_timed = any(mark.time for _, mark in document[0].bitext.marks[:1])
        self._quoted = dict(zip(document, _quotations([s.target for s in document]), strict=True))
        self._spoken = set(self._speech(document))
        self._is_all = is_timed or is_chat or len(self._spoken) > _SPOKEN * count

    def holds(self, sentence: Sentence, word: int) -> bool:
        """Whether a word of the target is spoken."""
        is_quoted = _is_inside(sentence.target, word, self._quoted[sentence])
        return self._is_all or is_quoted or sentence in self._spoken

    def _speech(self, document: Sequence[Sentence]) -> Iterator[Sentence]:
        """The sentences in which, by their source, whoever is addressed is not the reader."""
        left = 0
        for one, spans in zip(document, _quotations([s.source for s in document]), strict=True):
            source = one.source
            you = (k for k, form in enumerate(source.forms) if form in speech.YOU)
            is_quoted = bool(spans) and all(_is_inside(source, k, spans) for k in you)
            is_labelled = self.is_personal and speech.has_label(source)
            begins = is_labelled or (speech.reports_speech(source) and not spans)
            # In a text that nobody tells, a dash opens an item of a list.
            is_line = _DASH.match(one.target.text) and (self.is_personal or speech.is_turn(source))
            is_call = self.is_personal and speech.calls_someone(source)
            if left or begins or is_quoted or is_line or is_call:
                yield one
            left = _RUN_ON if begins else max(0, left - 1)


def _is_inside(words: Words, word: int, spans: _Spans) -> bool:
    return any(start <= words.spans[word][0] < end for start, end in spans)


def _quotations(sentences: Sequence[Words]) -> Iterator[_Spans]:
    """For each sentence, the stretches of its text that are quoted."""
    left = 0
    for words in sentences:
        spans, start = [], 0
        for mark in _MARK.finditer(words.text):
            if left:
                spans.append((start, mark.start()))
            start, left = mark.end(), _QUOTATION * _opens(words.text, mark, bool(left))
        yield [*spans, (start, len(words.text))] if left else spans
        left = max(0, left - 1)


def _opens(text: str, mark: re.Match[str], is_open: bool) -> bool:
    """Languages differ in their marks, so the spaces tell, if they can."""
    before, after = text[mark.start() - 1 : mark.start()], text[mark.end() : mark.end() + 1]
    if before.isdigit():  # Inches, or the end of a quotation.
        return False
    if after.isalnum() != before.isalnum():
        return after.isalnum()
    if mark[0] in "«»" and not (before.strip() and mark[0] == "«"):
        return mark[0] == "«"
    return not (is_open or before.strip())
