"""Italian."""

from tfpronoun.languages.base import Language
from tfpronoun.languages.fr import spelling


class Italian(Language):
    """Only its tokens are known: Moses cuts its elisions as it does the French ones."""

    clitics = spelling.CLITICS
