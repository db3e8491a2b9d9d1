"""Finds the translation of each source pronoun and puts a placeholder in its place."""

from collections.abc import Sequence

from tfpronoun.text.markup import NONE, PLACEHOLDER
from tfpronoun.text.preparation.links import Links, format_links
from tfpronoun.text.taskfile import Line
from tfpronoun.text.tasks import OTHER, Task


def place(task: Task, source: Sequence[str], target: Sequence[str], links: Links) -> Line:
    """The task's line for an aligned pair: one placeholder for each of the task's source words."""
    words = [_disarm(word) if "REPLACE" in word else word for word in target]
    wanted = {word.lower() for word in task.source_words}
    pronouns = [i for i, word in enumerate(source) if word.lower() in wanted]
    if not pronouns:
        return Line((), (), " ".join(source), " ".join(words), format_links(links))

    found = _translations(task, pronouns, words, links)
    # A slot is (target index, 0) for a word, or (target index, 1 + i) for a gap after that word.
    slots = {(j, 0): word for j, word in enumerate(words)}
    owners = {(found[i], 0) if i in found else (_preceding(i, links), 1 + i): i for i in pronouns}
    removed = tuple(slots.get(slot, NONE) for slot in sorted(owners))
    slots |= {slot: f"REPLACE_{i}" for slot, i in owners.items()}
    index = {slot: j for j, slot in enumerate(sorted(slots))}
    moved = {(i, index[j, 0]) for i, j in links} | {(i, index[slot]) for slot, i in owners.items()}
    return Line(
        tuple(task.class_of(word) or OTHER for word in removed),
        removed,
        " ".join(source),
        " ".join(slots[slot] for slot in index),
        format_links(moved),
    )


def _disarm(word: str) -> str:
    """A sentence's own REPLACE is only a word; the format has no way to quote it."""
    return PLACEHOLDER.sub(lambda match: match[0].capitalize(), word)


def _translations(
    task: Task, pronouns: list[int], words: list[str], links: Links
) -> dict[int, int]:
    """The target index for each pronoun that has a translation. No word serves two."""
    linked = {i: sorted(j for k, j in links if k == i) for i in pronouns}
    members = {j for j, word in enumerate(words) if task.class_of(word) not in (None, OTHER)}
    found: dict[int, int] = {}

    def take(i: int, candidates: list[int]) -> None:
        free = [j for j in candidates if j not in found.values()]
        if free and i not in found:
            found[i] = free[0]

    for i in pronouns:
        take(i, [j for j in linked[i] if j in members])
    for i in pronouns:
        # Of several words, the shortest is likeliest to be a pronoun and not the verb beside it.
        usable = [j for j in linked[i] if words[j] != NONE and any(map(str.isalpha, words[j]))]
        take(i, sorted(usable, key=lambda j: len(words[j])))
    return found


def _preceding(pronoun: int, links: Links) -> int:
    """The last word that translates the nearest aligned word before the pronoun, or -1."""
    return max((link for link in links if link[0] < pronoun), default=(-1, -1))[1]
