"""Whether a word that agrees with a pronoun may lie where the rules cannot see it."""

import itertools
import re
from collections.abc import Iterator

from tfpronoun.checking.formats import inline, sentences
from tfpronoun.checking.formats.bitext import Bitext
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.checking.sentences import Sentence
from tfpronoun.languages.base import Language

_LETTER = r"[^\W\d_]"
_SIGN = r"[\[\]{}<>\\|~^`$%&#@_]"
_UNKNOWN_MARKUP = re.compile(rf"{_SIGN}{_LETTER}|{_LETTER}{_SIGN}|[\[{{<⟦]\W?\d+\W?[\]}}>⟧]")
_BROKEN_WORD = re.compile(
    rf"{_LETTER}(?:- (?!(?:et|ou|und|oder|bzw)\b)|(?:(?!<br)(?:{inline.TAG.pattern})|\*)++)[a-zà-ÿ]"
)
"""By a hyphen at the end of a line, by a tag or by emphasis."""
_SYMBOL = re.compile(r"[^\w\s,;:.!?…'’-]|_|(?<!\w)['’]|['’](?!\w)")
_GROUP = re.compile(
    r"[$%#]?(?:\{[^{}]*\}+|<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)|‹[^‹›]*›|【[^【】]*】)|(?<=_)\d+(?=_)"
    rf"|{inline.PLACEHOLDER.pattern}"
)
"""What may be a code as a whole."""
_CLAUSE_START = re.compile(r".*[,;:.!?…] ")
_CLAUSE_END = re.compile(r"[;:.!?](?: |$)|$")
_SENTENCE_END = re.compile(r"[.!?] \W*[A-ZÀ-Ý]")
_VARIABLE = re.compile(
    rf"(?!%[\d$.]*l*[dfiu]){inline.PLACEHOLDER.pattern}|<(?:x|ph)\b|(?<!br)(?<!br )/(?:>|&gt;)"
    r"|\$\d|(?<= ):[a-z]\w+"
)
"""What may stand for a word. A number agrees with nothing."""
_CODE_START = re.compile(rf"(?<!\S)(?:{_SIGN}|[⟦‹【])")
"""A variable of any template language may start so."""
_TEMPLATE = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>")
_OPEN_END = re.compile(r" ?(?::|\.\.\.|…)$|(?<=[\w,])$")
_INTERRUPTION = re.compile(r"(?<=[\w,]) (?=[-–—(\[♪A-ZÀ-Ý])")
_LINE_END = re.compile(r"[\r\n]|\\N")
_DOTS = ("...", "…")
_PARTICIPLES = {"il": "parti", "elle": "partie", "ils": "partis", "elles": "parties"}
"""Each is tried in a gap of the sentence, to see whether a word there would agree."""
_GAP = 9
"""Characters: any of the words that are tried fits, with a space on either side."""
_VERBS = {"il": "est", "elle": "est", "ils": "sont", "elles": "sont"}
"""Each is tried there too, to see whether a later word would then agree."""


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
                is_open |= _runs_on(text, more) and self._is_interrupted(before.target)
                if is_open and not pair.is_unrelated:
                    self._following[before.target.ends[-1]] = more
                    if _runs_on(text, more):
                        self._taken_up.add(pair.target.starts[0])

    def may_agree(self, sentence: Sentence, word: int) -> bool:
        """Whether a correction of this pronoun could be only half of one."""
        text, (start, end) = sentence.target.text, sentence.target.spans[word]
        plain = _blanked(inline.PLACEHOLDER, inline.blanked(text))
        before, after = _CLAUSE_START.match(plain, 0, start), _CLAUSE_END.search(plain, end)
        clause = slice(before.end() if before else 0, after.start() if after else None)
        is_first, is_last = (
            not re.search(r"\w", plain[:start]),
            not _SENTENCE_END.search(plain, end),
        )
        more = self._following.get(sentence.passage.ends[-1]) if is_last else None
        if _UNKNOWN_MARKUP.search(plain[clause]) or _BROKEN_WORD.search(text[clause]):
            return True
        if _blanked(_TEMPLATE, plain)[start:end].isspace():  # It may be a variable's name.
            return True
        if more and _runs_on(text, more):
            return True
        if is_first and sentence.passage.starts[0] in self._taken_up:
            return True
        if self._symbols_hide(sentence, word):
            return True
        # Captions and verse may start every line with a capital.
        if more and any(
            at > len(plain) for at in self._agreeing(sentence, word, f"{plain} {more.lower()}")
        ):
            return True
        gaps = self._gaps(sentence, plain, end)
        return any(self._agrees_at(sentence, word, plain, at) for at in gaps)

    def _is_interrupted(self, passage: Passage) -> bool:
        """Whether another voice or a noise starts a line in the middle of a sentence."""
        joints = (found.start() for found in _INTERRUPTION.finditer(passage.text))
        written = (self._file[passage.starts[at] : passage.ends[at]] for at in joints)
        return any(map(_LINE_END.search, written))

    def _symbols_hide(self, sentence: Sentence, word: int) -> bool:
        """Whether more words agree without the symbols, or without what they enclose."""
        text, (start, end) = sentence.target.text, sentence.target.spans[word]
        seen = inline.blanked(text)
        readings = {_blanked(_SYMBOL, one) for one in (seen, _blanked(_GROUP, seen))}
        readings.add(_blanked(_SYMBOL, inline.blanked(_blanked(_GROUP, text))))
        return any(
            self._agreeing(sentence, word, one[:start] + text[start:end] + one[end:])
            - self._agreeing(sentence, word, seen)
            for one in readings - {seen}
        )

    def _gaps(self, sentence: Sentence, plain: str, start: int) -> Iterator[int]:
        """Where a variable stands as a word, and where the sentence breaks off."""
        passage, text = sentence.passage, sentence.passage.text
        for at in (at for at in range(start, len(text)) if text[at] == " "):
            written = self._file[passage.starts[at] : passage.ends[at]]
            is_apart = written[-1:].isspace() or not text[at + 1 : at + 2].isalnum()
            if written[:1].isspace() and is_apart and _VARIABLE.search(written):
                yield at
        yield from (found.start() for found in _VARIABLE.finditer(text, start))
        yield from (found.start() for found in _CODE_START.finditer(plain, start))
        if found := _OPEN_END.search(text, start):
            yield found.start()

    def _agrees_at(self, sentence: Sentence, word: int, plain: str, at: int) -> bool:
        if (pronoun := sentence.target.at(word)) not in _PARTICIPLES:
            return False
        without, with_participle, with_verb = (
            self._agreeing(sentence, word, f"{plain[:at]} {filler:{_GAP - 1}}{plain[at:]}")
            for filler in ("", _PARTICIPLES[pronoun], _VERBS[pronoun])
        )
        # If a word that agrees follows the gap, the gap is not the predicate's place.
        is_followed = any(not plain[at : later - _GAP].strip() for later in without if later > at)
        return (at + 1 in with_participle and not is_followed) or bool(with_verb - without)

    def _agreeing(self, sentence: Sentence, word: int, text: str) -> set[int]:
        """Where the words that agree with the pronoun start, in one reading of the sentence."""
        words, start = self._language.split(text), sentence.target.spans[word][0]
        index = next((n for n, span in enumerate(words.spans) if span[0] == start), None)
        found = () if index is None else self._language.dependents(words, index, sentence.source)
        return {words.spans[one.word][0] for one in found if one.forms}


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _runs_on(text: str, following: str) -> bool:
    """Whether a cue or a unit takes up the sentence that the one before left open."""
    words = following.lstrip(" .…\"«“„'([♪")
    is_shouted = text.isupper() and following.isupper() and not text.endswith(_DOTS)
    return words[:1].islower() or following.startswith(_DOTS) or text.endswith(",") or is_shouted
