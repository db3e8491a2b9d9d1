"""Former names of what is now in `tfpronoun.languages`."""

from tfpronoun.languages.fr.inflection import genders as genders
