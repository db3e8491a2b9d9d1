"""How often does the checker find the noun that people marked, in documents that it never read?

python -m benchmarks.judge.resolver gum-test.jsonl [--model M]

The answer is the likeliest noun, or no noun. Any noun that names the same thing is right.
"""

import argparse
import json
from collections.abc import Sequence
from typing import Any

import tfpronoun
from benchmarks.checking import marked
from tfpronoun.checking.antecedents.reader import Reader
from tfpronoun.checking.antecedents.resolve import resolve
from tfpronoun.checking.sentences import Sentence
from tfpronoun.core.io import files
from tfpronoun.languages import language_of
from tfpronoun.languages.en import nouns as english
from tfpronoun.languages.words import Words
from tfpronoun.pointing.windows import Place
from trainer.pointer.examples import place_of


def nearest(words: Sequence[Words], nouns: Sequence[Place], pronoun: Place) -> Place | None:
    """The nearest noun before it of the right number. It is told which words are nouns."""
    is_plural = words[pronoun[0]].at(pronoun[1]).startswith("the")
    fitting = (x for x in nouns if english.is_plural(words[x[0]].at(x[1])) == is_plural)
    return max((place for place in fitting if place < pronoun), default=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--model", default="masked-lm-fr")
    flags = parser.parse_args()
    model: Any = tfpronoun.load(flags.model)
    hits: dict[str, list[tuple[str, bool]]] = {"the pointer": [], "the nearest noun": []}
    for number, passage in enumerate(map(json.loads, files.read_lines(flags.file))):
        words = [language_of("en").split(text) for text in passage["sentences"]]
        nothing: Any = None
        sentences = [Sentence(x, x, nothing, nothing, n, ("", "")) for n, x in enumerate(words)]
        pronouns = {place_of(words, *one["at"]): one for one in passage["pronouns"]}
        found = resolve(Reader(model, sentences), list(pronouns))
        nouns = [place_of(words, *at) for at in passage["nouns"]]
        for place, one in pronouns.items():
            right = [place_of(words, *at) for *at, weight in one["fits"] if weight == 1]
            shares = found.get(place) or {place: 1.0}
            answers = max(shares, key=shares.__getitem__), nearest(words, nouns, place)
            for own, answer in zip(hits.values(), answers, strict=True):
                own.append((str(number), answer in right if right else answer is None))
    for name, own in hits.items():
        print(f"{name}: {marked.share(own)}")


if __name__ == "__main__":
    main()
