"""`tfpronoun.repair`, on lists of sentences."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import tfpronoun
from tests.checking import Sure, save
from tfpronoun.checking import repair as repairing

PAIRS = [
    ("The cows got out of the field.", "Les vaches sont sorties du pré."),
    ("They went down to the river.", "Ils sont descendus à la rivière."),
    ("The weather is fine today.", "Le temps est beau aujourd'hui."),
    ("They are tired. They sleep.", "Ils sont fatigués.  Ils dorment."),
    ("I think they are <b>happy</b>.", "Je pense qu’ils sont <b>heureux</b>."),
]
SOURCE, TARGET = map(list, zip(*PAIRS, strict=True))
RIGHT = "Elles sont descendues à la rivière."


def repair(source=SOURCE, target=TARGET, **options):
    return tfpronoun.repair(source, target, **{"model": Sure("elles")} | options)


@pytest.mark.parametrize("seed", range(8))
def test_it_makes_the_changes_of_check(tmp_path, seed):
    source, target = zip(*random.Random(seed).sample(PAIRS, 4), strict=True)
    files = save(tmp_path, *("".join(f"{line}\n" for line in side) for side in (source, target)))
    review, done = tfpronoun.check(Sure("elles"), *files), repair(source, target)
    assert done.target == review.fixed.splitlines() != list(target)
    assert [(f.line, f.column, f.id) for f in done.findings] == [
        (f.line, f.column, f.id) for f in review.findings
    ]


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("They are gone now.", "They are gone now.", "untranslated"),
        ("They are gone now.", "", "untranslated"),
        ("The night is long.", " ", "untranslated"),
        ("They sing. " * 50_000, "Ils chantent. " * 50_000, "too-long"),
        (
            "They have gone home with the others.",
            "Sie sind mit den anderen nach Hause gegangen.",
            "other-language",
        ),
    ],
    ids=["copy", "empty", "no pronoun", "long", "German"],
)
@pytest.mark.parametrize("at", [0, 2, 3])
def test_a_sentence_that_cannot_be_checked_is_listed_and_fails_no_other(source, target, reason, at):
    given = [[*side[:at], own, *side[at:3]] for side, own in ((SOURCE, source), (TARGET, target))]
    done = repair(*given)
    assert done.target[at] == target and RIGHT in done.target
    assert {(one.line, one.reason) for one in done.unchecked} == {(at + 1, reason)}


def test_every_character_that_is_not_corrected_stays():
    target = ["Les vaches\nsont sorties du pré.\r", " Ils sont descendus\nà la rivière.\0\ud800"]
    done = repair(SOURCE[:2], target)
    assert done.target == [target[0], " Elles sont descendues\nà la rivière.\0\ud800"]
    assert [(f.line, f.column) for f in done.findings] == [(2, 2)]


def test_leading_sentences_can_be_context_only_and_ids_end_a_context():
    done = repair(context=3, model=(model := Sure("elles")))
    assert done.target == TARGET[:3] + repair().target[3:] != TARGET
    assert {f.line for f in done.findings} == {4, 5} and SOURCE[1] not in [
        e.source for e in model.seen
    ]
    repair(SOURCE[:2], TARGET[:2], doc_ids=["a", "b"], model=(model := Sure("elles")))
    assert {example.context for example in model.seen} == {""}
    assert repair(context=5).target == TARGET and repair([], []).target == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": TARGET[:2]}, "target has 2 entries, but source has 5"),
        ({"source": "They", "target": "Ils "}, "source must be a list of strings"),
        ({"doc_ids": [1] * 5}, "doc_ids must be a list of strings"),
        ({"context": 6}, "context must be from 0 to 5"),
        ({"context": "The cows got out."}, "it counts the first sentences"),
        ({"task": "en-de"}, "has other classes than en-de"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        repair(**options)


def test_threads_share_one_model_that_the_languages_choose(monkeypatch):
    loaded = []
    monkeypatch.setattr(repairing, "load", lambda name, task: loaded.append(name) or Sure("elles"))
    repairing._load.cache_clear()
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: tfpronoun.repair(SOURCE, TARGET), range(16)))
    repairing._load.cache_clear()
    assert loaded == ["masked-lm-fr"] and answers == [repair()] * 16


def test_a_sentence_that_begins_in_the_context_is_judged_after_it():
    source = [
        "The cows on the big farm near the old river are hungry and",
        "they stand by the gate all day, waiting for the farmer and",
        "they eat nothing.",
    ]
    target = [
        "Les vaches de la grande ferme près de la vieille rivière ont faim et",
        "ils restent devant la barrière toute la journée en attendant le fermier et",
        "ils ne mangent rien.",
    ]
    done = repair(source, target, context=2)
    assert [f.line for f in done.findings] == [3] and done.target[:2] == target[:2]
