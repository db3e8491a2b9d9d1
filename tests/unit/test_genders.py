"""The dictionaries of genders."""

import pytest

from tfpronoun.languages import language_of
from tfpronoun.languages.nouns import Form


def genders(language, noun, allowed=None, trust=1.0):
    nouns = language_of(language).nouns
    return nouns.genders_of(Form(noun, allowed or nouns.genders, False), trust)


@pytest.mark.parametrize(
    ("language", "noun", "expected"),
    [
        ("fr", "eau", {"feminine": 1}),  # Against its ending.
        ("fr", "Musée", {"masculine": 1}),
        ("fr", "sœur", {"feminine": 1}),
        ("fr", "livre", {"feminine": 0.5, "masculine": 0.5}),
        ("de", "Mädchen", {"neuter": 1}),
        ("de", "Quantenkäse", {"masculine": 1}),  # By its last part.
        ("de", "China", {"neuter": 1}),
        ("de", "Schweiz", {"feminine": 1}),
        ("de", "Irak", {"masculine": 0.5, "neuter": 0.5}),
        ("de", "Halle", {"feminine": 1}),  # A town too.
    ],
)
def test_a_noun_is_looked_up(language, noun, expected):
    assert genders(language, noun) == expected


def test_the_determiner_goes_first():
    assert genders("fr", "livre", ["feminine"]) == {"feminine": 1}
    assert genders("de", "See", ["masculine", "neuter"]) == {"masculine": 1}


def test_only_an_unknown_noun_is_guessed_and_only_as_far_as_guesses_are_trusted():
    assert genders("fr", "zorglubisation")["feminine"] > 0.95
    assert genders("fr", "zorglubisation", trust=0) == {"masculine": 0.5, "feminine": 0.5}
    assert genders("fr", "eau", trust=0) == {"feminine": 1}
