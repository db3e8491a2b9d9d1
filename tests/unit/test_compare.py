"""`compare`, on cases whose answer is known."""

import itertools
import json

import numpy as np
import pytest

import tfpronoun
from tests.helpers import cli
from tfpronoun.evaluation import significance
from tfpronoun.evaluation.comparison import system_names

TASK = tfpronoun.load_task("en-de")
CLASSES = np.array(TASK.classes)


def simulate(random, *skills, documents=40, size=12, spread=0.0):
    """Gold, and a system for each skill. `spread` makes each system's luck vary by document."""
    units = np.repeat(np.arange(documents), size)
    gold = random.choice(CLASSES, units.size, p=[0.1, 0.3, 0.3, 0.05, 0.25])
    systems = []
    for skill in skills:
        knows = (
            random.random(units.size) < (skill + spread * random.uniform(-1, 1, documents))[units]
        )
        systems.append(np.where(knows, gold, random.choice(CLASSES, units.size)))
    return units, gold, systems


def write(path, labels, ids=None):
    ids = itertools.repeat("") if ids is None else (f"\t{name}" for name in ids)
    rows = zip(labels, ids, strict=False)
    path.write_text("".join(f"{c}\t\tIt is .\tREPLACE_0 ist .\t{name}\n" for c, name in rows))
    return path


@pytest.fixture
def compare(tmp_path):
    def run(ids, gold, systems, **options):
        paths = [write(tmp_path / f"{n}.tsv", labels) for n, labels in enumerate(systems)]
        return tfpronoun.compare(TASK, write(tmp_path / "gold.tsv", gold, ids), paths, **options)

    return run


@pytest.mark.parametrize("name", ["en-de", "en-fr-2015"])
def test_a_tally_gives_the_official_score(name):
    task, random = tfpronoun.load_task(name), np.random.default_rng(0)
    gold, chosen = random.choice(task.classes[1:], 200), random.choice(task.classes[:-1], 200)
    counts = significance.tally(task, np.arange(200) % 7, gold, chosen)
    expected = tfpronoun.Scores.count(task, gold, chosen).official
    assert significance.score(task, counts) == pytest.approx(expected)


def test_identical_systems_do_not_differ(compare):
    units, gold, (system,) = simulate(np.random.default_rng(0), 0.6)
    result = compare(units, gold, [system, system])
    (difference,) = result.differences
    assert (difference.gain, difference.interval, difference.p) == (0, (0, 0), 1)
    assert not any([*difference.mended.values(), *difference.broken.values()])
    first, second = result.systems
    assert first.interval == second.interval
    assert first.interval[0] < first.scores.official < first.interval[1]


def test_a_planted_difference_is_found_and_an_unplanted_one_is_not(compare):
    result = compare(*simulate(np.random.default_rng(0), 0.5, 0.5, 0.8, documents=100))
    assert [d.significant for d in result.differences] == [False, True, True]


def test_a_planted_gain_is_nearly_always_found_and_inside_its_interval():
    random, found, inside = np.random.default_rng(0), 0, 0
    for seed in range(200):
        units, gold, systems = simulate(random, 0.5, 0.8, documents=60)
        tallies = [significance.tally(TASK, units, gold, system) for system in systems]
        low, high = significance.interval(np.diff(significance.bootstrap(TASK, tallies, 400, seed)))
        found += significance.randomisation_test(TASK, *tallies, 199, seed) <= 0.05
        inside += low < 24 < high  # 30 points more are known, of which chance had a fifth.
    assert found > 195
    assert 180 < inside < 198


def test_six_documents_that_all_gain_give_the_exact_p_and_what_was_mended(compare):
    gold, first, second = (
        ["er", "er", "es"] * 6,
        ["sie", "sie", "es"] * 6,
        ["er", "er", "man"] * 6,
    )
    second[2::3] = ["es"] * 5 + ["man"]
    ids = [f"talk{n // 3}" + "#2" * (n % 3 == 2) for n in range(18)]
    result = compare(ids, gold, [first, second])
    (difference,) = result.differences
    assert (result.gold.unit, result.gold.units) == ("document", 6)
    # The last document's gain and loss cancel, so only the other five count.
    assert difference.p == 2 / 2**5
    assert (difference.mended["er"], difference.broken["es"]) == (12, 1)
    assert sum(difference.mended.values()) + sum(difference.broken.values()) == 13


