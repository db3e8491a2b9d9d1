"""What `check` knows about each language. A language that is not here is checked without it."""

from tfpronoun.checking.grammar.base import Grammar
from tfpronoun.checking.grammar.english import English
from tfpronoun.checking.grammar.french import French
from tfpronoun.checking.grammar.german import German
from tfpronoun.languages.identify import base_language


def grammar_of(language: str) -> Grammar:
    language = base_language(language)
    return {"en": English, "fr": French, "de": German}.get(language, Grammar)(language)
