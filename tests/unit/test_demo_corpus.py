"""The synthetic corpus can be solved with context, and only with it."""

import collections
import dataclasses
import pathlib

import pytest

from tfpronoun.data import taskfile
from tfpronoun.data.tasks import load_task
from tfpronoun.languages import writing
from tfpronoun.workflows.demo import phrases
from tfpronoun.workflows.demo.corpus import TASK, needs_context, write_corpus


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    paths = dataclasses.astuple(write_corpus(tmp_path_factory.mktemp("corpus")))
    return [list(taskfile.read_task_file(path, load_task(TASK))) for path in paths]


def test_sizes_and_classes(parts):
    assert [len(lines) for lines in parts] == [6000, 400, 800]
    for lines in parts:
        assert {name for line in lines for name in line.classes} == set(load_task(TASK).classes)
        assert {line.placeholders for line in lines} == {0, 1, 2}
        assert all(needs_context(x) == x.document.endswith("-context") for x in lines[1::2])


def test_without_context_the_genders_are_even(parts):
    for lines in parts:
        balance = collections.Counter()
        for line in filter(needs_context, lines):
            balance[line.source, line.target] += 1 if "elle" in line.classes[0] else -1
        assert set(balance.values()) == {0}


def test_the_previous_sentence_decides(parts):
    pronouns = {}
    for nouns, pronoun in ((phrases.MASCULINE, "il"), (phrases.FEMININE, "elle")):
        pronouns |= {noun + s: pronoun + s for noun, _ in nouns for s in ("", "s")}
    for line, example in taskfile.with_context(line for lines in parts for line in lines):
        if needs_context(line):
            found = {pronouns[word] for word in example.context.split() if word in pronouns}
            assert found == set(line.classes)


def test_held_out_sentences_are_new_but_their_words_are_not(parts):
    for side in ("source", "target"):
        train, dev, test = ({getattr(x, side) for x in lines if x.classes} for lines in parts)
        assert not (train & dev or train & test or dev & test)
        train, dev, test = ({w for x in lines for w in getattr(x, side).split()} for lines in parts)
        assert dev | test <= train


def test_case_and_elision_agree_with_the_writer(parts):
    for line in parts[2]:
        if "OTHER" not in line.classes:
            written = writing.finish(line.target, line.classes, "fr")
            assert written.replace(" ", "") == line.plain_target().replace(" ", "")


def test_it_is_always_the_same_and_says_what_it_is(corpus, tmp_path):
    again = write_corpus(tmp_path)
    assert pathlib.Path(again.train).read_bytes() == pathlib.Path(corpus.train).read_bytes()
    assert (tmp_path / "synthetic-README.txt").read_text().startswith("SYNTHETIC")