def false_alarms(by_document):
    random, alarms = np.random.default_rng(0), 0
    for seed in range(600):
        units, gold, systems = simulate(random, 0.6, 0.6, documents=20, size=20, spread=0.35)
        units = units if by_document else np.arange(units.size)
        tallies = (significance.tally(TASK, units, gold, system) for system in systems)
        alarms += significance.randomisation_test(TASK, *tallies, 199, seed) <= 0.05
    return alarms / 600


def test_equally_good_systems_differ_one_time_in_twenty_but_only_by_document():
    assert 0.03 < false_alarms(by_document=True) < 0.07
    assert false_alarms(by_document=False) > 0.10


def test_the_interval_holds_the_true_score_nineteen_times_in_twenty():
    random, hits = np.random.default_rng(0), 0
    for seed in range(300):
        units, gold, (system,) = simulate(random, 0.5, documents=60, spread=0.3)
        draws = significance.bootstrap(
            TASK, [significance.tally(TASK, units, gold, system)], 400, seed
        )
        low, high = significance.interval(draws[:, 0])
        hits += low < 60 < high
    assert 0.90 < hits / 300 < 0.98


def test_a_rare_class_does_not_drag_the_interval_down(compare):
    gold = ["man"] + ["er", "sie", "es", "OTHER"] * 10
    assert compare(range(41), gold, [gold]).systems[0].interval == (100, 100)


def test_holm():
    assert significance.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_without_ids_lines_are_resampled_and_a_notice_says_so(compare, caplog):
    _, gold, systems = simulate(np.random.default_rng(0), 0.5, 0.6, documents=2)
    assert compare(None, gold, systems).gold.units == 24
    assert "lines are resampled" in caplog.text
    compare(["a", "b"] * 12, gold, systems)
    assert "only 2 document(s)" in caplog.text


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["x/a.tsv", "x/b.tsv"], ["a.tsv", "b.tsv"]),
        (["runs/a/dev.tsv", "runs/b/dev.tsv"], ["a/dev.tsv", "b/dev.tsv"]),
        (["a.tsv", "./a.tsv"], ["a.tsv (1)", "a.tsv (2)"]),
    ],
)
def test_system_names(paths, names):
    assert system_names(paths) == names


def test_the_command(tmp_path):
    units, gold, systems = simulate(np.random.default_rng(0), 0.3, 0.9, documents=10)
    text = write(tmp_path / "gold.tsv", gold, units).read_text()
    paths = [write(tmp_path / name, labels) for name, labels in zip("ab", systems, strict=True)]
    flags = ["compare", "--task", "en-de", "--gold", "-", "--predictions", *paths]
    result = cli(*flags, "--html", tmp_path / "page.html", input=text)
    assert (result.returncode, result.stderr) == (0, "")
    assert "120 placeholders in 10 documents" in result.stdout
    assert "p = 0.0020, significant" in result.stdout
    assert "It is ." in (tmp_path / "page.html").read_text(encoding="utf-8")

    report = json.loads(cli(*flags, "--json", input=text).stdout)
    expected = tfpronoun.evaluate(TASK, tmp_path / "gold.tsv", paths[1]).official
    assert (report["systems"][1]["official"], report["differences"][0]["second"]) == (expected, "b")

    assert "overwrite an input" in cli(*flags, "--html", paths[0], input=text).stderr
    with paths[0].open() as redirected:
        assert (
            "overwrite an input"
            in cli(*flags[:-2], "x", "--html", paths[0], stdin=redirected).stderr
        )
    write(paths[1], systems[1][:50])
    result = cli(*flags, input=text)
    assert result.returncode == 2 and result.stderr.startswith(f"{paths[1]}:51: the file ends")
