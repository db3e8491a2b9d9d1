"""The probe, sentence scores and explanations: what a model makes of its context."""

import numpy as np
import pytest

import tfpronoun
from tests.helpers import loaded
from tfpronoun.evaluation import effects
from tfpronoun.predictors.predictor import Refused
from tfpronoun.workflows.demo.corpus import CONTEXT_CLASSES


class Echo(tfpronoun.Predictor):
    """Believes the class that its context names, and scores by the lengths of what it is given."""

    task = tfpronoun.load_task("en-de")

    def __init__(self):
        self.seen = []

    def log_probabilities(self, examples):
        self.seen.append(examples)
        rows = [[6.0 if c == e.context else 1.0 for c in self.task.classes] for e in examples]
        return [
            np.log([row / np.sum(row)] * e.placeholders)
            for row, e in zip(rows, examples, strict=True)
        ]

    def translate(self, examples):
        return [f"{e.context}|{e.target}|{e.target_context}" for e in examples]

    def score(self, examples):
        for index, example in enumerate(examples):
            if example.context == "endless":
                raise Refused("context is too long", index)
        return [len(e.target) + len(e.context) / 10 + len(e.target_context) / 100 for e in examples]


def documents(path, *classes):
    rows = (
        f"\t\t{c}\t{c}!\t\t{c}#2\n{c} {c}\t\tit it\tREPLACE REPLACE\t\t{c}#2\n" for c in classes
    )
    path.write_text("".join(rows))
    return path


def test_the_probe_gives_the_known_changes(tmp_path):
    echo = Echo()
    result = tfpronoun.probe(echo, documents(tmp_path / "gold", "er", "sie", "es", "man"))
    none, random = result.effects["none"], result.effects["random"]
    assert (result.scores.official, none.gain, random.gain) == (80, -60, -80)
    assert (none.choices_changed, random.choices_changed) == (6, 8)
    assert none.recall_by_class == {"er": 0, "sie": -100, "es": -100, "man": -100}
    assert none.log_probability == pytest.approx(np.log(0.2 / 0.6))
    assert random.log_probability_by_class["man"] == pytest.approx(np.log(0.1 / 0.6))
    assert random.log_probability_interval == pytest.approx([np.log(0.1 / 0.6)] * 2)
    assert not any(e.context or e.target_context for e in echo.seen[1])
    assert all(e.target_context == e.context + "!" for e in echo.seen[2])
    assert "-80.00 [" in effects.as_text(result)
    assert effects.as_json(result)["effects"]["none"]["gain"] == -60


def test_translating_a_task_file_shows_the_model_none_of_its_targets(tmp_path):
    tfpronoun.translate_file(Echo(), documents(tmp_path / "gold", "er"), tmp_path / "out")
    assert (tmp_path / "out").read_text() == "||\ner||\n"


def test_the_probe_needs_two_documents(tmp_path):
    with pytest.raises(tfpronoun.InputError, match="gold: a random context must come from another"):
        tfpronoun.probe(Echo(), documents(tmp_path / "gold", "er", "er"))


def test_the_probe_is_exactly_zero_for_the_baseline(trained, corpus):
    for effect in tfpronoun.probe(
        loaded(trained("baseline")), corpus.test, samples=100
    ).effects.values():
        assert (effect.gain, effect.log_probability, effect.choices_changed) == (0, 0, 0)
        assert set(effect.log_probability_by_class.values()) == {0}


def test_a_context_model_loses_just_the_classes_that_need_context(trained, corpus):
    effect = tfpronoun.probe(loaded(trained("dgcm")), corpus.test, samples=100).effects["random"]
    for name, change in effect.log_probability_by_class.items():
        assert change < -1 if name in CONTEXT_CLASSES else abs(change) < 0.5, name
    assert effect.p < 0.05


@pytest.fixture
def score(tmp_path):
    def run(predictor, **texts):
        for name, text in texts.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        tfpronoun.score_file(predictor, output=tmp_path / "out", **{n: tmp_path / n for n in texts})
        return (tmp_path / "out").read_text().splitlines()

    return run


def test_one_score_a_line_with_blank_contexts_to_the_end(score):
    texts = {"source": "a\nb\nc\n", "target": "x\nyy\nzzz\n", "target_context": "\n12345\n\n"}
    assert score(Echo(), source_context="12\n\n\n", **texts) == ["1.2000", "2.0500", "3.0000"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"target": "x\n"}, "target:2: the file ends after 1 lines"),
        ({"target": "x\nREPLACE_0 y\n"}, "target:2: the target has a placeholder"),
        ({"source_context": "\nendless\n"}, "source_context:2: context is too long"),
    ],
)
def test_bad_input_to_score_is_named(score, tmp_path, change, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        score(Echo(), **{"source": "a\nb\n", "target": "x\ny\n"} | change)
    assert not (tmp_path / "out").exists()


def test_a_trained_model_prefers_the_twin_that_fits_the_context(score, exported):
    scores = score(
        loaded(exported("dgcm")),
        source="It is in the cellar.\n" * 5,
        target="Elle est dans la cave.\nIl est dans la cave.\n" * 2 + "il est dans la cave .\n",
        source_context="We found your spoon.\n" * 2 + "We found my pencil.\n" * 3,
    )
    right, wrong, other_wrong, other_right, tie = map(float, scores)
    assert right < wrong and other_right < other_wrong
    assert tie == other_right


def test_explanations_reach_the_page(exported, corpus, trained, tmp_path):
    model = loaded(exported("dgcm"))
    example = tfpronoun.Example("It is old.", "REPLACE est vieux.", "We found my pencil.")
    (short,), _ = model.explain([example, tfpronoun.Example("It is old. " * 3, "REPLACE " * 3)])
    assert "".join(token for token, _ in short.context) == "▁we▁found▁my▁pencil▁.</s>"
    assert sum(share for _, share in short.source) == pytest.approx(1, abs=1e-5)
    assert short.probabilities["il"] > 0.9 and list(short.gates) == ["g1", "g2"]

    files = [f"{trained(variant)}-predictions.tsv" for variant in ("baseline", "dgcm")]
    comparison = tfpronoun.compare("en-fr", corpus.test, files, samples=100)
    sizes = []
    for predictor in (None, model):
        tfpronoun.write_comparison_page(comparison, tmp_path / "page.html", predictor)
        sizes.append((tmp_path / "page.html").read_text(encoding="utf-8").count("cellar"))
    assert sizes[1] > sizes[0] > 0
