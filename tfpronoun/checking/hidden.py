"""Whether a word that agrees with a pronoun may lie where the rules cannot see it."""

import itertools
import re
from collections.abc import Iterator

from tfpronoun.checking.align import Sentence
from tfpronoun.formats import inline, sentences
from tfpronoun.formats.bitext import Bitext
from tfpronoun.languages.base import Language

_LETTER = r"[^\W\d_]"
_SIGN = r"[\[\]{}<>\\|~^`$%&#@_]"
_UNKNOWN_MARKUP = re.compile(rf"{_SIGN}{_LETTER}|{_LETTER}{_SIGN}|[\[{{<⟦]\W?\d+\W?[\]}}>⟧]")
_CLAUSE_START = re.compile(r".*[,;:.!?…] ")
_CLAUSE_END = re.compile(r"[;:.!?](?: |$)|$")
_SENTENCE_END = re.compile(r"[.!?] \W*[A-ZÀ-Ý]")
_VARIABLE = re.compile(
    rf"(?!%[\d$.]*l*[dfiu]){inline.PLACEHOLDER.pattern}|<(?:x|ph)\b|(?<!br)(?<!br )/(?:>|&gt;)"
)
"""What may stand for a word. A number agrees with nothing."""
_OPEN_END = re.compile(r" ?(?::|\.\.\.|…)$|(?<=[\w,])$")
_DOTS = ("...", "…")
_PARTICIPLES = {"il": "parti", "elle": "partie", "ils": "partis", "elles": "parties"}
"""Each is tried in a gap of the sentence, to see whether a word there would agree."""


class Hidden:
    """What the rules cannot see of the sentences of one translation."""

    def __init__(self, bitext: Bitext, language: Language) -> None:
        self._file, self._language = bitext.target.text, language
        self._following: dict[int, str] = {}
        """By the place where a cue or a unit stops without ending its sentence: the next one."""
        self._taken_up: set[int] = set()
        for document in bitext.documents:
            for before, pair in itertools.pairwise(p for p in document if p.target.text):
                text, more = before.target.text, pair.target.text
                is_open = text.endswith(_DOTS) or not sentences.is_complete(text, more)
                if is_open and not pair.is_unrelated:
                    self._following[before.target.ends[-1]] = more
                    if _runs_on(text, more):
                        self._taken_up.add(pair.target.starts[0])

    def may_agree(self, sentence: Sentence, word: int) -> bool:
        """Whether a correction of this pronoun could be only half of one."""
        text, (start, end) = sentence.target.text, sentence.target.spans[word]
        plain = inline.PLACEHOLDER.sub(lambda found: " " * len(found[0]), inline.blanked(text))
        before, after = _CLAUSE_START.match(plain, 0, start), _CLAUSE_END.search(plain, end)
        clause = plain[before.end() if before else 0 : after.start() if after else None]
        is_first, is_last = (
            not re.search(r"\w", plain[:start]),
            not _SENTENCE_END.search(plain, end),
        )
        more = self._following.get(sentence.passage.ends[-1]) if is_last else None
        if _UNKNOWN_MARKUP.search(clause) or (more and _runs_on(text, more)):
            return True
        if is_first and sentence.passage.starts[0] in self._taken_up:
            return True
        # Captions and verse may start every line with a capital.
        if more and self._agreeing(sentence, word, f"{plain} {more.lower()}", len(plain)):
            return True
        return any(self._agrees_at(sentence, word, plain, at) for at in self._gaps(sentence, end))

    def _gaps(self, sentence: Sentence, start: int) -> Iterator[int]:
        """Where a variable stands as a word, and where the sentence breaks off."""
        passage, text = sentence.passage, sentence.passage.text
        for at in (at for at in range(start, len(text)) if text[at] == " "):
            written = self._file[passage.starts[at] : passage.ends[at]]
            is_apart = written[-1:].isspace() or not text[at + 1 : at + 2].isalnum()
            if written[:1].isspace() and is_apart and _VARIABLE.search(written):
                yield at
        yield from (found.start() for found in _VARIABLE.finditer(text, start))
        if found := _OPEN_END.search(text, start):
            yield found.start()

    def _agrees_at(self, sentence: Sentence, word: int, plain: str, at: int) -> bool:
        participle = _PARTICIPLES.get(sentence.target.at(word))
        if participle is None:
            return False
        index = len(self._language.split(plain[:at]).forms)
        filled = f"{plain[:at]} {participle} {plain[at:]}"
        # If a word that agrees follows the gap, the gap is not the predicate's place.
        with_it, without = (self._agreeing(sentence, word, text, at) for text in (filled, plain))
        return index in with_it - without

    def _agreeing(self, sentence: Sentence, word: int, text: str, start: int) -> set[int]:
        """The words of this text, from a character on, that surely agree with the pronoun."""
        words = self._language.split(text)
        found = self._language.dependents(words, word, sentence.source)
        return {one.word for one in found if one.forms and words.spans[one.word][0] >= start}


def _runs_on(text: str, following: str) -> bool:
    """Whether a cue or a unit takes up the sentence that the one before left open."""
    words = following.lstrip(" .…\"«“„'([♪")
    is_shouted = text.isupper() and following.isupper() and not text.endswith(_DOTS)
    return words[:1].islower() or following.startswith(_DOTS) or text.endswith(",") or is_shouted
