"""Turns GUM's coreference into the pointer's files, split by document. It needs `udapi`.

python -m benchmarks.judge.gum gum.conllu.gz OUT    # OUT/gum-train.jsonl, -dev and -test
"""

import argparse
import json
import pathlib
from collections.abc import Iterator
from typing import Any

from tfpronoun.core.io import files

ASKED = frozenset({"it", "its", "they", "them"})
_ALSO = frozenset({"their", "he", "him", "his", "she", "her"})
"""They are learnt from where they share a sentence with one of `ASKED`, which costs nothing."""
_PRONOUN = 0.3
"""The weight of an earlier pronoun for the same thing: a noun is of more use."""
PARTS = ("train",) * 7 + ("dev", "test", "test")


def passage(trees: list[Any], asked: frozenset[str]) -> dict[str, Any]:
    places = {}
    for number, tree in enumerate(trees):
        at = 0
        for node in tree.descendants:
            at = max(at, tree.text.find(node.form, at))
            places[node] = [number, at]
            at += len(node.form)
    pronouns = []
    for tree in trees:
        nodes = [node for node in tree.descendants if node.upos == "PRON"]
        if ASKED & {node.form.lower() for node in nodes}:
            pronouns += [_pronoun(node, places) for node in nodes if node.form.lower() in asked]
    nouns = [place for node, place in places.items() if node.upos in ("NOUN", "PROPN")]
    return {"sentences": [tree.text for tree in trees], "pronouns": pronouns, "nouns": nouns}


def _pronoun(node: Any, places: dict[Any, list[int]]) -> dict[str, Any]:
    entities = [one.entity for one in node.coref_mentions if list(one.words) == [node]]
    heads = [
        h for entity in entities for one in entity.mentions for h in _heads(one) if h in places
    ]
    nouns = [head for head in heads if head.upos in ("NOUN", "PROPN", "NUM")]
    near = [head for head in nouns if places[head][0] <= places[node][0]]
    earlier = [head for head in heads if head.upos == "PRON" and places[head] < places[node]]
    fits = [[*places[head], 1.0] for head in near]
    fits += [[*places[head], _PRONOUN] for head in earlier if near]
    return {"at": places[node], "fits": fits, "no_noun": float(not near)}


def _heads(mention: Any) -> Iterator[Any]:
    """The head of its phrase, the rest of a name, and the other members of a list."""
    words = [word for word in mention.words if not word.is_empty()]
    for head in [word for word in words if word.parent not in words][:1]:
        yield head
        yield from (x for x in head.children if x in words and x.udeprel in ("conj", "flat"))


def main() -> None:
    import udapi

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum")
    parser.add_argument("output", type=pathlib.Path)
    flags = parser.parse_args()
    corpus, documents = udapi.Document(), list[list[Any]]()
    corpus.from_conllu_string("\n".join(files.read_lines(flags.gum)).strip() + "\n\n")
    for tree in corpus.trees:
        documents += [[]] if tree.newdoc else []
        documents[-1].append(tree)
    flags.output.mkdir(parents=True, exist_ok=True)
    for part in dict.fromkeys(PARTS):
        own = [trees for n, trees in enumerate(documents) if PARTS[n % len(PARTS)] == part]
        found = [passage(trees, ASKED | _ALSO if part == "train" else ASKED) for trees in own]
        lines = "".join(json.dumps(one) + "\n" for one in found)
        (flags.output / f"gum-{part}.jsonl").write_text(lines, encoding="utf-8")
        print(part, len(found), "documents,", sum(len(x["pronouns"]) for x in found), "pronouns")


if __name__ == "__main__":
    main()
