"""Turns the model-written passages in `passages/` into the pointer's file.

python -m benchmarks.judge.written written.jsonl

A line is a passage, with ` | ` between its sentences. A mark such as `#1` follows each pronoun and
the head of each phrase that names the same thing. `#0` follows a pronoun that stands for no noun.
"""

import argparse
import json
import pathlib
import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.judge.gum import EARLIER_PRONOUN
from tfpronoun.core.io import files
from tfpronoun.languages.en.nouns import PRONOUNS

FOLDER = pathlib.Path(__file__).parent / "passages"
_MARK = re.compile(r"#(\d)")
_AFTER_ANOTHER = 0.5
"""This share is read after another passage, as when a topic ends."""


def passage(line: str, before: str = "") -> dict[str, Any]:
    """The pronouns of `line`. The passage `before` it only gives rivals."""
    sentences, marks = _MARK.sub("", before).split(" | ") if before else [], []
    for sentence in line.split(" | "):
        for mark in _MARK.finditer(sentence):
            start = _MARK.sub("", sentence[: mark.start()])
            word = re.split(r"\W", start)[-1]
            marks.append(
                ([len(sentences), len(start) - len(word)], mark[1], word.lower() in PRONOUNS)
            )
        sentences.append(_MARK.sub("", sentence))
    pronouns = []
    for at, thing, _ in (mark for mark in marks if mark[2]):
        same = [(place, is_pronoun) for place, own, is_pronoun in marks if own == thing != "0"]
        fits = [[*place, 1.0] for place, is_pronoun in same if not is_pronoun and place[0] <= at[0]]
        if fits or thing == "0":
            fits += [[*x, EARLIER_PRONOUN] for x, is_pronoun in same if is_pronoun and x < at]
            pronouns.append({"at": at, "fits": fits, "no_noun": float(thing == "0")})
    return {"sentences": sentences, "pronouns": pronouns}


def passages(lines: Sequence[str], chance: random.Random) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines):
        others = [x for k, x in enumerate(lines) if abs(k - number) > 2]  # Neighbours may be pairs.
        yield passage(line, chance.choice(others) if chance.random() < _AFTER_ANOTHER else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=pathlib.Path)
    flags = parser.parse_args()
    found: list[dict[str, Any]] = []
    for path in sorted(FOLDER.glob("*.txt")):
        found += passages(list(files.read_lines(path)), random.Random(path.name))
    flags.output.write_text("".join(json.dumps(one) + "\n" for one in found), encoding="utf-8")
    print(len(found), "passages,", sum(len(one["pronouns"]) for one in found), "pronouns")


if __name__ == "__main__":
    main()
