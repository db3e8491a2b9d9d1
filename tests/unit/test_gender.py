"""The choice between genders, in `compare` and `probe`."""

import math

import pytest

import tfpronoun
from tests.checking import Sure
from tfpronoun.evaluation import effects, verdicts

LABELS = ["il", "elle", "elles", "OTHER", "on", "ils"]


@pytest.fixture
def gold(tmp_path):
    lines = (
        f"\t\t{label}\t{label}\t\t{n}\n{label}\t\tIt is .\tREPLACE_0 est .\t\t{n}\n"
        for n, label in enumerate(LABELS)
    )
    (tmp_path / "gold.tsv").write_text("".join(lines))
    return tmp_path / "gold.tsv"


def predicted(gold, name, model, format="jsonl"):
    tfpronoun.predict_file(model, gold, gold.with_name(name), format=format)
    return gold.with_name(name)


READER = Sure(lambda e: [e.context or "on"], share=0.3)  # Each other class gets 0.1.


def test_compare_measures_gender_among_the_classes_of_one_number(gold):
    files = [predicted(gold, "il", Sure("il", share=0.3)), predicted(gold, "reader", READER)]
    found = tfpronoun.compare("en-fr", gold, [*files, predicted(gold, "task", READER, "task")])
    blind, reader, labels_only = found.systems
    assert (blind.gender.total, blind.gender.accuracy, reader.gender.accuracy) == (4, 25, 100)
    assert blind.gender.log_loss == pytest.approx(-math.log(0.75 * 0.25 * 0.5 * 0.5) / 4)
    assert reader.gender.log_loss == pytest.approx(-math.log(0.75))
    assert (labels_only.gender, labels_only.chosen) == (None, reader.chosen)
    assert [each.gender and each.gender.accuracy for each in found.differences] == [75, None, None]
    assert "gender: accuracy +75.0 [" in verdicts.as_text(found)
    with pytest.raises(tfpronoun.InputError, match="overwrite"):
        tfpronoun.write_comparison_page(found, files[0])


def test_probe_shows_what_gender_owes_to_the_context(gold):
    found = tfpronoun.probe(READER, gold, samples=100)
    assert (found.gender.accuracy, found.effects["none"].gender.accuracy) == (100, -100)
    assert found.effects["none"].gender.log_loss == pytest.approx(math.log(0.75 / 0.5))
    assert "The gender of 4 pronouns" in effects.as_text(found)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines[:-1], "line 12 of .* is missing"),
        (lambda lines: lines[::-1], "a:1: it does not match line 12"),
        (lambda lines: [lines[0], lines[1][:-9]], "a:2: this is no line that"),
    ],
)
def test_probabilities_for_another_file_are_refused(gold, change, message):
    path = predicted(gold, "a", READER)
    path.write_text("\n".join(change(path.read_text().splitlines())))
    with pytest.raises(tfpronoun.InputError, match=message):
        tfpronoun.compare("en-fr", gold, [path])
