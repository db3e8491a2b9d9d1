"""The table of languages."""

import pathlib

import pytest

from tfpronoun import languages
from tfpronoun.languages import LANGUAGES, base_language, identify, language_of
from tfpronoun.languages.base import Language


def test_each_folder_has_a_row():
    folders = pathlib.Path(languages.__file__).parent.glob("*/__init__.py")
    assert {path.parent.name for path in folders} == set(LANGUAGES)


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_language_is_found_by_each_of_its_codes(code):
    name, *others = LANGUAGES[code]
    for spelling in (code, f"{code.upper()}-CH", f"{code}_CH", *others):
        assert base_language(spelling) == language_of(spelling).code == code
        assert type(language_of(spelling)).__name__ == name


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_pronoun_of_a_family_has_a_gender(code):
    language = language_of(code)
    assert set().union(*language.families) <= set(language.genders)


def test_an_unknown_language_gets_the_defaults():
    assert type(language_of("xx-BE")) is Language
    assert language_of("xx-BE").parser_name() == "xx_core_news_sm"


def test_a_language_that_the_identifier_lacks_is_never_ruled_out(monkeypatch):
    monkeypatch.setitem(LANGUAGES, "xx", ("Unwritten",))
    assert identify.Evidence(["They were waiting in the yard"]).instead_of("xx") is None


def test_one_short_sentence_shows_its_language():
    assert identify.Evidence(["It is in the cellar."]).instead_of("fr") == "en"
    assert identify.Evidence(["Il est dans la cave."]).instead_of("en") == "fr"
