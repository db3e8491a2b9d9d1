"""Rows and units that may be out of order, and targets that have left their sources."""

import random
import re

import pytest

import tfpronoun
from tests.checking import FORMATS, Sure, numbered, po, save, table, xliff1, xliff2
from tests.unit.test_survey import EN, FARM, FR, OFFICE, judged
from tfpronoun.checking.antecedents import Belief, Noun

COWS = FARM[:2]
LABELS = [("Open", "Ouvrir"), ("Save as", "Enregistrer sous"), ("Print", "Imprimer")]
FREE = [
    ("Got it!", "D'accord"),
    ("It's on us.", "C'est offert."),
    ("You're all set.", "Tout est prêt."),
    ("Oops!", "Une erreur est survenue."),
    ("Hang tight.", "Un instant, s'il vous plaît."),
    ("They won't know.", "Ils n'en seront pas informés."),
    ("Not now", "Plus tard"),
    ("Way to go!", "Félicitations !"),
]


def obstacles(folder, *contents):
    """Of each `Ils`, which the model would change."""
    review = tfpronoun.check(Sure("elles"), *save(folder, *contents))
    return {finding.obstacle for finding in review.findings if finding.found == "Ils"}


def with_ids(pairs, form):
    return re.sub(r'id="u(\d+)"', form, xliff1(pairs))


@pytest.mark.parametrize(
    "text",
    [
        table(COWS),
        table([(*pair, n) for pair, n in zip(COWS, (7, 3), strict=True)]),
        table(numbered(sorted(FARM))),
        po(COWS).replace("a.md", "a.c"),
        po(LABELS + COWS),
        po(sorted(FARM, key=lambda pair: pair[1], reverse=True)),
        xliff1(sorted(FARM)),
        xliff1(LABELS + COWS),
        with_ids(COWS, r'id="farm.message\1"'),
        with_ids(COWS, r'id="\1" resname="farmMessage\1"'),
    ],
    ids=lambda _: "",
)
def test_a_row_that_may_be_unrelated_makes_no_finding_sure(tmp_path, text):
    assert obstacles(tmp_path, text) == {"unsure"}


@pytest.mark.parametrize(
    "text",
    [
        table(numbered(FARM)),
        table([LABELS[0], [" ".join(side) for side in zip(*COWS, strict=True)]]),
        po(FARM),
        xliff1(FARM),
        xliff2(LABELS + COWS),
    ],
    ids=lambda _: "",
)
def test_running_text_and_the_sentences_of_one_unit_are_in_order(tmp_path, text):
    assert obstacles(tmp_path, text) == {None}


@pytest.mark.parametrize(
    ("sentence", "is_in_order", "is_near"),
    [(5, False, True), (4, False, False), (4, True, True), (3, False, False)],
)
def test_a_noun_of_the_pronouns_own_sentence_needs_no_order(sentence, is_in_order, is_near):
    belief = Belief([Noun(1.0, "vaches", {"feminine": 1.0}, True, sentence, 1)], 0.0)
    assert belief.is_near(5, is_in_order) == is_near


def test_a_finding_after_a_skipped_line_is_not_sure(tmp_path):
    pairs = [*OFFICE, (EN[0], ""), FARM[1], *OFFICE[:2]]
    review = tfpronoun.check(Sure("elles"), *save(tmp_path, *FORMATS["text"](pairs)))
    assert {f.line: f.obstacle for f in review.findings if f.line in (8, 14)} == {
        8: None,
        14: "unsure",
    }


@pytest.mark.parametrize("kind", ["text", "csv", "xliff1"])
@pytest.mark.parametrize("count", [6, 7, 8])
def test_a_short_shuffled_translation_is_refused_or_not_rewritten(tmp_path, kind, count):
    draw, written = random.Random(count), []
    for _ in range(8):
        targets = draw.sample(FR[:count], count)
        paths = save(tmp_path, *FORMATS[kind](list(zip(EN, targets, strict=False))))
        try:
            findings = tfpronoun.check(Sure("elles"), *paths).findings
        except tfpronoun.InputError:
            continue
        written += [(f.previous_target, f.source, f.target) for f in findings if not f.obstacle]
    assert set(written) <= {(FR[n - 1] * bool(n), EN[n], FR[n]) for n in range(count)}


@pytest.mark.parametrize("kind", ["text", "csv", "po", "xliff1"])
@pytest.mark.parametrize(("one", "other"), [(1, 3), (5, 7), (9, 11), (1, 11), (5, 13)])
def test_two_swapped_translations_are_not_judged(tmp_path, kind, one, other):
    sources, targets = map(list, zip(*FARM, *OFFICE, strict=True))
    targets[one], targets[other] = targets[other], targets[one]
    found = judged(*save(tmp_path, *FORMATS[kind](list(zip(sources, targets, strict=True)))))
    assert set(found) <= {*FARM, *OFFICE} and len(found) >= 21


@pytest.mark.parametrize("kind", ["text", "csv", "po", "xliff1"])
@pytest.mark.parametrize("first", [0, 1, 2, 3, 10])
def test_two_swapped_neighbours_are_not_rewritten(tmp_path, kind, first):
    sources, targets = map(list, zip(*FARM, *OFFICE, strict=True))
    targets[first : first + 2] = swapped = targets[first + 1], targets[first]
    paths = save(tmp_path, *FORMATS[kind](list(zip(sources, targets, strict=True))))
    written = [f.target for f in tfpronoun.check(Sure("elles"), *paths).findings if not f.obstacle]
    assert written and not any(one in target for one in swapped for target in written)


@pytest.mark.parametrize(("kind", "part"), [("po", "message"), ("xliff1", "unit")])
@pytest.mark.parametrize("count", [2, 4, 12])
@pytest.mark.parametrize("step", [1, -1])
def test_a_catalogue_whose_targets_have_slipped_is_refused(tmp_path, kind, part, count, step):
    targets = FR[:count][step:] + FR[:count][:step]
    paths = save(tmp_path, *FORMATS[kind](list(zip(EN, targets, strict=False))))
    with pytest.raises(tfpronoun.InputError, match=f"do not fit together.* {count} {part}s"):
        tfpronoun.check(Sure("ils"), *paths)


def test_a_slip_near_the_end_of_a_catalogue_costs_only_its_units(tmp_path):
    slipped = list(zip(EN[:6], [*FR[1:6], FR[0]], strict=True))
    assert judged(*save(tmp_path, xliff1(OFFICE + slipped))) == OFFICE


@pytest.mark.parametrize("count", [1, 2, 3, 5, 8])
def test_a_catalogue_of_short_free_strings_passes(tmp_path, count):
    for first in range(len(FREE) - count + 1):
        pairs = FREE[first : first + count]
        assert len(judged(*save(tmp_path, po(pairs)))) >= 0.75 * count
