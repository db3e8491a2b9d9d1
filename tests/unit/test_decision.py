"""The decision rule, ensembles and `calibrate`, on answers whose truth is known."""

import os
import pathlib

import numpy as np
import pytest

import tfpronoun
from tfpronoun.artifacts import names, teacher_scores
from tfpronoun.evaluation import decision
from tfpronoun.predictors import ensemble, loading
from tfpronoun.workflows.calibrate import best_weights

TASK = tfpronoun.load_task("en-de")
PRIOR = np.array([0.03, 0.3, 0.5, 0.02, 0.15])
RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.choice(5, 4000, p=PRIOR)
GOLD = np.array(TASK.classes)[TRUTH].tolist()


def posterior(clarity):
    """The true log-probabilities after a noisy look at each class."""
    evidence = clarity * (clarity * np.eye(5)[TRUTH] + RANDOM.normal(size=(len(TRUTH), 5)))
    return decision.normalise(evidence + np.log(PRIOR))


GOOD, OTHER_GOOD = posterior(1.5), posterior(1.5)
NOISE = decision.normalise(RANDOM.normal(size=GOOD.shape))


def scores(answers):
    return tfpronoun.Scores.count(TASK, GOLD, np.array(TASK.classes)[answers.argmax(1)])


def test_true_probabilities_want_the_whole_prior_out_for_recall_and_none_for_accuracy():
    rules = decision.estimate(TASK, GOOD, GOLD)
    assert rules.macro.power == pytest.approx(1, abs=0.2)
    assert rules.accuracy.power == pytest.approx(0, abs=0.2)
    assert rules.accuracy.temperature == pytest.approx(1, abs=0.15)
    macro, accurate = (scores(rules.apply(aim, TASK, GOOD)) for aim in ("macro", "accuracy"))
    assert macro.macro_recall > accurate.macro_recall + 5
    assert accurate.accuracy > macro.accuracy + 5
    np.testing.assert_allclose(rules.apply("none", TASK, GOOD), GOOD, atol=1e-9)


def test_the_temperature_undoes_overconfidence():
    bold = decision.normalise(3 * GOOD)
    rules = decision.estimate(TASK, bold, GOLD)
    assert rules.accuracy.temperature == pytest.approx(3, rel=0.15)
    assert decision.calibration_error(TASK, bold, GOLD) > 10
    assert decision.calibration_error(TASK, rules.apply("accuracy", TASK, bold), GOLD) < 3


def test_the_calibration_error_of_two_bins():
    answers = np.log([[0.95, 0.02, 0.01, 0.01, 0.01]] * 2 + [[0.35, 0.3, 0.15, 0.1, 0.1]] * 2)
    error = decision.calibration_error(TASK, answers, ["er", "sie", "er", "er"])
    assert error == pytest.approx((45 + 65) / 2)


def test_weights_go_to_the_members_that_know():
    weights = best_weights(TASK, np.stack([GOOD, NOISE, OTHER_GOOD], axis=2), GOLD)
    assert weights == pytest.approx((0.5, 0, 0.5), abs=0.05)


class Table(tfpronoun.Predictor):
    """A line's source is its row."""

    def __init__(self, answers, task=TASK):
        self.task, self.answers = task, answers

    def log_probabilities(self, examples):
        return [self.answers[[int(e.source)] * e.placeholders] for e in examples]


def test_an_ensemble_is_a_weighted_product_whatever_the_order_of_classes():
    backwards = tfpronoun.Task("back", "en", "de", TASK.classes[::-1])
    members = [Table(GOOD), Table(NOISE[:, ::-1], backwards)]
    examples = [tfpronoun.Example("7", "REPLACE"), tfpronoun.Example("8", "none")]
    found, empty = tfpronoun.Ensemble(members, [1, 0.5]).log_probabilities(examples)
    product = np.exp(GOOD[7]) * np.exp(NOISE[7]) ** 0.5
    np.testing.assert_allclose(np.exp(found), [product / product.sum()])
    assert empty.shape == (0, 5)


def test_a_rule_changes_an_explanations_probabilities_but_not_attention_or_scores():
    class Explained(Table):
        def score(self, examples):
            return [2.5] * len(examples)

        def explain(self, examples):
            return [[tfpronoun.Explanation({}, (("it", 1.0),))] for _ in examples]

    rules = decision.Decision(macro=decision.Rule(temperature=2))
    model = ensemble.Decided(Explained(GOOD), rules, "macro")
    examples = [tfpronoun.Example("7", "REPLACE")]
    ((found,),) = model.explain(examples)
    roots = np.exp(GOOD[7]) ** 0.5
    np.testing.assert_allclose(list(found.probabilities.values()), roots / roots.sum())
    assert (found.source, model.score(examples)) == ((("it", 1.0),), [2.5])


