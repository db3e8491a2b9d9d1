"""`check` with its default models. They need XLM-RoBERTa base, a download of 1.1 GB."""

import functools
import shutil

import pytest

import tfpronoun
from tests.checking import Sure, save
from tests.helpers import ROOT
from tfpronoun.artifacts import names

CASES = ROOT / "tests" / "cases"


def known_fault(*values, reason):
    """The right result, which the shipped model does not give. docs/cards/judge.md lists these."""
    return pytest.param(*values, marks=pytest.mark.xfail(reason=reason, strict=True))


RULES = "subject,object"


@functools.cache
def model(language):
    return tfpronoun.load(f"masked-lm-{language}")


def found(review):
    return [(f.line, f.rule, f.found, f.suggested, f.antecedent, f.gender) for f in review.findings]


def check(folder, language, source, target, **options):
    files = save(folder, source, target)
    return tfpronoun.check(model(language), *files, rules=RULES, **options)


@pytest.mark.parametrize(
    ("case", "language", "findings"),
    [
        (
            "run-of-wrong-il",
            "fr",
            [(n, "subject", "Il", "Elle", "aiguille", "feminine") for n in (2, 3, 4)],
        ),
        known_fault("same-sentence-antecedent-fr", "fr", [], reason="it prefers the subject"),
        ("mixed-gender-list", "fr", []),
        ("new-subject", "fr", []),
        (
            "plain-misses",
            "fr",
            [
                (2, "subject", "Il", "Elle", "facture", "feminine"),
                (4, "subject", "Ils", "Elles", "chèvres", "feminine"),
                (6, "subject", "Il", "Elle", "garantie", "feminine"),
                (8, "subject", "IL", "ELLE", "MAISON", "feminine"),
            ],
        ),
        ("object-fr", "fr", [(2, "object", "le", "la", "lampe", "feminine")]),
        ("object-de", "de", [(2, "object", "ihn", "sie", "Lampe", "feminine")]),
    ],
)
def test_the_stored_cases(case, language, findings):
    folder = CASES / "judging" / case
    review = tfpronoun.check(
        model(language), folder / "en.txt", folder / f"{language}.txt", rules=RULES
    )
    assert found(review) == findings
    assert review.pronouns


def test_a_copy_of_the_default_model_gives_identical_findings(tmp_path):
    name, _ = names.default_model(tfpronoun.load_task("en-fr"))
    copy = tfpronoun.load(shutil.copytree(names.folder_of(name), tmp_path / "mine"))
    assert name == "masked-lm-fr"
    for case, rule in (("run-of-wrong-il", "subject"), ("object-fr", "object")):
        files = [CASES / "judging" / case / f"{language}.txt" for language in ("en", "fr")]
        default, copied = (
            [
                finding.to_json()
                for finding in tfpronoun.check(predictor, *files, rules=RULES).findings
            ]
            for predictor in (model("fr"), copy)
        )
        assert default == copied and f'"rule": "{rule}"' in default[0]


@pytest.mark.parametrize(
    "files",
    [
        "ass-file/en.ass ass-file/fr.ass",
        "po-file/fr.po",
        "two-column-sheet/sheet.tsv",
        "duplicate-xml-id/doc.xlf",
        "signed-off-fixed/doc.xlf",
        "folder/en/e1.srt folder/fr/e1.srt",
        "xliff-states/one-segment-locked.xlf",
    ],
)
def test_the_wrong_il_is_found_in_every_format(files):
    review = tfpronoun.check(model("fr"), *(CASES / "reading" / name for name in files.split()))
    assert [(f.found, f.suggested) for f in review.findings] == [("Il", "Elle")]


