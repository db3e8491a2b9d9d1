"""Finds the translation of each anchor and puts a placeholder in its place."""

from collections.abc import Callable, Sequence

from tfpronoun.core.markup import NONE, disarm
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.data.preparation.anchors import Anchor
from tfpronoun.data.preparation.links import Links, format_links
from tfpronoun.data.taskfile import Line

_REACH = 3
"""How far before its verb's first aligned word a subject may stand: `they really do know`."""


def place(
    task: Task,
    source: Sequence[str],
    target: Sequence[str],
    links: Links,
    anchors: Sequence[Anchor],
    lemmatise: Callable[[Sequence[str]], Sequence[str]] = list,
) -> Line:
    """The task's line for an aligned pair: one placeholder for each anchor."""
    shown = [disarm(word) for word in lemmatise(target)]
    sentence = disarm(" ".join(source))
    if not anchors:
        return Line((), (), sentence, " ".join(shown), format_links(links))

    find = _subjects if task.dropped_subjects else _translations
    found = find(task, anchors, target, links)
    # A slot is (target index, 0) for a word, or (target index, 1 + i) for a gap after that word.
    owners = {
        (found[a.position], 0)
        if a.position in found
        else (_gap(a, links), 1 + a.position): a.position
        for a in anchors
    }
    classes, removed = [], []
    for j, is_gap in sorted(owners):
        name = OTHER if is_gap else task.class_of(target[j]) or OTHER
        classes.append(name)
        removed.append(NONE if is_gap else shown[j] if name == OTHER else target[j])
    slots = {(j, 0): word for j, word in enumerate(shown)}
    slots |= {slot: f"REPLACE_{i}" for slot, i in owners.items()}
    index = {slot: j for j, slot in enumerate(sorted(slots))}
    moved = {(i, index[j, 0]) for i, j in links} | {(i, index[slot]) for slot, i in owners.items()}
    text = " ".join(slots[slot] for slot in index)
    return Line(tuple(classes), tuple(removed), sentence, text, format_links(moved))


def _translations(
    task: Task, pronouns: Sequence[Anchor], words: Sequence[str], links: Links
) -> dict[int, int]:
    """The target index for each pronoun that has a translation. No word serves two."""
    linked = {i: sorted(j for k, j in links if k == i) for i, _ in pronouns}
    members = {j for j, word in enumerate(words) if task.class_of(word) not in (None, OTHER)}
    found: dict[int, int] = {}

    def take(i: int, candidates: list[int]) -> None:
        free = [j for j in candidates if j not in found.values()]
        if free and i not in found:
            found[i] = free[0]

    for i in linked:
        take(i, [j for j in linked[i] if j in members])
    for i in linked:
        # Of several words, the shortest is likeliest to be a pronoun and not the verb beside it.
        usable = [j for j in linked[i] if words[j] != NONE and any(map(str.isalpha, words[j]))]
        take(i, sorted(usable, key=lambda j: len(words[j])))
    return found


def _subjects(
    task: Task, verbs: Sequence[Anchor], words: Sequence[str], links: Links
) -> dict[int, int]:
    """The target index of the pronoun that is the subject of each verb's translation.

    It is the first of the words aligned to the verb, or stands just before them, or follows the
    first as in a question. A word that the task folds into OTHER counts as a pronoun too.
    """
    found: dict[int, int] = {}
    for verb in verbs:
        own = sorted(j for i, j in links if i in verb.clause)
        if not own:
            continue
        foreign = {j for i, j in links if i not in verb.clause} - set(own)
        places = [own[0]]
        for j in range(own[0] - 1, max(-1, own[0] - 1 - _REACH), -1):
            if not any(map(str.isalpha, words[j])):
                break
            places.append(j)
        places += [j for j in (own[0] + 1,) if j < len(words) and j not in foreign and "?" in words]
        for j in places:
            name = None if words[j] == NONE else task.class_of(words[j])
            # `that` is a subject only if it translates nothing else.
            if name and j not in found.values() and not (name == OTHER and j in foreign):
                found[verb.position] = j
                break
    return found


def _gap(anchor: Anchor, links: Links) -> int:
    """The target index after which an untranslated anchor's placeholder goes, or -1.

    That is just before a verb's translation, or else after the last word that translates the
    nearest aligned word before the anchor.
    """
    if own := [j for i, j in links if i in anchor.clause]:
        return min(own) - 1
    return max((link for link in links if link[0] < anchor.position), default=(-1, -1))[1]
