"""`prepare` with the real aligner."""

import random

from tests.unit.test_prepare import needs_eflomal, write
from tfpronoun.data.preparation import prepare as prepare_module
from tfpronoun.data.preparation.prepare import prepare
from tfpronoun.data.taskfile import read_task_file


@needs_eflomal
def test_raw_text_is_aligned_in_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(prepare_module, "CHUNK_CHARACTERS", 15_000)
    rng = random.Random(0)
    subjects = [("It", "Il", "il"), ("They", "Elles", "elles"), ("We", "Nous", None)]
    words = [(f"w{n}", f"m{n}") for n in range(20)]
    rows = [(rng.choice(subjects), *rng.sample(words, rng.randint(2, 4))) for _ in range(600)]
    sides = [[" ".join(word[side] for word in row) + "." for row in rows] for side in (0, 1)]
    result = prepare(
        task="en-fr-2015",
        source=write(tmp_path / "toy.en", *sides[0], "Unanswered."),
        target=write(tmp_path / "toy.fr", *sides[1], ""),
        output=tmp_path / "toy.tsv",
    )
    *lines, last = read_task_file(tmp_path / "toy.tsv")
    assert (result.lines, last.source, last.alignments) == (601, "Unanswered .", "")
    assert [line.plain_target() for line in lines] == [text[:-1] + " ." for text in sides[1]]
    expected = [(row[0][2],) if row[0][2] else () for row in rows]
    # The aligner samples and takes no seed.
    assert sum(line.classes == e for line, e in zip(lines, expected, strict=True)) > 570


@needs_eflomal
def test_a_pair_too_long_to_align_gets_no_wrong_label(tmp_path):
    prepare(
        task="en-fr-2015",
        source=write(tmp_path / "toy.en", "It rains.", "It rains" + " more" * 1100),
        target=write(tmp_path / "toy.fr", "Il pleut.", "Il pleut" + " plus" * 1100),
        output=tmp_path / "toy.tsv",
    )
    assert [line.placeholders for line in read_task_file(tmp_path / "toy.tsv")] == [1, 0]
