"""Case, elision and agreement, when one pronoun takes another's place."""

import random
import re

import numpy as np
import pytest

import tfpronoun
from tests.checking import FORMATS, Sure, check_bitext, fixed, save, srt
from tests.helpers import ROOT
from tfpronoun.checking.fix import choices
from tfpronoun.checking.formats import links, reading, units
from tfpronoun.checking.formats.original import Original, apply
from tfpronoun.checking.survey import Survey
from tfpronoun.core.tasks import OTHER, Task


@pytest.fixture(autouse=True)
def every_pair_is_sure(monkeypatch):
    """Most sources here only supply a pronoun, and do not mean what their targets do."""
    monkeypatch.setattr(links, "SURE", 0.0)
    monkeypatch.setattr(units, "with_doubts", list)


def corrected(folder, source, target, answer, task="en-fr"):
    review = tfpronoun.check(Sure(answer, task), *save(folder, source, target))
    return review.findings, fixed(review, folder).decode()


GENDERS = [
    ("Ils ont couru.", "Elles ont couru."),
    ("ILS SONT PARTIS !", "ELLES SONT PARTIES !"),
    ("S’ils viennent, c’est bon.", "Si elles viennent, c’est bon."),
    ("S'ILS VIENNENT", "SI ELLES VIENNENT"),
    ("Sont-ils tous arrivés ?", "Sont-elles toutes arrivées ?"),
    ("Est\u2011il lourd ?", "Est\u2011elle lourde ?"),
    ("Se sont-ils levés ?", "Se sont-elles levées ?"),
    ("Ils n'ont pas encore été pris.", "Elles n'ont pas encore été prises."),
    ("Ils sont beaux, rapides et très vieux.", "Elles sont belles, rapides et très vieilles."),
    ("Ils ne peuvent pas être restés seuls.", "Elles ne peuvent pas être restées seules."),
    ("Ils ont couru et sont tombés.", "Elles ont couru et sont tombées."),
    ("Il se sent tout petit.", "Elle se sent toute petite."),
    ("Ils sont bien sûr les premiers à partir.", "Elles sont bien sûr les premières à partir."),
    ("Eux, ils l'ont fait eux-mêmes.", "Elles, elles l'ont fait elles-mêmes."),
    ("Arrivés tard, ils sont sortis.", "Arrivées tard, elles sont sorties."),
    ("Ils sont égaux tous les jours.", "Elles sont égales tous les jours."),
    ("Ils se sont parlé.", "Elles se sont parlé."),
    ("Ils les ont vus.", "Elles les ont vus."),
    ("Ils sont des élèves, et Luc est parti.", "Elles sont des élèves, et Luc est parti."),
    ("Ils nous aident à être heureux.", "Elles nous aident à être heureux."),
    ("Il a été détruit.", "Elle a été détruite."),
    ("Il est grand, n'est-ce pas ?", "Elle est grande, n'est-ce pas ?"),
    ("Il est grand, pas vrai ?", "Elle est grande, pas vrai ?"),
    ("Il est vieux et fonctionne bien.", "Elle est vieille et fonctionne bien."),
    ("Il est beau et fait du bruit.", "Elle est belle et fait du bruit."),
    ("Il est lourd et est cassé.", "Elle est lourde et est cassée."),
    ("Il est dur comme fer.", "Elle est dure comme fer."),
    ("Il est bon marché.", "Elle est bon marché."),
    ("André, il est mort, Martin.", "André, elle est morte, Martin."),
    ("Ils ne sont ni grands ni petits.", "Elles ne sont ni grandes ni petites."),
    ("Ils sont, bien sûr, « fermés ».", "Elles sont, bien sûr, « fermées »."),
    ("Ils sont... deux fois plus grands.", "Elles sont... deux fois plus grandes."),
    ("Ils sont eux-mêmes surpris.", "Elles sont elles-mêmes surprises."),
    ("Une fois cuits, ils parlent entre eux.", "Une fois cuites, elles parlent entre elles."),
    ("Ils se sont mariés le 3 mai.", "Elles se sont mariées le 3 mai."),
    ("-Où, Tom -Ils sont partis.", "-Où, Tom -Elles sont parties."),
    ("Ils sont partis et ils sont tombés.", "Elles sont parties et elles sont tombées."),
    ("Il s'est avéré trop cher.", "Elle s'est avérée trop chère."),
    ("Il est le plus actif.", "Elle est la plus active."),
    ("Il est debout.", "Elle est debout."),
    ("Va-t-il être prêt ?", "Va-t-elle être prête ?"),
    ("Ils n'ont pas l'air très contents.", "Elles n'ont pas l'air très contentes."),
    ("Il est tout neuf.", "Elle est toute neuve."),
    ("Il est bleu marine.", "Elle est bleu marine."),
    ("Il coûte cher.", "Elle coûte cher."),
    ("Il fait partie du lot.", "Elle fait partie du lot."),
    ("Il éclaire tout le salon.", "Elle éclaire tout le salon."),
    ("Il a une poignée cassée et un pied tordu.", "Elle a une poignée cassée et un pied tordu."),
    ("Il ne contient rien de nouveau.", "Elle ne contient rien de nouveau."),
    ("Ils ont besoin de plus de place.", "Elles ont besoin de plus de place."),
    ("Ils sont descendus à la rivière.", "Elles sont descendues à la rivière."),
]


