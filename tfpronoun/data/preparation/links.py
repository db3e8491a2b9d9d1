"""Word alignments as sets of links, and their `0-0 1-2` notation."""

import re

from tfpronoun.core.errors import InputError

Links = set[tuple[int, int]]
"""Pairs of a source and a target index, from 0."""

_LINK = re.compile(r"([0-9]{1,9})[-?p]([0-9]{1,9})")
_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


def parse_links(text: str, source_length: int, target_length: int) -> Links:
    """Reads and checks the links of a pair with so many tokens."""
    links = set()
    for item in text.split():
        if not (match := _LINK.fullmatch(item)):
            raise InputError(f"{item[:30]!r} is not a link; write source-target, as in '0-0 1-2'")
        i, j = int(match[1]), int(match[2])
        if i >= source_length or j >= target_length:
            raise InputError(
                f"the link {item} is outside a pair of {source_length} and {target_length} tokens; "
                "write source-target, counting the words between spaces from 0"
            )
        links.add((i, j))
    return links


def format_links(links: Links) -> str:
    """Writes links in order, as `parse_links` reads them."""
    return " ".join([f"{i}-{j}" for i, j in sorted(links)])


def symmetrise(forward: Links, reverse: Links) -> Links:
    """Joins the two directions by grow-diag-final-and (Koehn et al. 2005)."""
    links = forward & reverse
    sources, targets = {i for i, _ in links}, {j for _, j in links}
    candidates = sorted(forward ^ reverse)

    def add(i: int, j: int) -> None:
        links.add((i, j))
        sources.add(i)
        targets.add(j)

    size = -1
    while size != len(links):
        size = len(links)
        candidates = [(i, j) for i, j in candidates if i not in sources or j not in targets]
        for i, j in candidates:
            is_free = i not in sources or j not in targets
            if is_free and any((i + di, j + dj) in links for di, dj in _NEIGHBOURS):
                add(i, j)
    for i, j in candidates:
        if i not in sources and j not in targets:
            add(i, j)
    return links
