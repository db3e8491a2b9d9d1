"""Former names of what is now in `tfpronoun.languages`."""

from tfpronoun.languages.base import Language
from tfpronoun.languages.words import SourceWord
from tfpronoun.languages.words import Words as Words

Grammar = Language
Anchor = SourceWord
