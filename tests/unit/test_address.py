"""The rule `address`: which words address someone, and which of them are reported."""

import pytest

import tfpronoun
from tests.checking import Sure, fixed, save, sides, srt
from tests.helpers import ROOT
from tfpronoun.languages import language_of

CASES = ROOT / "tests/cases/judging"
MANUAL = [
    ("You can open the lid now.", "Vous pouvez ouvrir le couvercle."),
    ("The filter sits behind the grille.", "Le filtre se trouve derrière la grille."),
    ("Wash your filter with water.", "Lavez votre filtre avec de l'eau."),
]
ODD = ("Then you can close the lid.", "Ensuite, tu peux fermer le couvercle.")


def reviewed(folder, pairs, write="\n".join, **options):
    paths = save(folder, *map(write, sides(pairs)))
    return tfpronoun.check(Sure("il"), *paths, **{"rules": "address"} | options)


def found(review):
    return [finding.found for finding in review.findings]


@pytest.mark.parametrize(
    ("case", "odd", "new"), [("formality-fr", "tu", "vous"), ("formality-de", "du", "Sie")]
)
def test_the_odd_one_out_is_reported_and_never_rewritten(tmp_path, case, odd, new):
    paths = CASES / case / "en.txt", CASES / case / f"{case[-2:]}.txt"
    model = Sure("OTHER", f"en-{case[-2:]}")
    review = tfpronoun.check(model, *paths)
    facts = [(f.line, f.found, f.suggested, f.rule, f.obstacle, f.mended) for f in review.findings]
    assert facts == [(3, odd, new, "address", "address", None)] * 2
    assert fixed(review, tmp_path) == paths[1].read_bytes()
    choices = [
        c for s in review.describe()["sentences"] for p in s["pronouns"] for c in p["choices"]
    ]
    assert not any(choice["edits"] for choice in choices if choice["word"] in (odd, new))


@pytest.mark.parametrize(
    ("language", "source", "target", "forms"),
    [
        ("fr", "Do you love your dog?", "Aimes-tu ton chien ?", "tu>vous ton>votre"),
        ("fr", "I told you it's yours.", "Je t'ai dit que c'est le tien.", "t'>vous tien>vôtre"),
        ("fr", "Is this your book?", "Est-ce ton livre ?", "ton>votre"),
        ("fr", "Your voice has a warm tone.", "La voix a un ton chaud.", ""),
        ("fr", "He fell silent.", "Il s'est alors tu depuis.", ""),
        ("fr", "Here, I hold it.", "Tiens, je le tiens.", ""),
        ("fr", "A date, please.", "Un rendez-vous, s'il vous plaît.", ""),
        ("fr", "You see what helps you.", "Vous voyez ce qui vous aide.", "Vous>tu vous>te"),
        ("fr", "For you and your cats.", "Pour vous et vos chats.", "vous>toi vos>tes"),
        ("fr", "Are you ready?", "Vous êtes prêts ?", ""),
        ("fr", "Some of you know.", "Certains de vous savent.", ""),
        ("de", "They can see you.", "Sie können dich sehen.", "dich>Sie"),
        ("de", "You can see them.", "Sie können sie sehen.", "Sie>du"),
        ("de", "She knows your name.", "Sie kennt Ihren Namen.", "Ihren>deinen"),
        ("de", "Their car is for you.", "Ihr Auto ist für Sie.", "Sie>dich"),
        ("de", "Your car is here.", "Ihr Auto ist da.", "Ihr>dein"),
        ("de", "You have your cars.", "Ihr habt eure Autos.", "Ihr>Sie eure>Ihre"),
        ("de", "Now they know you.", "Sie kennen mich nun.", "Sie>?"),
        ("de", "The Cirque du Soleil costs a euro.", "Der Cirque du Soleil kostet 1 EUR.", ""),
    ],
)
def test_the_forms_of_address(language, source, target, forms):
    words = language_of(language).split(target)
    own = language_of(language).addresses(words, language_of("en").split(source))
    assert " ".join(f"{words.written(a.word)}>{a.other if a.kind else '?'}" for a in own) == forms


def test_a_stated_address_implies_the_rule_and_holds_in_dialogue_too(tmp_path):
    pairs = [*MANUAL, ODD]
    assert found(reviewed(tmp_path, pairs, srt, rules=None, address="formal")) == ["tu"]
    review = reviewed(tmp_path, pairs, rules="subject", address="informal")
    assert [(f.found, f.suggested) for f in review.findings] == [
        ("Vous", "Tu"),
        ("votre", "ton/ta"),
    ]


@pytest.mark.parametrize(
    "speech",
    [
        [('She wrote "you can do it" on the lid.', "Elle a écrit « tu peux le faire » dessus.")],
        [("She said, you can do it.", "Elle a dit que tu peux le faire.")],
        [('"Go on.', '"Continue.'), ('You can do it."', 'Tu peux le faire."')],
        [("I saw what you did, Ralph.", "J'ai vu ce que tu as fait, Ralph.")],
        [("Will you come?", "— Tu viens ?")],
    ],
)
def test_speech_within_prose_is_counted_and_not_judged(tmp_path, speech):
    review = reviewed(tmp_path, [*MANUAL, ODD, *speech])
    assert [finding.line for finding in review.findings] == [4]
    assert [one.reason for one in review.unchecked] == ["dialogue"]


def test_a_quoted_name_or_an_apostrophe_hides_nothing(tmp_path):
    before = "The lid 's from the '90s .", "Le couvercle date des années 90 ."
    pair = 'You press "Save all files".', "Tu appuies sur « Tout enregistrer »."
    assert found(reviewed(tmp_path, [*MANUAL, before, pair])) == ["Tu"]


def test_subtitles_and_chats_are_left_alone(tmp_path):
    chat = [("Hello, how are you?", "Bonjour, ça va ?"), ("Yes, I am fine.", "Oui, je vais bien.")]
    for pairs, write in (([*MANUAL, ODD], srt), ([*chat, *MANUAL, ODD], "\n".join)):
        review = reviewed(tmp_path, pairs, write)
        assert review.summary().startswith("0 findings in 0 pronouns; 3 unchecked: in dialogue")


def test_each_document_has_its_own_address(tmp_path):
    (ids := tmp_path / "ids").write_text("a\na\na\nb\n")
    review = reviewed(tmp_path, [*MANUAL, ODD], doc_ids=ids)
    assert (found(review), review.pronouns) == ([], 3)


def test_the_lead_of_the_usual_address_sets_the_confidence(tmp_path):
    informal = [ODD, ("Dry your hands.", "Sèche tes mains.")]
    clear = reviewed(tmp_path, [MANUAL[0], *informal], threshold=0.5).findings
    even = reviewed(tmp_path, [*MANUAL, *informal], threshold=0.5).findings
    assert [f.found for f in (*clear, *even)] == ["Vous", "tu", "tes"]
    assert clear[0].confidence > even[0].confidence


def test_another_language_is_refused(tmp_path):
    paths = save(tmp_path, "Está en la casa.", "It is in the house.")
    with pytest.raises(tfpronoun.InputError, match=r"address cannot run.*not from Spanish into"):
        tfpronoun.check(Sure("it", "es-en"), *paths, address="formal")
