"""Former names of what is now in `tfpronoun.languages`."""

from tfpronoun.core.tasks import Task
from tfpronoun.languages import language_of

_NUMBERS = {
    "singular": {"it", "er", "es", "il", "elle", "he", "she"},
    "plural": {"they", "ils", "elles"},
}


def rivals(task: Task, label: str) -> set[str]:
    """`he` for `il`: a source word that takes the pronoun out of the task."""
    return language_of(task.target_language).other_sources(language_of(task.source_language), label)


def differ_in_number(source_word: str, label: str) -> bool:
    return all({source_word, label} & words for words in _NUMBERS.values())
