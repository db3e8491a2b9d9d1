"""Former names of what is now in `tfpronoun.languages`."""

from tfpronoun.languages import language_of

grammar_of = language_of
