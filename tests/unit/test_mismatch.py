"""Text that is wrong for its task, its model or its gold file is noticed and named."""

import pytest

import tfpronoun
from tests.checking import Sure
from tfpronoun.core.errors import InputError
from tfpronoun.data.preparation.prepare import lemmatiser
from tfpronoun.languages import identify

TEXTS = {
    "en": "They are in the yard , and it is late . The lamps were there , and have been on .",
    "fr": "Elles sont dans la cour , et il est tard . Les lampes étaient là , qui ont été utiles .",
    "de": "Sie sind mit dem Hund , und es ist spät . Der Tisch war nicht da , und ist alt .",
    "es": "Ellos están en el patio , y es muy tarde . Los niños son altos , y el sol está bajo .",
}
ENGLISH, FRENCH = TEXTS["en"], TEXTS["fr"]
TAGGED = "être|VER dans|PRP le|DET cour|NOM .|."


def write(path, *lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def task_file(path, source=ENGLISH, target=FRENCH):
    return write(path, *[f"il\til\t{source}\tREPLACE_0 {target}\t\t{n % 2}" for n in range(6)])


@pytest.mark.parametrize("expected", [None, "en", "xx"])
@pytest.mark.parametrize(
    ("text", "language"),
    [
        *((text, language) for language, text in TEXTS.items()),
        ("REPLACE_0 être|VER dans|PRP notre|DET petit|ADJ cuisine|NOM", "fr"),
        ("De lampen staan buiten , want het wordt al vroeg donker .", None),
        ("Oui , merci .", None),
        ("", None),
    ],
)
def test_a_language_is_named_only_when_it_is_clear(text, language, expected):
    assert identify.guess([text], expected) == language


@pytest.mark.parametrize("language", TEXTS)
def test_lemmas_are_told_from_inflected_words(language):
    lemmas = " ".join(lemmatiser(language)(TEXTS[language].split()))
    assert identify.are_lemmas([TEXTS[language]] * 3, language) is False
    assert identify.are_lemmas([lemmas] * 3, language) is True
    assert identify.are_lemmas([TAGGED], language) is True
    assert identify.are_lemmas(["Oui ."], language) is None


@pytest.mark.parametrize(
    ("language", "text"),
    [("fr", "Il y doit être. Il y peut avoir un nom."), ("en", "It must be. It cannot be empty.")],
)
def test_instructions_are_not_lemmas_nor_another_language(language, text):
    assert not identify.are_lemmas([text] * 5, language)
    assert identify.guess([text] * 5) in (None, language)


def test_swapped_columns_are_named_by_their_line(tmp_path):
    path = write(tmp_path / "f", "\t\tNo .\tNon .\t", "il\til\tREPLACE_0 dort .\tIt sleeps .\t")
    for run in (
        lambda: tfpronoun.predict_file(Sure("il"), path, "-"),
        lambda: tfpronoun.evaluate("en-fr", path, path),
    ):
        with pytest.raises(InputError, match=r"f:2: .* source and target are swapped"):
            run()


def test_a_swap_stops_every_command_before_its_work(tmp_path):
    model, out = Sure("il"), tmp_path / "out"
    swapped = task_file(tmp_path / "swapped", FRENCH, ENGLISH)
    source, target = write(tmp_path / "swapped.fr", FRENCH), write(tmp_path / "en", ENGLISH)
    links = write(tmp_path / "links", "0-0")
    sides = {"source": source, "target": target, "alignments": links}
    for run in (
        lambda: tfpronoun.predict_file(model, swapped, out),
        lambda: tfpronoun.probe(model, swapped),
        lambda: tfpronoun.teach(model, model, swapped, out, lines=1),
        lambda: tfpronoun.score_file(model, source, target, out),
        lambda: tfpronoun.check(model, source, target),
        lambda: tfpronoun.prepare(task="en-fr-2015", output=out, **sides),
    ):
        with pytest.raises(InputError, match=r"(?i)swapped.*: the source is in fr.* in en"):
            run()
    assert not model.seen and not out.exists()


def test_another_language_is_a_warning(tmp_path, caplog):
    tfpronoun.predict_file(Sure("il"), task_file(tmp_path / "f", target=TEXTS["de"]), "-")
    assert caplog.messages == [
        f"{tmp_path}/f: the translation seems to be in de, but the task en-fr wants fr"
    ]


@pytest.mark.parametrize(
    ("lemmatized", "target", "notice"),
    [
        (False, TAGGED, "is lemmatised, but the model was trained on inflected"),
        (True, FRENCH, "is inflected, but the model was trained on lemmatised"),
        (True, TAGGED, None),
        (None, TAGGED, None),
    ],
)
def test_the_other_form_is_a_warning_in_an_ensemble_too(
    tmp_path, caplog, lemmatized, target, notice
):
    model = Sure("il")
    model.lemmatized = lemmatized
    both = tfpronoun.Ensemble([Sure("il"), model])
    tfpronoun.predict_file(both, task_file(tmp_path / "f", target=target), "-")
    assert [notice in message for message in caplog.messages] == ([True] if notice else [])


def test_predictions_for_another_gold_file(corpus):
    with pytest.raises(
        InputError, match=r"test.tsv:.* predictions for another file than .*dev.tsv"
    ):
        tfpronoun.evaluate("en-fr", corpus.dev, corpus.test)
