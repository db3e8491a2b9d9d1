"""All that is known of each language: a folder with a `Language`, and a row in the table here."""

import functools
import importlib
import re

from tfpronoun.languages.base import Language

LANGUAGES = {
    "en": ("English", "eng"),
    "fr": ("French", "fra", "fre"),
    "de": ("German", "deu", "ger"),
    "es": ("Spanish", "spa"),
    "it": ("Italian", "ita"),
}
"""Each language's code, which names its folder: the class in that folder, then its other codes."""


def base_language(code: str) -> str:
    """`en` for `en-GB` and for `eng`."""
    code = re.split("[-_]", code.lower())[0]
    return next((short for short, (_, *others) in LANGUAGES.items() if code in others), code)


@functools.cache
def language_of(code: str) -> Language:
    """Imports a language on its first use. One that is not in the table gets the defaults."""
    if (code := base_language(code)) not in LANGUAGES:
        return Language(code)
    return getattr(importlib.import_module(f"{__name__}.{code}"), LANGUAGES[code][0])(code)
