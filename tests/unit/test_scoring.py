"""`evaluate` and `compare` on translations: APT, the findings, and what is not read."""

import dataclasses
import json
import pathlib
import subprocess
import sys

import numpy as np
import pytest

import tfpronoun
from benchmarks.ranking import spearman
from tests.checking import Sure
from tfpronoun.checking import judgement
from tfpronoun.checking.antecedents import Antecedents, Belief, Noun
from tfpronoun.cli import main
from tfpronoun.scoring import alignment, evaluate, report
from tfpronoun.scoring.sampling import Sampling

ROWS = [  # The source, the reference, the hypothesis, and its case.
    ("I bought a car.", "J'ai acheté une voiture.", "J'ai acheté une voiture.", None),
    ("It is very fast.", "Elle est très rapide.", "Elle est très rapide.", "same"),
    ("It works for me.", "Cela marche pour moi.", "Ça marche pour moi.", "same"),
    ("It is necessary to go.", "Il faut partir.", "Il faut partir.", "same"),
    ("It is hard to say.", "Il est difficile de dire.", "C'est difficile à dire.", "equivalent"),
    ("They run every day.", "Elles courent chaque jour.", "Ils courent chaque jour.", "different"),
    ("It runs well.", "Elle roule bien.", "La voiture roule bien.", "none_in_hypothesis"),
    ("It costs a lot.", "La voiture coûte cher.", "Elle coûte très cher.", "none_in_reference"),
    ("It is for my son.", "Un cadeau pour mon fils.", "Un cadeau à mon fils.", "none_in_either"),
]
SOURCE, REFERENCE, HYPOTHESIS, CASES = map(list, zip(*ROWS, strict=True))
GERMAN = ["Ich habe ein Auto gekauft, und es ist sehr schnell."] * len(ROWS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(source=SOURCE, reference=REFERENCE, hypothesis=HYPOTHESIS)
    # A finding is wherever the model disagrees, whatever weighing is shipped.
    shipped, weights = judgement.shipped_weighing(), {"gender: guess": 1, "other family: guess": 1}
    scale = dataclasses.replace(shipped.without_nouns, weights=weights, threshold=0.6)
    weighing = dataclasses.replace(shipped, without_nouns=scale)
    monkeypatch.setattr(judgement, "shipped_weighing", lambda: weighing)


@pytest.fixture
def run(monkeypatch, capsys):
    def run(command):
        with pytest.raises(SystemExit) as stop:
            main.main(command.split())
        return stop.value.code, *capsys.readouterr()

    monkeypatch.setattr(evaluate, "load", lambda *_, **__: feminine())
    return run


def write(**texts):
    for name, lines in texts.items():
        pathlib.Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def feminine():
    def answer(example):
        return ["elles" if "They" in example.source else "elle"] * example.placeholders

    return Sure(answer)


def score(**options):
    options = {"model": feminine(), "samples": 200} | options
    return tfpronoun.evaluate_translation("source", "hypothesis", **options)


def compare(*hypotheses, **options):
    return tfpronoun.compare_translations("source", hypotheses, model=feminine(), **options)


def documents(count):
    """Each is two lines. `bad` has the wrong gender in all of them."""
    good = ["Les filles sont arrivées tard.", "Elles courent chaque jour."] * count
    write(
        source=["The girls arrived late.", "They run every day."] * count,
        good=good,
        copy=good,
        bad=[line.replace("Elles", "Ils") for line in good],
        ids=[f"talk{n // 2}" for n in range(2 * count)],
    )


def test_each_pronoun_has_its_case():
    (system,) = compare("hypothesis", reference="reference").details
    assert [one.case for one in system.apt.outcomes] == CASES[1:]


def test_apt_is_the_mean_weight():
    scores = score(reference="reference")
    assert scores.apt == 100 * 3.5 / 8 and scores.source_pronouns == 8
    assert scores.apt_interval[0] < scores.apt < scores.apt_interval[1]
    assert list(scores.cases.values()) == [3, 1, 1, 1, 1, 1]
    assert scores.confusion["elles"]["ils"] == scores.confusion["NONE"]["elle"] == 1
    assert sum(sum(row.values()) for row in scores.confusion.values()) == 8
    assert scores.other_noun is None  # This model finds no antecedents, which is not 0.


def test_pronouns_meet_although_only_one_translation_joins_two_sentences():
    write(
        source=["It is red. They run fast."],
        reference=["Elle est rouge. Elles courent vite."],
        hypothesis=["Elle est rouge et ils courent vite."],
    )
    confusion = score(reference="reference", task="en-fr").confusion
    assert confusion == {"elle": {"elle": 1, "ils": 0}, "elles": {"elle": 0, "ils": 1}}


@pytest.mark.parametrize(("gender", "expected"), [("masculine", 1), ("feminine", 0)])
def test_a_miss_is_excused_only_if_it_agrees_with_its_own_noun(monkeypatch, gender, expected):
    class Pointing(judgement.Judgement):
        @classmethod
        def of(cls, predictor):
            return super().of(predictor)._replace(finder=predictor)

    belief = Belief([Noun(0.9, "noun", {gender: 1.0}, True, 0, 0)], 0.0)
    monkeypatch.setattr(alignment, "Judgement", Pointing)
    monkeypatch.setattr(Antecedents, "beliefs", lambda _, places: dict.fromkeys(places, belief))
    monkeypatch.setattr(Antecedents, "translations", lambda _, places: dict.fromkeys(places, 0))
    scores = score(reference="reference")
    assert (scores.other_noun, scores.confusion["elles"]["ils"]) == (expected, 1)
    assert scores.apt == 43.75  # It is counted, and not forgiven.


def test_the_task_says_whether_objects_count():
    write(source=["It is here, and I like it."], hypothesis=["Elle est ici, et je l'aime bien."])
    assert [score(task=task).source_pronouns for task in ("en-fr", "en-fr-2015")] == [1, 2]


def test_the_findings_are_those_of_check():
    review = tfpronoun.check(feminine(), "source", "hypothesis", rules="subject")
    scores = score()
    assert scores.findings == review.findings and scores.findings[-1].line == 6
    assert scores.checked == review.pronouns
    assert scores.findings_per_100 == pytest.approx(100 * len(review.findings) / review.pronouns)
    assert scores.apt is None and "apt" not in report.as_json(scores)


@pytest.mark.parametrize("line", ["", SOURCE[1], "Elle est très rapide, " * 2000])
def test_a_line_that_is_not_read_is_counted_and_earns_nothing(line):
    whole = score(reference="reference")
    write(hypothesis=[HYPOTHESIS[0], line, *HYPOTHESIS[2:]])
    scores = score(reference="reference")
    assert scores.apt == pytest.approx(whole.apt - 100 / 8)
    assert (scores.unchecked_lines, scores.checked) == (1, whole.checked - 1)
    assert "another language: 1" in report.as_text(scores)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"hypothesis": HYPOTHESIS[:-1]}, "hypothesis:9: the file ends after 8 lines"),
        ({"reference": [*REFERENCE, "Oui."]}, "source:10: .* but reference goes on"),
        ({"hypothesis": GERMAN}, "hypothesis: the translation is not in French"),
        ({"reference": GERMAN}, "reference: the translation is not in French"),
        ({"hypothesis": SOURCE}, "hypothesis: nothing is translated"),
        ({"reference": [""] * 9}, "reference: nothing is translated"),
        ({"source": HYPOTHESIS, "hypothesis": SOURCE}, "source: .* swap the two"),
        ({"ids": ["a"]}, "ids:2: there are fewer ids"),
        ({"source": [], "hypothesis": [], "reference": []}, "source: it has no text"),
        (
            {"source": SOURCE[:1], "hypothesis": REFERENCE[:1], "reference": REFERENCE[:1]}
            | {"ids": ["a"]},
            "source: it has no pronoun",
        ),
    ],
)
def test_bad_input_is_refused_before_a_model_is_loaded(texts, message):
    write(**{"ids": ["a"] * 9} | texts)
    with pytest.raises(tfpronoun.InputError, match=message):
        score(reference="reference", doc_ids="ids", task="en-fr", model="no-such-model")


