"""Turns tokens back into text for people: spacing, elision and capitals."""

import re
from collections.abc import Sequence

from tfpronoun.core.markup import PLACEHOLDER, count_placeholders, strip_tags, unescape
from tfpronoun.core.tasks import OTHER
from tfpronoun.languages import language_of
from tfpronoun.languages.base import PRONOUN, Language, Rules

OTHER_MARK = f"[{OTHER}]"
"""Stands where the translation needs some other word, or none."""

_SPLIT_WORDS = (
    (r"(?<=-) (?=-)", ""),
    (r"(?<=\w) ([-/]) (?=\w)", r"\1"),
    (r"(?<!\d{4})(?<=\d) \. (?=\d{1,3}\b)", "."),
    (r"(?<=\d) : (?=\d\d\b)", ":"),
)
_STOPS = ".,…?!:;%"
_WORD = re.compile(r"\w+")
_SENTENCE_START = re.compile(
    r"""(?: ^ | [.?!] [ "'»«”“’)\]]* [ ] ) [ "'«»“‘„(\[¿¡♪–—-]* $
        | : [ ]? ["«»“„] [ ]? $
        | , [ ] (?: ["»“„] | «[ ]? ) $""",
    re.VERBOSE,
)
_NOT_AN_END = re.compile(r"(?:\.\.|\b(?:etc|cf|vs|ex|e\.g|i\.e|z\. ?b|bzw))\. $", re.IGNORECASE)
# `"Why?" she asked`: a question inside quotation marks need not end the sentence around it.
_QUOTED_QUESTION = re.compile(r"""[?!] ?["»«”“] $""")
_LOOK_BACK = 24
_LONGEST_QUOTATION = 200


def finish(target: str, classes: Sequence[str], language: str) -> str:
    """The translation as a reader should see it, with one class in place of each placeholder.

    `target` is raw or tokenised as in the task's files. Its own words keep their case.
    """
    if count_placeholders(target) != len(classes):
        raise ValueError(f"{len(classes)} classes for {count_placeholders(target)} placeholders")
    rules = language_of(language)
    words = (OTHER_MARK if name == OTHER else PRONOUN + name for name in classes)
    # Spacing comes first: to it a placeholder is a word, whatever will stand there.
    text = _join(strip_tags(target), rules)
    text = rewrite(rules.hyphens + rules.elisions, PLACEHOLDER.sub(lambda _: next(words), text))
    text, *pieces = text.split(PRONOUN)
    for piece in pieces:
        text += _capital(piece) if starts_sentence(text, len(text)) else piece
    return text


def detokenize(text: str, language: str) -> str:
    """Joins a model's output, in which every punctuation mark is a token of its own.

    A lone hyphen between two words is read as a hyphen, not a dash: the tokens do not say.
    """
    rules = language_of(language)
    return _join(rewrite(_SPLIT_WORDS + rules.numbers, " ".join(text.split())), rules)


def restore_case(text: str, source: str, *, language: str = "") -> str:
    """Gives capitals to the sentence starts of lower-cased, detokenised text, and to the names
    that it shares with `source`. `language` adds that language's own, such as English `I`.
    """
    names = _names(source) | {word.lower(): word for word in language_of(language).capitalised}

    def recase(match: re.Match[str]) -> str:
        if match[0] in names:
            return names[match[0]]
        return _capital(match[0]) if starts_sentence(text, match.start()) else match[0]

    return _WORD.sub(recase, text)


def _names(source: str) -> dict[str, str]:
    """The words whose capitals are their own, not owed to their place, by their lower case."""
    if source.isupper():
        return {}
    names, plain = {}, set()
    for match in _WORD.finditer(source):
        word = match[0]
        if word.islower():
            plain.add(word)
        # A single letter, such as English `A`, is too likely another word in the other language.
        elif len(word) > 1 and not (word.istitle() and starts_sentence(source, match.start())):
            names[word.lower()] = word
    return {lower: word for lower, word in names.items() if lower not in plain}


def starts_sentence(text: str, position: int) -> bool:
    """Whether a word at this character is the first of a sentence or a quotation."""
    before = text[max(0, position - _LOOK_BACK) : position]
    if _NOT_AN_END.search(before) or _QUOTED_QUESTION.search(before):
        return False
    return _SENTENCE_START.search(before) is not None


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def rewrite(rules: Rules, text: str) -> str:
    """Applies the rules in their order."""
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def _join(text: str, rules: Language) -> str:
    text = unescape(text.replace(" @-@ ", "-"))
    tokens = rewrite(rules.joins, " ".join(text.split())).split()
    pieces: list[str] = []
    open_quotes: set[str] = set()
    after_opening = True
    for index, token in enumerate(tokens):
        if token in ('"', "'"):
            opens = token not in open_quotes and not _closes_unopened(tokens, index)
            closes = not opens
            (open_quotes.add if opens else open_quotes.discard)(token)
        else:
            opens = token in rules.opening
            closes = token[0] in _STOPS + rules.closing and not any(map(str.isalnum, token))
            if token.count('"') % 2:  # As in `d'"`, which the joins made, or in raw text.
                open_quotes ^= {'"'}
                opens = token.endswith(("'\"", '’"'))
        tight = after_opening or (closes and token[0] not in rules.spaced)
        pieces.append(token if tight else " " + token)
        after_opening = opens and token not in rules.spaced
    return "".join(pieces)


def _closes_unopened(tokens: list[str], index: int) -> bool:
    """Whether a straight quote ends a quotation from an earlier line, or is that of `dogs '`."""
    quote, rest = tokens[index], tokens[index + 1 : index + _LONGEST_QUOTATION]
    if quote == "'" and quote not in rest:
        return index > 0
    return index > 0 and (not rest or rest[0] in (".", ",", "?", "!", ")"))


def without_shouting(text: str) -> str:
    """A text in capitals as an ordinary sentence, which a model reads far better.

    Its length stays. A few small letters, as in `%s`, do not count.
    """
    if len(plain := text.lower()) != len(text) or not _is_shouted(text):
        return text
    first = next(k for k, letter in enumerate(text) if letter.isupper())
    return text[: first + 1] + plain[first + 1 :]


def _is_shouted(text: str) -> bool:
    return re.sub(r"ß|[%\\]\w|\{\w*\}|<[^<>]*>", "", text).isupper()