@pytest.mark.parametrize(("masculine", "feminine"), GENDERS)
def test_agreement_goes_with_the_gender_both_ways(tmp_path, masculine, feminine):
    source, ending = ("They do.", "s") if "ils" in masculine.lower() else ("It does.", "")
    assert corrected(tmp_path, source, masculine, f"elle{ending}")[1] == feminine
    assert corrected(tmp_path, source, feminine, f"il{ending}")[1] == masculine


@pytest.mark.parametrize(
    ("task", "source", "target", "answer", "expected"),
    [
        ("en-fr", "It is red.", "C'est rouge.", "elle", "Elle est rouge."),
        ("en-fr", "It is late.", "c' est tard .", "il", "il est tard ."),
        ("en-fr", "It is a cat.", "Il est un chat d’ici.", "ce", "C’est un chat d’ici."),
        ("en-fr", "It is nice.", "Elle n'est pas belle.", "ce", "Ce n'est pas beau."),
        ("en-fr", "As it works.", "Puisqu'il marche.", "cela", "Puisque cela marche."),
        ("en-fr", "As it works.", "puisqu' il marche .", "cela", "puisque cela marche ."),
        ("en-fr", "As it works.", "Puisque ça marche.", "elle", "Puisqu'elle marche."),
        ("en-fr", "It works.", "Il marche comme ça.", "cela", "Ça marche comme ça."),
        ("en-fr", "If they say so.", "Si l'on disent oui.", "ils", "S'ils disent oui."),
        ("en-fr", "It broke a leg.", "Elle s'est cassé le pied.", "il", "Il s'est cassé le pied."),
        ("en-fr", "It is red.", "Il est rouge, ça oui.", "cela", "Cela est rouge, ça oui."),
        ("en-de", "So it is.", "Weil es so ist.", "er", "Weil er so ist."),
        ("en-fr", "They left.", "Elles sont partis.", "ils", "Ils sont partis."),
        (
            "en-de",
            "It lost its lid.",
            "Es verlor seinen Deckel.",
            "sie",
            "Sie verlor ihren Deckel.",
        ),
        ("en-de", "It has his lid.", "Es hat seinen Deckel.", "sie", "Sie hat seinen Deckel."),
        (
            "en-de",
            "It denies the city its right.",
            "Er verweigert der Stadt ihr Recht.",
            "es",
            "Es verweigert der Stadt ihr Recht.",
        ),
        ("de-en", "Sie wäscht sich.", "It washes itself.", "she", "She washes herself."),
    ],
)
def test_case_and_elision(tmp_path, task, source, target, answer, expected):
    assert corrected(tmp_path, source, target, answer, task)[1] == expected