@pytest.mark.parametrize(
    ("weights", "task", "message"),
    [
        ([1], "en-de", "1 weights for 2 models"),
        ([1, -1], "en-de", "from 0 up"),
        ([1, float("nan")], "en-de", "from 0 up"),
        ([], "de-en", "en-de and de-en, differ in classes"),
    ],
)
def test_a_bad_ensemble_is_refused(weights, task, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        tfpronoun.Ensemble([Table(GOOD), Table(GOOD, tfpronoun.load_task(task))], weights)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder in which models/good and models/noise load as tables."""
    load_one = loading._load_one

    def load(name, *rest, **options):
        if name == "masked-lm":
            return Table(OTHER_GOOD, rest[0])
        answers = {"good": GOOD, "noise": NOISE}.get(os.path.basename(name))
        is_table = answers is not None and os.path.exists(name)
        return Table(answers) if is_table else load_one(name, *rest, **options)

    monkeypatch.setattr(loading, "_load_one", load)
    for name in ("good", "noise"):
        (tmp_path / "here" / "models" / name).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "here")
    rows = (f"{name}\t\t{n}\tREPLACE\t\tdoc\n" for n, name in enumerate(GOLD))
    (tmp_path / "dev.tsv").write_text("".join(rows))
    return tmp_path


def test_a_calibrated_file_moves_with_its_models_and_serves_both_aims(folder):
    result = tfpronoun.calibrate(["models/noise", "models/good"], folder / "dev.tsv", "both.yaml")
    assert result.weights == pytest.approx((0, 1), abs=0.03)
    assert result.scores["macro"].official > result.scores["none"].official + 5
    moved = (folder / "here").rename(folder / "moved") / "both.yaml"
    os.chdir(folder)
    examples = [tfpronoun.Example(str(n), "REPLACE") for n in range(len(GOLD))]
    for aim in (None, "accuracy"):
        answers = np.concatenate(tfpronoun.load(moved, aim=aim).log_probabilities(examples))
        assert scores(answers) == result.scores[aim or "macro"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("models: [e.yaml]", "e.yaml: the ensemble contains itself"),
        ("\nmodels: [models/absent]", "e.yaml:2: .*absent: no such model"),
        ("models: []", "e.yaml:1: an ensemble needs at least one model"),
        ("models: [models/good]\ndecision: {macro: {power: 1}}", "e.yaml:2: give one count"),
        ("models: [models/good]\nformat_version: 2", "e.yaml:2: format version 2 is newer"),
    ],
)
def test_a_bad_file_is_named(folder, text, message):
    (folder / "here" / "e.yaml").write_text(text)
    with pytest.raises(tfpronoun.InputError, match=message):
        tfpronoun.load("e.yaml")


def test_masked_lm_takes_its_task_from_the_others_and_nothing_behind_a_file_is_overwritten(folder):
    tfpronoun.calibrate(["masked-lm", "models/good"], folder / "dev.tsv", "inner.yaml")
    assert tfpronoun.load("inner.yaml").task == TASK
    (folder / "here" / "outer.yaml").write_text("models: [inner.yaml]")
    for output in ("inner.yaml", "outer.yaml"):
        with pytest.raises(tfpronoun.InputError, match="would overwrite"):
            tfpronoun.calibrate("outer.yaml", folder / "dev.tsv", output)


def test_names():
    assert names.listed([pathlib.Path("./masked-lm"), "masked-lm"]) == ["./masked-lm", "masked-lm"]
    for name, stored in [
        ("masked-lm:a/x", "masked-lm:x"),
        ("a/masked-lm", "./masked-lm"),
        ("en-fr",) * 2,
    ]:
        assert names.relative_to("a/e.yaml", name) == stored
        assert names.beside("a/e.yaml", stored).replace("./", "") == name


def test_the_teacher_gets_the_students_weakest_lines_and_goes_on(folder):
    asked, output = [], folder / "taught.jsonl"

    class Teacher(Table):
        def log_probabilities(self, examples):
            asked.extend(int(example.source) for example in examples)
            return super().log_probabilities(examples)

    for lines in (3, 5):
        count = tfpronoun.teach(
            Teacher(GOOD), Table(NOISE), folder / "dev.tsv", output, lines=lines
        )
        assert count == lines
    assert asked[:3] == asked[3:6]  # To see that the teacher is the same.
    del asked[:3]
    assert asked == np.argsort(NOISE[np.arange(len(GOLD)), TRUTH])[:5].tolist()
    stored = teacher_scores.TeacherScores.read(output, TASK).probabilities
    np.testing.assert_allclose(np.concatenate([*stored.values()]), np.exp(GOOD[asked]), atol=1e-4)

    with pytest.raises(tfpronoun.InputError, match="from another teacher"):
        tfpronoun.teach(Table(OTHER_GOOD), Table(NOISE), folder / "dev.tsv", output, lines=6)
    output.write_text(output.read_text()[:-20])
    with pytest.raises(tfpronoun.InputError, match=r"taught.jsonl:6: this is not a line that"):
        teacher_scores.TeacherScores.read(output, TASK)
