"""The source words, outside the tasks, that a target pronoun may rightly translate."""

from tfpronoun.core.tasks import Task
from tfpronoun.languages.identify import base_language

_RIVALS = {
    ("en", "fr"): {
        "il": "he there",
        "elle": "she",
        "on": "we you one",
        **dict.fromkeys(("ce", "cela", "ça"), "this that these those"),
    },
    ("en", "de"): {
        "er": "he",
        "sie": "she you her them",
        "es": "there this that",
        "man": "you one",
    },
    ("de", "en"): {
        "it": "das dies ihn",
        "you": "du ihr man",
        "this": "das dies diese dieser dieses",
        "these": "das dies diese",
        "there": "da dort",
        "they": "man",
    },
    ("fr", "en"): {
        "it": "c' ce cela ça",
        "this": "c' ce ceci cela ça voici voilà",
        "these": "ce ces",
        "they": "on ce",
    },
    ("es", "en"): {"he": "él", "she": "ella", "you": "tú usted ustedes vosotros"},
}
_NUMBERS = {
    "singular": {"it", "er", "es", "il", "elle", "he", "she"},
    "plural": {"they", "ils", "elles"},
}


def rivals(task: Task, label: str) -> set[str]:
    """`he` for `il`: a source word that takes the pronoun out of the task."""
    languages = (base_language(task.source_language), base_language(task.target_language))
    return set(_RIVALS.get(languages, {}).get(label, "").split()) - set(task.source_words)


def differ_in_number(source_word: str, label: str) -> bool:
    return all({source_word, label} & words for words in _NUMBERS.values())