@pytest.mark.parametrize(
    ("task", "source", "target", "answer", "obstacle"),
    [
        ("en-fr", "They say so.", "On dit ça.", "ils", "verb"),
        ("en-fr", "It runs.", "Il court.", "ce", "verb"),
        ("en-fr", "Is it red?", "Est-il rouge ?", "cela", "verb"),
        ("en-fr", "They are odd.", "Ils sont zorglubs.", "elles", "agreement"),
        ("en-fr", "They left.", "Ils sont partis.", "ce", "verb"),
        ("en-fr", "It is me.", "C'est moi.", "il", "verb"),
        ("en-fr", "They sell.", "Ils sont faits ici en mai et vendus là.", "elles", "agreement"),
        ("en-fr", "They live alone.", "Ils vivent seuls.", "elles", "agreement"),
        ("en-fr", "It is dead, dear.", "Il est mort, chéri.", "elle", "agreement"),
        ("en-fr", "It fell.", "Il s'est effondré la nuit.", "elle", "agreement"),
        ("en-de", "The dog ate it.", "Der Hund hat es gefressen.", "er", "verb"),
        ("en-de", "They say so.", "Man sagt das.", "sie", "verb"),
        ("en-de", "They say so.", "Sie sagen das.", "man", "verb"),
        (
            "en-de",
            "It is a tree that sheds its leaves.",
            "Er ist ein Baum, der seine Blätter verliert.",
            "sie",
            "agreement",
        ),
        ("de-en", "Sie sind da.", "She is here.", "they", "verb"),
        ("de-en", "Sie hat ihren Hut.", "It has its hat.", "she", "agreement"),
    ],
)
def test_what_would_break_is_only_reported(tmp_path, task, source, target, answer, obstacle):
    (finding,), copy = corrected(tmp_path, source, target, answer, task)
    assert finding.obstacle == obstacle and finding.mended is None
    assert copy == target


def test_the_case_of_avoir_l_air_is_corrected_whole(tmp_path):
    folder = ROOT / "tests/cases/fixing/avoir-l-air"
    review = tfpronoun.check(Sure("ils"), folder / "en.txt", folder / "fr.txt")
    assert fixed(review, tmp_path).decode().splitlines()[1] == "Ils ont l'air fatigués."


@pytest.mark.parametrize(
    "marked",
    [
        "Elles ont l'air d'être *fatiguées.",
        "Elles passent pour *intelligentes.",
        "Elles se disent *prêtes.",
        "Elles rentrent des champs *épuisées.",
        "Bien que *fatiguées, elles courent.",
        "Elles mangent des pommes avant d'être *vendues.",
        "Elles sont là où les enfants les ont *laissées.",
        "Elles sont plus grandes que *belles.",
        "Elles sont de bonnes *nageuses.",
        "Elles en sont les *seules responsables.",
        "Elles rentrent chez *elles.",
        "Elles arrivent les *premières.",
        "Elle est celle que j'ai *achetée.",
        "Elle est la meilleure de *toutes.",
        "Elle est en laine et *faite à la main.",
        "Elle a par la suite été *envoyée.",
        "Elle ne vaut pas la peine d'être *lancée.",
        "Elle pèse une tonne une fois *remplie.",
        "Il sera dans ce cas *remplacé.",
        "Il est *fort utile.",
        "Il tombe si on *le pousse.",
        "Er ist *der beste.",
        "Er ist *einer der besten.",
        "Er ist ein *guter.",
        "Er kam als *erster an.",
        "Er, *der alles sah, fiel.",
        "Er fällt, wenn man *ihn stößt.",
        "Er hat *seinen Preis.",
        "Er ist *seinerseits alt.",
    ],
)
def test_a_word_that_no_rule_accounts_for_is_an_obstacle(tmp_path, marked):
    target, word = marked.replace("*", ""), re.search(r"\*(\w+)", marked)[1]
    old = re.search(r"\b(il|elles?|er)\b", target.lower())[0]
    new = {"il": "elle", "elle": "il", "elles": "ils", "er": "sie"}[old]
    source, task = "They do." if old == "elles" else "It does.", "en-de" if old == "er" else "en-fr"
    (finding,), copy = corrected(tmp_path, source, target, new, task)
    assert finding.obstacle == "agreement" and (word, None) in finding.agreement
    assert copy == target


