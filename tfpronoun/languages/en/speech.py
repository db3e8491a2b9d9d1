"""The signs, in English, that someone is quoted, or that people talk to each other."""

import re

from tfpronoun.languages.words import Words, word_set

YOU = word_set("you your yours yourself yourselves")

_VERBS = (
    r"sa(?:y|ys|id|ying)|ask(?:s|ed|ing)?|t(?:ell|ells|old|elling)|repl(?:y|ies|ied)|answered"
    r"|wr(?:ote|ites)|shout\w*|yell\w*|scream\w*|whisper\w*|cried|thought|think(?:s|ing)?|goes|went"
)
_REPORTS = re.compile(
    rf"\b(?:(?:{_VERBS})(?: to)?(?: me| him| her| them| us| myself)?|(?:was|were|'m|'s|'re) like)"
    r" ?[,:]|, (?:s?he|I|they) (?:said|asked|replied|cried)\b|[,!?] (?:said|asked|replied|cried) ",
    re.IGNORECASE,
)
_CALLS = re.compile(r", (?:Mrs?\. )?[A-Z][a-z]+(?: [A-Z][a-z]+)? ?[.?!]")
_LABEL = re.compile(r"\s*(?:\(\w+\) )*[\w.]+(?: [A-Z]\w+)? ?: [A-Z]")
_SPEAKER = word_set("i me my")
_REPLIES = word_set("""yes yeah yep no nope ok okay oh ah hi hello hey bye goodbye thanks thank
    sorry sure great haha dear""")


def reports_speech(words: Words) -> bool:
    """`She said, come here`, with or without quotation marks."""
    return bool(_REPORTS.search(words.text.replace("’", "'")))


def calls_someone(words: Words) -> bool:
    """`Thank you, Ralph.`"""
    return bool(_CALLS.search(words.text))


def has_label(words: Words) -> bool:
    """`Anna: Come in`, but also `Note: Keep dry`."""
    return bool(_LABEL.match(words.text))


def is_personal(words: Words) -> bool:
    """Whether writers speak of themselves. In `How do I log in?` they lend the reader a voice."""
    return "?" not in words.forms and not _SPEAKER.isdisjoint(words.forms)


def is_turn(words: Words) -> bool:
    """A question, a reply or a greeting."""
    return "?" in words.forms or not _REPLIES.isdisjoint(words.forms[:2])
