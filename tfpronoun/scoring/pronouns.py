"""Which target words APT takes for pronouns, and which of them for the same or for equivalent."""

from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.languages import base_language, language_of
from tfpronoun.languages.words import word_set

_BESIDES_CLASSES = {
    "de": word_set("das dem den denen der die dies diese dieser dieses ihm ihn ihnen ihr"),
    "en": word_set("her him that them these this those"),
    "fr": word_set("ceci celle celles celui ceux en eux l' la le les leur lui y"),
}
_EQUIVALENT = {
    "de": ("es das", "es dies", "das dies"),
    "fr": ("ce il", "ce cela", "cela ceci", "l' le", "l' la"),
}


def name_of(task: Task, word: str) -> str | None:
    """One name for all spellings of a pronoun, as `c'` and `ce`. None for any other word."""
    language, label = language_of(task.target_language), task.class_of(word)
    if label and label != OTHER:
        return language.synonyms[0] if label in language.synonyms else label
    return word if word in _BESIDES_CLASSES.get(base_language(task.target_language), ()) else None


def are_equivalent(task: Task, one: str, other: str) -> bool:
    """Whether two different pronouns can often stand for each other."""
    pairs = _EQUIVALENT.get(base_language(task.target_language), ())
    return frozenset((one, other)) in map(word_set, pairs)