@pytest.mark.parametrize(
    ("language", "target", "classes"),
    [
        ("es", "Ellos están cansados de esperar en el campo.", ("ellos", "ellas")),
        ("it", "Essi sono stanchi di aspettare nel campo.", ("essi", "esse")),
        ("pt", "Eles estão cansados de esperar no campo.", ("eles", "elas")),
    ],
)
def test_a_language_without_rules_of_agreement_is_never_rewritten(
    tmp_path, language, target, classes
):
    model = Sure(classes[1])
    model.task = Task(f"en-{language}", "en", language, (*classes, OTHER), ("they",))
    paths = save(tmp_path, "They are tired of waiting in the field.", target)
    review = tfpronoun.check(model, *paths, unsafe_fixes=True)
    assert [(one.suggested.lower(), one.obstacle) for one in review.findings] == [
        (classes[1], "verb")
    ]
    assert fixed(review, tmp_path).decode() == target


def test_one_of_two_like_pronouns_is_not_corrected_alone(tmp_path):
    class Torn(Sure):
        def log_probabilities(self, examples):
            shares = [[1, 1, 993, 1, 1, 1, 1, 1], [1, 1, 970, 1, 24, 1, 1, 1]]
            return [np.log(np.array(shares) / 1000) for _ in examples]

    paths = save(tmp_path, "They ran as they like to.", "Ils ont couru car ils aiment ça.")
    (finding,) = tfpronoun.check(Torn(""), *paths, threshold=0.8).findings
    assert finding.agreement == (("ils", "elles"),)
    assert finding.obstacle == "twin" and finding.mended is None
    _, second = tfpronoun.check(Torn(""), *paths).findings
    (accepted := tmp_path / "accepted").write_text(second.to_json())
    assert not tfpronoun.check(Torn(""), *paths, accepted=accepted).findings[0].agreement


def test_a_sentence_is_not_half_corrected(tmp_path):
    target = "Ils ont couru car ils vivent seuls."
    findings, copy = corrected(tmp_path, "They ran as they live alone.", target, "elles")
    assert [finding.obstacle for finding in findings] == ["twin", "agreement"]
    assert copy == target


SOUP = """il Elle ils elles ce c' ça on qu' s' l' si que est sont a été être se ne pas tous tout le
    les plus et , . … - -t- « e s x es é parti prêtes eux même aussi une fois y faut er Sie es weil
    sein ihren Hut he it they 's its itself REPLACE İ""".split()  # noqa: SIM905


@pytest.mark.parametrize("name", ["en-fr", "en-de", "de-en"])
def test_any_soup_of_words_can_be_corrected(name, monkeypatch):
    monkeypatch.setattr(Survey, "confirm", lambda *_: None)  # The soup is in no language.
    draw, task = random.Random(1), tfpronoun.load_task(name)
    lines = [
        "".join(word + draw.choice(["", " ", " ", " "]) for word in draw.choices(SOUP, k=7))
        for _ in range(1500)
    ]
    source = Original("source", "It and they, er und sie, its.\n" * len(lines))
    model = Sure(lambda e: draw.choices(task.classes, k=e.placeholders), name)
    review = check_bitext(model, reading.pair(source, Original("x", "\n".join(lines))), 0.9)
    assert len(review.findings) > 50
    assert apply(review.edits, review._translation.text).count("\n") == len(lines) - 1