@pytest.mark.parametrize(
    ("language", "source", "right", "wrong"),
    [
        (
            "de",
            "The machine stands in the cellar.\nIt is very loud.",
            "Die Maschine steht im Keller.\nSie ist sehr laut.",
            "Die Maschine steht im Keller.\nEs ist sehr laut.",
        ),
        (
            "de",
            "The company has sold its shares.",
            "Die Firma hat ihre Aktien verkauft.",
            "Die Firma hat seine Aktien verkauft.",
        ),
        (
            "fr",
            "The cake is ready.\nWe will eat it tonight.",
            "Le gâteau est prêt.\nNous le mangerons ce soir.",
            "Le gâteau est prêt.\nNous la mangerons ce soir.",
        ),
        (
            "fr",
            "Garden chair\nGreat value.\nShips in a day.\nIt folds flat.",
            "Chaise de jardin\nTrès avantageux.\nExpédition en un jour.\nElle se plie à plat.",
            "Chaise de jardin\nTrès avantageux.\nExpédition en un jour.\nIl se plie à plat.",
        ),
    ],
)
def test_a_right_text_passes_and_a_wrong_one_becomes_it(tmp_path, language, source, right, wrong):
    assert check(tmp_path, language, source, right).findings == []
    check(tmp_path, language, source, wrong, unsafe_fixes=True).write_fixed(tmp_path / "fixed")
    assert (tmp_path / "fixed").read_text(encoding="utf-8") == right


@pytest.mark.parametrize(
    ("language", "source", "wrong", "right"),
    [
        (
            "fr",
            "The cows got out of the field.\nThey went down to the river.",
            "Les vaches se sont échappées du pré.\nIls sont descendus à la rivière.",
            "Les vaches se sont échappées du pré.\nElles sont descendues à la rivière.",
        ),
        known_fault(
            "de",
            "The machine stands in the cellar.\nIt is very loud.",
            "Die Maschine steht im Keller.\nEr ist sehr laut.",
            "Die Maschine steht im Keller.\nSie ist sehr laut.",
            reason="it is reported, but is not sure",
        ),
    ],
)
def test_a_plain_error_is_fixed_by_default(tmp_path, language, source, wrong, right):
    check(tmp_path, language, source, wrong).write_fixed(tmp_path / "fixed")
    assert (tmp_path / "fixed").read_text(encoding="utf-8") == right


def test_a_possessive_is_not_taken_for_an_object():
    folder = CASES / "judging/ihr-possessive"
    assert (
        tfpronoun.check(model("de"), folder / "en.txt", folder / "de.txt", rules=RULES).findings
        == []
    )


def test_a_pronoun_that_stands_for_no_noun_passes(tmp_path):
    source = "The lamp is broken.\nIt is hard to say why.\nIt is raining."
    target = "Die Lampe ist kaputt.\nEs ist schwer zu sagen, warum.\nEs regnet."
    review = check(tmp_path, "de", source, target)
    assert (review.findings, review.pronouns) == ([], 2)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("This is the door.\nKeep it open.", "Voici la porte.\nGardez-le ouvert."),
        ("This is the door.\nI see it closed.", "Voici la porte.\nJe le vois fermé."),
        ("I bought a car.\nI like it a lot.", "J'ai acheté une voiture.\nJe les aime beaucoup."),
    ],
)
def test_an_object_that_takes_more_with_it_is_never_corrected(tmp_path, source, target):
    findings = check(tmp_path, "fr", source, target, threshold=0.3).findings
    assert [(f.suggested, f.obstacle) for f in findings] == [("la", "agreement")]


def test_a_subject_is_not_taken_for_an_object(tmp_path):
    source, target = (
        "The engine is old.\nSometimes it stops.",
        "Der Motor ist alt.\nManchmal stoppt es.",
    )
    (finding,) = check(tmp_path, "de", source, target).findings
    assert (finding.rule, finding.suggested) == ("subject", "er")


def test_a_plural_for_a_group_passes(tmp_path):
    source = "The team played well.\nI saw them yesterday."
    target = "Das Team hat gut gespielt.\nIch habe sie gestern gesehen."
    assert check(tmp_path, "de", source, target).findings == []


def test_a_sentence_longer_than_the_model_reads_is_no_error(tmp_path):
    source = "I bought a lamp, " + "and a cup, " * 150 + "and I put it down and it fell."
    target = "J'ai acheté une lampe, " + "et un bol, " * 150 + "et je la pose et elle tombe."
    review = check(tmp_path, "fr", source, target)
    assert review.pronouns + len(review.unchecked) == 2