def test_no_checked_pronoun_is_no_perfect_score():
    write(source=SOURCE[6:7], reference=REFERENCE[6:7], hypothesis=HYPOTHESIS[6:7])
    with pytest.raises(tfpronoun.InputError, match="hypothesis: no pronoun could be checked"):
        score(task="en-fr")
    result = compare("hypothesis", "reference", reference="reference", task="en-fr")
    assert [(one.apt, one.findings_per_100) for one in result.systems] == [(0, None), (100, 0)]
    assert [one.score for one in result.differences] == ["apt"]
    result.write_page("page")
    assert "No pronoun could be checked" in pathlib.Path("page").read_text()


def test_a_model_for_other_languages_is_refused():
    with pytest.raises(tfpronoun.InputError, match="en-de, has other languages than en-fr"):
        score(model=Sure("es", "en-de"))


def test_a_header_row_keeps_the_lines_numbers():
    write(source=["source", *SOURCE], hypothesis=["target", *HYPOTHESIS], ids=["id", *"aaaabbbbb"])
    assert score(doc_ids="ids").findings[-1].line == 7


def test_the_paired_test_swaps_whole_documents():
    documents(8)
    result = compare("good", "bad", "copy", reference="good", doc_ids="ids")
    assert result.sampling == {"unit": "document", "units": 8, "samples": 10_000, "seed": 1}
    found = {
        (x.score, x.first, x.second): (x.change, x.p, x.adjusted_p) for x in result.differences
    }
    assert found["apt", "good", "bad"] == (-100, 2 / 2**8, 3 * 2 / 2**8)
    assert found["findings_per_100", "good", "bad"] == (100, 2 / 2**8, 3 * 2 / 2**8)
    assert found["apt", "good", "copy"] == (0, 1, 1)


