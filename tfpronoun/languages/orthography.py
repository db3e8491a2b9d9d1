"""Former names of what is now in `tfpronoun.languages`."""

from tfpronoun.languages import language_of
from tfpronoun.languages.base import PRONOUN as PRONOUN

orthography = language_of
