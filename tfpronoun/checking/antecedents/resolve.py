"""Finds the noun that an English pronoun stands for, with the model's pointer.

A pronoun that points at an earlier one takes that one's nouns, so a run of them shares its evidence
and keeps a noun that is out of view.
"""

import collections
from collections.abc import Collection, Iterator

from tfpronoun.checking.antecedents.reader import Reader
from tfpronoun.languages.en import nouns as english
from tfpronoun.pointing.windows import Place, Window

Shares = dict[Place | None, float]
"""The probability of each word. None stands for no noun, as in `it is hard to say`."""

_NEGLIGIBLE = 0.04
"""A word with a smaller share is not followed, which saves reading its sentence."""


def resolve(reader: Reader, pronouns: Collection[Place]) -> dict[Place, Shares]:
    """For these pronouns and some earlier ones, but for any too far into a very long sentence."""

    def is_pronoun(place: Place | None) -> bool:
        return (
            place is not None and reader.sentences[place[0]].source.at(place[1]) in english.PRONOUNS
        )

    pointed: dict[Place, Shares] = {}
    read: set[int] = set()
    while pronouns:
        numbers = sorted({number for number, _ in pronouns} - read)
        pointed.update(_point(reader, numbers))
        read.update(numbers)
        pronouns = {
            k for p in pronouns for k in pointed.get(p, ()) if k and k < p and is_pronoun(k)
        }
    resolved: dict[Place, Shares] = {}
    for place in sorted(pointed):  # A pronoun that was not asked may lack some of its nouns.
        shares: Shares = collections.defaultdict(float)
        for other, share in pointed[place].items():
            nouns = resolved.get(other, {}) if other and is_pronoun(other) else {other: 1.0}
            for noun, part in nouns.items():
                shares[noun] += share * part
        resolved[place] = {k: share for k, share in shares.items() if share >= _NEGLIGIBLE}
    return resolved


def _point(reader: Reader, numbers: list[int]) -> Iterator[tuple[Place, Shares]]:
    """Where each pronoun of these sentences points."""
    asked = []
    for number in numbers:
        sentence = reader.sentences[number]
        window = Window.of(reader.source, number, sentence.earlier)
        own = (
            (number, k) for k, form in enumerate(sentence.source.forms) if form in english.PRONOUNS
        )
        if places := [place for place in own if place in window.places]:
            asked.append((window, places))
    answers = reader.ask("point", (window.row(places) for window, places in asked))
    for (window, places), answer in zip(asked, answers, strict=True):
        for place, row in zip(places, answer["shares"], strict=False):
            shares: Shares = collections.defaultdict(float, {None: float(row[0])})
            for other, share in zip(window.places, row, strict=False):
                shares[other] += float(share) if other else 0.0
            yield place, {k: share for k, share in shares.items() if share >= _NEGLIGIBLE}