def test_no_finding_in_few_pronouns_has_wilsons_interval():
    documents(10)
    (scores,) = compare("good", doc_ids="ids").systems
    assert scores.findings_interval == pytest.approx((0, 27.753), abs=1e-3)


def test_the_test_allows_for_unequal_numbers_of_pronouns():
    first, second = np.array([[1, 2], [0, 3], [2, 2]]), np.array([[0, 5], [1, 1], [0, 4]])
    gaps = []
    for swapped in np.ndindex(2, 2, 2):
        mask = np.array(swapped, bool)[:, None]
        one, other = np.where(mask, second, first).sum(0), np.where(mask, first, second).sum(0)
        gaps.append(other[0] / other[1] - one[0] / one[1])
    _, (change,) = Sampling.of([0, 1, 2], None, 100, 1).run("x", {"a": first, "b": second})
    assert change.change == pytest.approx(100 * gaps[0])
    assert change.p == np.mean(np.abs(gaps) >= abs(gaps[0]) - 1e-12)


def test_the_page_never_replaces_an_input():
    with pytest.raises(tfpronoun.InputError, match="would overwrite an input"):
        compare("hypothesis", reference="reference").write_page("reference")


def test_evaluate_prints_json_and_a_signature(run):
    flags = "evaluate --task en-fr --source source --hypothesis hypothesis --reference reference"
    found = json.loads(run(f"{flags} --json")[1])
    assert found["apt"] == 43.75
    assert found["findings_per_100"] == pytest.approx(100 * found["findings"] / found["checked"])
    assert found["signature"].startswith("task:en-fr|model:masked-lm-fr|judge:")
    lines = run(flags)[1].splitlines()
    assert lines[0].startswith("APT 43.75 [") and lines[-1] == found["signature"]


def test_compare_prints_its_tests_and_writes_its_page(run):
    documents(8)
    flags = "compare --source source --hypothesis good bad --doc-ids ids"
    (difference,) = json.loads(run(f"{flags} --json --html page")[1])["differences"]
    assert difference["significant"] and difference["score"] == "findings_per_100"
    assert "B is worse than A" in pathlib.Path("page").read_text()
    assert "good → bad" in run(f"{flags} --reference good")[1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate", "--task is required"),
        ("evaluate --source source", "--hypothesis is required"),
        ("evaluate --source a --hypothesis b --gold c", "--gold is only for task files"),
        ("evaluate --task en-fr --gold a --predictions b --model c", "--model is only for"),
        ("evaluate --task es-en --source source --hypothesis source --reference source", "APT"),
        ("compare --source a --hypothesis b --aim none", "--aim is only for task files"),
        ("compare --source source --hypothesis hypothesis --html source", "overwrite an input"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(run, command, message):
    status, _, error = run(command)
    assert status == 2 and message in error


def test_evaluate_starts_without_the_checker():
    code = "import sys, tfpronoun.cli.evaluate; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"tfpronoun.checking", "tfpronoun.scoring", "numpy"}.isdisjoint(modules)


def test_the_studys_correlation_gives_ties_their_mean_rank():
    found = spearman(np.array([10, 20, 20, 90]), np.array([1, 3, 2, 4]))
    assert found == pytest.approx(np.corrcoef([1, 2.5, 2.5, 4], [1, 3, 2, 4])[0, 1])