def test_a_finding_names_the_words_beside_it(tmp_path):
    (finding,), _ = corrected(tmp_path, "They all left.", "Ils sont tous partis.", "elles")
    assert finding.agreement == (("tous", "toutes"), ("partis", "parties"))
    assert "change too: tous → toutes, partis → parties" in str(finding)


OBSTRUCTIONS = {
    "text": [" "],
    "srt": ["<i></i>", "\n"],
    "vtt": ["\n"],
    "ass": ["{\\i1}", "\\N", "\\h"],
    "po": ["<b>", "\n"],
    "csv": ["<b>", "\n"],
    "tsv": ["<b>", "\n"],
    "xliff1": ["<b>", "\n"],
    "xliff2": ["<br>", "\n"],
}
"""What may stand at a space."""


@pytest.mark.parametrize("kind", FORMATS)
def test_a_correction_is_whole_or_absent_and_brings_no_new_finding(tmp_path, kind):
    draw, model = random.Random(kind), Sure("elles")
    plural = [pair for pair in GENDERS if "ils" in pair[0].lower() and "..." not in pair[0]]
    plural += [("Ils vivent seuls.", None), ("Si l'on disent oui.", "Si elles disent oui.")]
    drawn = draw.choices(plural, k=60)
    pairs = []
    for n, (wrong, _) in enumerate(drawn):
        head, *words = wrong.rstrip(".").split(" ")
        spaces = draw.choices([" ", *(f"{mark} " for mark in OBSTRUCTIONS[kind])], k=len(words))
        text = head + "".join(space + word for space, word in zip(spaces, words, strict=True))
        source = (
            f"They do, {n} times, as they did." if "et ils" in wrong else f"They do, {n} times."
        )
        pairs.append((source, text + "." * (text[-1] not in "?!")))
    paths = save(tmp_path, *FORMATS[kind](pairs))
    first = tfpronoun.check(model, *paths, unsafe_fixes=True)
    first.write_fixed(tmp_path / "copy")
    second = tfpronoun.check(model, *paths[:-1], tmp_path / "copy", unsafe_fixes=True)

    left = [finding.id for finding in first.findings if finding.obstacle]
    assert [finding.id for finding in second.findings] == left
    assert 0 < len(left) < 20 < len(first.findings) and second.pronouns == first.pronouns
    whole = {wrong.rstrip("."): (right or "").rstrip(".") for wrong, right in plural}
    for before, after in zip(first.fixes, second.fixes, strict=True):
        old, new = (fix.verdict.sentence.target.text.rstrip(".") for fix in (before, after))
        assert new == (whole[old] if before.corrected else old)


def test_each_choice_is_made_from_the_file_as_it_is(tmp_path):
    target = srt(["Puisqu'il est <i>grand</i>, il dort."])
    paths = save(tmp_path, srt(["As it is tall, it sleeps."]), target)
    first, second = tfpronoun.check(Sure(lambda _: ["elle", "il"]), *paths).fixes
    offered = {choice.verdict.candidate: choice for choice in choices(first)}
    assert next(iter(offered)) == "elle" and "il" not in offered and "OTHER" not in offered
    assert apply(offered["elle"].edits, target) == srt(["Puisqu'elle est <i>grande</i>, il dort."])
    assert apply(offered["cela"].edits, target) == srt(["Puisque cela est <i>grand</i>, il dort."])
    assert offered["ils"].obstacle == "verb" and not offered["ils"].edits
    (other,) = (choice for choice in choices(second) if choice.verdict.candidate == "elle")
    edits = [*offered["elle"].sentence_edits, *other.sentence_edits]
    assert apply(edits, first.verdict.sentence.target.text) == "Puisqu'elle est grande, elle dort."


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_browser_can_write_the_files_own_bytes(encoding):
    original = Original.of("a", (text := "Déjà nés.\r\n").encode(encoding))
    table = original.byte_table("è")
    written = bytes(byte for character in original.text + "è" for byte in table[character])
    assert written == (text + "è").encode(encoding)
