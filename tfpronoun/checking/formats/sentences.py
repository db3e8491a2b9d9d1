"""Where the sentences of a passage end."""

import itertools
import re
from collections.abc import Callable

from tfpronoun.checking.formats.passage import Passage

_BREAK = re.compile(r"""[.?!…](?: ?[»"”“’')\]])* (?=(?:[-–—«"“„(\[¿¡] ?)*(\w))""")
_END = re.compile(r"""[.?!…♪)\]。？！][ »"”“’']*$""")
_TITLES = "Mr|Mrs|Ms|Dr|Prof|St|Mme|Mlle|Hr|Fr|Sra?|bzw|vs"
_MAY_GO_ON = re.compile(rf"\b(?:\w|\d\d|{_TITLES})\.$")
_TITLE = re.compile(rf"(?:\b(?:M|{_TITLES}|z\. ?B|e\.g|i\.e)|(?:^|[A-Z]\w+ )[A-HJ-Z])\.$")
_ORDINAL = re.compile(
    r"\b(?:[AaIi]m|[Dd](?:e[mnr]|as|ie)|[VvZz][ou]m|zur|ins|beim|[ms]eine[mnr]?|ihre[mnr]?)"
    r" \d\d?\.$"
)
_MONTH = re.compile(r"(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|\w+[mo]ber|Jahrhunderts?)\b")


def is_complete(text: str, following: str) -> bool:
    """Whether a cue or a line ends its sentence, given the text that follows."""
    return _END.search(text[-8:]) is not None and not _goes_on(text[-24:], following)


def split(passage: Passage) -> list[Passage]:
    """Its sentences, for pairing them. Tokenised text may have no capitals to start them."""
    return _split(
        passage, _goes_on, needs_capital=not (" . " in passage.text and passage.text.islower())
    )


def split_cautiously(passage: Passage) -> list[Passage]:
    """Never after a letter or a small number. Finding ids are made from these, so they stay."""
    return _split(passage, lambda text, _: _MAY_GO_ON.search(text) is not None)


def _goes_on(text: str, following: str) -> bool:
    """Whether a full stop is that of a title, an initial or a German ordinal."""
    if not _MAY_GO_ON.search(text):
        return False
    is_date = text[-2].isdecimal() and _MONTH.match(following)
    return bool(following[:1].islower() or is_date or _TITLE.search(text) or _ORDINAL.search(text))


def _split(
    passage: Passage, goes_on: Callable[[str, str], bool], needs_capital: bool = True
) -> list[Passage]:
    text = passage.text
    starts = [
        found.end()
        for found in _BREAK.finditer(text)
        if (found[1].isupper() or not needs_capital)
        and not goes_on(
            text[max(0, found.start() - 23) : found.start() + 1],
            text[found.end() : found.end() + 16],
        )
    ]
    bounds = itertools.pairwise([0, *starts, len(text) + 1])
    return [passage[start : following - 1] for start, following in bounds]