def test_the_rule_object_refuses_a_model_without_the_encoder(tmp_path):
    with pytest.raises(
        tfpronoun.InputError, match="the rule object cannot run: it needs a model that"
    ):
        tfpronoun.check(Sure("il"), *save(tmp_path, "Take it.", "Prends-le."), rules="object")


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        (
            "fr",
            "These people live here.\nThey are kind.",
            "Ces personnes vivent ici.\nIls sont gentils.",
        ),
        (
            "fr",
            "There were men and ladies.\nThey sang.",
            "Il y avait des hommes et des dames.\nIls chantaient.",
        ),
        (
            "fr",
            "The car is in the street.\nIt is raining today.",
            "La voiture est dans la rue.\nIl pleut aujourd'hui.",
        ),
        (
            "de",
            "Augmented reality is new.\nWe can use augmented reality at school.",
            "Erweiterte Realität ist neu.\nWir können ER in der Schule nutzen.",
        ),
        known_fault(
            "de",
            "The user gives an order.\nIt computes the result.",
            "Der Benutzer gibt ein Kommando.\nEs berechnet das Ergebnis.",
            reason="it prefers the subject, though that is a person",
        ),
    ],
)
def test_a_right_pronoun_passes_though_a_noun_of_another_gender_is_near(
    tmp_path, language, source, target
):
    assert check(tmp_path, language, source, target).findings == []


@pytest.mark.parametrize(
    ("source", "target", "noun"),
    [
        ("Here is a sturdy dome tent.", "Voici une tente dôme robuste.", "tente"),
        ("Here is a steel water bottle.", "Voici une bouteille d'eau en acier.", "bouteille"),
        ("Here is an office lamp.", "Voici une lampe de bureau.", "lampe"),
    ],
)
def test_a_noun_is_not_taken_for_the_word_that_describes_it(tmp_path, source, target, noun):
    review = check(tmp_path, "fr", f"{source}\nIt weighs a kilo.", f"{target}\nIl pèse un kilo.")
    assert found(review) == [(2, "subject", "Il", "Elle", noun, "feminine")]


@pytest.mark.xfail(reason="it takes the earlier pronoun", strict=True)
def test_an_earlier_pronoun_does_not_hide_a_nearer_noun(tmp_path):
    source = "They are already here.\nDo you want some tea?\nI lost my keys.\nThey were on the bed."
    target = "Ils sont déjà là.\nTu veux du thé ?\nJ'ai perdu mes clés.\nIls étaient sur le lit."
    review = check(tmp_path, "fr", source, target)
    assert found(review) == [(4, "subject", "Ils", "Elles", "clés", "feminine")]


def test_a_text_in_capitals_is_judged_like_any_other(tmp_path):
    texts = "We bought a house.\nIt is big.", "Nous avons acheté une maison.\nIl est grand."
    (plain,) = check(tmp_path, "fr", *texts).findings
    (shouted,) = check(tmp_path, "fr", *map(str.upper, texts)).findings
    assert (shouted.suggested, shouted.confidence) == ("ELLE", plain.confidence)


def test_the_possessive_of_another_noun_does_not_change_with_the_pronoun(tmp_path):
    source = "This is the index.\nIt shows whether children talk to their parents."
    target = "Das ist der Index.\nSie zeigt, ob Kinder mit ihren Eltern reden."
    check(tmp_path, "de", source, target).write_fixed(tmp_path / "fixed")
    assert (tmp_path / "fixed").read_text(encoding="utf-8") == target.replace("Sie", "Er")


def test_a_pronoun_that_its_noun_settles_is_never_a_finding():
    folder = CASES / "judging" / "new-subject"
    review = tfpronoun.check(model("fr"), folder / "en.txt", folder / "fr.txt", threshold=0.01)
    assert (review.findings, review.pronouns) == ([], 2)
