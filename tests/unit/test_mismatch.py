"""Text that is wrong for its task, its model or its gold file is noticed and named."""

import pytest

import tfpronoun
from tests.checking import Sure
from tests.helpers import ROOT
from tfpronoun.core.errors import InputError
from tfpronoun.data.mismatch import Sample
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


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (ENGLISH, "être|VER dans|PRP notre|DET petit|ADJ cuisine|NOM"),
        (ENGLISH, "être dans le cour , et il être tard . le lampe avoir être utile ."),
        ("But it hadn 't .", "C' est super important ."),
        ("It is no good .", "Ce n' est pas bon ."),
        ("It is in the cellar .", "est dans la cave ."),
        ("It must be . It cannot be empty .", "doit être . Il y peut avoir un nom ."),
        ("It is Die Zauberflöte .", "est Die Zauberflöte ."),
        ("a c f b", "f c b b c d"),
        ("It is .", ""),
    ],
)
def test_lemmas_and_short_lines_are_not_another_language(tmp_path, source, target):
    path = write(tmp_path / "f", f"\t\t{source}\tREPLACE {target}\t\td")
    tfpronoun.predict_file(Sure("il"), path, tmp_path / "out")
    assert (tmp_path / "out").read_text(encoding="utf-8").startswith("il\t")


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
def test_instructions_are_not_lemmas(language, text):
    assert not identify.are_lemmas([text] * 5, language)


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
        with pytest.raises(
            InputError, match=r"(?i)swapped.*: the source is in French.* in English"
        ):
            run()
    assert not model.seen and not out.exists()


def test_the_case_of_a_german_target(tmp_path):
    path, out = ROOT / "tests/cases/safety/other-language/de.tsv", tmp_path / "out"
    with pytest.raises(InputError, match=r"de.tsv: the translation is not in French.* German"):
        tfpronoun.predict_file(Sure("il"), path, out)
    assert not out.exists()


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (ENGLISH, TEXTS["es"], "translation is not in French.* Spanish"),
        (ENGLISH, ENGLISH, "translation is not in French.* English"),
        (ENGLISH, "staan buiten , want het wordt al vroeg donker .", "translation .* 'nl'"),
        (ENGLISH, "brauchen|VERB mehr|ADV Platz|NOUN auf|ADP die|DET Weide|NOUN", "German"),
        (ENGLISH, "需要更多的空间。", "translation .* 'zh'"),
        (TEXTS["de"], FRENCH, "source is not in English.* German"),
    ],
)
def test_another_language_stops_every_command(tmp_path, source, target, message):
    model, path, out = Sure("il"), task_file(tmp_path / "f", source, target), tmp_path / "out"
    sides = write(tmp_path / "source", source), write(tmp_path / "target", target)
    for run in (
        lambda: tfpronoun.predict_file(model, path, out),
        lambda: tfpronoun.probe(model, path),
        lambda: tfpronoun.teach(model, model, path, out, lines=1),
        lambda: tfpronoun.score_file(model, *sides, out),
    ):
        with pytest.raises(InputError, match=message):
            run()
    assert not model.seen and not out.exists()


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


@pytest.mark.parametrize("document", ["a", "b"])
def test_predict_refuses_another_language_late_in_a_file(tmp_path, document):
    lines = [f"\t\t{ENGLISH}\tREPLACE {FRENCH}\t\ta"] * 330
    lines += [f"\t\t{ENGLISH}\tREPLACE {TEXTS['de']}\t\t{document}"] * 6
    model = Sure("il")
    with pytest.raises(InputError, match=r"f:331: the translation from here to line 336 .* German"):
        tfpronoun.predict_file(model, write(tmp_path / "f", *lines), tmp_path / "out")
    assert not model.seen


def test_a_translation_task_may_be_in_a_script_that_the_identifier_does_not_know():
    hindi = "mujhe nahin pata ki vah kahaan hai, lekin ham kal subah usase milenge"
    task = tfpronoun.load_task("translate:en-hi_Latn")
    Sample("source", "target", [ENGLISH], [hindi]).confirm(task)
    with pytest.raises(InputError, match="it seems to be French"):
        Sample("source", "target", [ENGLISH], [FRENCH]).confirm(task)


def test_predictions_for_another_gold_file(corpus):
    with pytest.raises(InputError, match=r"test.tsv:1: .* another line than line 1 of .*dev.tsv"):
        tfpronoun.evaluate("en-fr", corpus.dev, corpus.test)
