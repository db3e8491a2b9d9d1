"""`check` says what it left unchecked, and refuses what it cannot check at all."""

import pytest

import tfpronoun
from tests.checking import Sure, check_bitext, save, srt, xliff1
from tests.helpers import ROOT
from tfpronoun.checking import refusal
from tfpronoun.checking.formats import reading
from tfpronoun.checking.formats.bitext import Bitext, Note, Pair, Skip
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.predictors.predictor import Refused

CASES = ROOT / "tests/cases/reading"
BOX = "Open the box.\nIt contains two cables.\n"
BOITE = "Ouvrez la boîte.\nIl contient deux câbles.\n"
GUESSED = (
    "no antecedents can be found with this model for these languages, "
    "so each finding rests on the model's guess alone"
)


def pasted(source, target, model=None):
    texts = Original("source", source), Original("translation", target)
    return check_bitext(model or Sure("elle"), reading.pair(*texts))


def bitext(rows, notes=()):
    """One line for each of `(source, target, skip)`."""
    files = [Original(f"a/{n}", "".join(f"{row[n]}\n" for row in rows)) for n in (0, 1)]
    sides = [[Passage.of(file, *span) for span in file.lines] for file in files]
    pairs = [Pair(*both, row[2]) for *both, row in zip(*sides, rows, strict=True)]
    return Bitext("a/0", files[1], [pairs], notes=notes)


def never(task):
    raise AssertionError("a model was loaded")


def test_each_pronoun_is_checked_or_counted_with_its_reason_and_place(caplog):
    caplog.set_level("WARNING")
    rows = [
        ("It is red.", "Il est rouge.", None),
        ("He sleeps.", "Il dort.", None),
        ("They sing.", "Alors ils chantent.", Skip.DOUBTFUL),
        ("", "Elle tombe.", Skip.NO_SOURCE),
        ("It was blue.", "Il était vert.", Skip.STALE),
        ("Then they left.", "Then they left.", None),
        ("It turns, " * 101, "il tourne, " * 101, None),
    ]
    review = check_bitext(model := Sure("elle"), bitext(rows))
    assert [example.source for example in model.seen] == ["It is red."] * len(model.seen)
    assert [(u.line, u.column, u.found, u.reason) for u in review.unchecked[:6]] == [
        (2, 1, "Il", "unlinked"),
        (3, 7, "ils", "doubtful"),
        (4, 1, "Elle", "unpaired"),
        (5, 1, "Il", "untranslated"),
        (6, 1, "they", "untranslated"),
        (7, 1, "il", "too-long"),
    ]
    assert review.summary().startswith(
        "1 finding in 1 pronoun; 106 unchecked: 101 in a sentence that is too long, "
        "2 in untranslated or outdated text, 1 with no matching source pronoun, "
    )
    assert caplog.messages[2] == (
        "a/1: not checked: 2 pronouns in untranslated or outdated text, at lines 5, 6"
    )
    assert len(caplog.messages) == 4


def test_a_clean_run_is_one_short_line(caplog):
    caplog.set_level("WARNING")
    review = pasted(f"{BOX}He knows.", f"{BOITE}Il le sait.", Sure("il"))
    assert review.summary() == (
        "0 findings in 1 pronoun; 1 unchecked: with no matching source pronoun; "
        "judged without antecedents"
    )
    assert (review.notes, caplog.messages) == ([GUESSED], [])


def test_an_untranslated_unit_is_named(tmp_path):
    pairs = [("Open the box.", "Ouvrez la boîte."), ("It is empty.", ""), ("Go.", "Partez.")]
    (one,) = tfpronoun.check(Sure("il"), *save(tmp_path, xliff1(pairs))).unchecked
    assert (one.found, one.reason, one.unit) == ("It", "untranslated", "u2")


def test_a_sentence_that_the_model_refuses_costs_only_itself(caplog):
    class Choosy(Sure):
        def log_probabilities(self, examples):
            for index, example in enumerate(examples):
                if "long" in example.source:
                    raise Refused("source is over 2048 tokens; split it", index)
            return super().log_probabilities(examples)

    words = [("long", "long"), ("red", "rouge"), ("long", "long"), ("sad", "triste")]
    rows = [(f"It is {one}.", f"Il est {other}.", None) for one, other in words]
    review = check_bitext(Choosy("elle"), bitext(rows))
    assert [finding.line for finding in review.findings] == [2, 4]
    assert [(one.line, one.reason) for one in review.unchecked] == [(1, "refused"), (3, "refused")]
    assert "2 pronouns in a sentence that the model refused, at lines 1, 3" in caplog.text


def test_notes_are_in_the_review_and_the_summary_and_name_no_folder(caplog):
    notes = [Note("offset", "it is 4.5 s late", "a/1"), Note("cue", "no time", "a/0", 3)]
    review = check_bitext(Sure("il"), bitext([("It is red.", "Il est rouge.", None)], notes))
    assert review.notes == ["translation: it is 4.5 s late", "source, line 3: no time", GUESSED]
    assert review.summary() == (
        "0 findings in 1 pronoun; times corrected; judged without antecedents; 1 warning"
    )
    assert "a/0:3: no time" in caplog.messages


def test_a_part_in_another_language_is_noted():
    french, italian = ("Où est la bouilloire ?", "Hai dato da mangiare alle capre?")
    rows = [("Where is the kettle?", text, None) for text in [french] * 200 + [italian] * 20]
    rows[:2] = [(*pair, None) for pair in zip(BOX.splitlines(), BOITE.splitlines(), strict=True)]
    assert check_bitext(Sure("il"), bitext(rows)).notes == [
        "translation, line 201: a part from about here on seems to be Italian",
        GUESSED,
    ]


def test_italian_does_not_pass():
    paths = (CASES / "italian-passes" / name for name in ("en.srt", "it.srt"))
    with pytest.raises(tfpronoun.InputError, match=r"it.srt: .* not in French.* to be Italian"):
        tfpronoun.check(Sure("il"), *paths)


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        (BOX, "Open de doos.\nEr zitten twee kabels in.", "translation is not in French.*'nl'"),
        (BOX, "Abra a caixa.\nContém dois cabos.", "translation is not in French.*'pt'"),
        (BOX, "Откройте коробку.\nВ ней два кабеля.", "translation is not in French"),
        (BOX, "打开盒子。\n里面有两根电缆。", "translation is not in French"),
        (BOX, "Open the case.\nThere are two cables in it.", "not in French.*English"),
        ("It is empty.", "Die Schachtel ist leer.", "not in French.*German"),
        ("Öffnen Sie die Schachtel.\nSie enthält zwei Kabel.", BOITE, "source is not in English"),
        (BOITE, BOX, "source is in French and the translation in English.*swap the two"),
        ("Elle est dans la cave.", "It is there.", "swap the two"),
        (BOX, BOX, "Nothing is translated"),
        ("menu.open\nBOX_CONTENTS", BOITE, "sources are keys, such as 'menu.open'"),
    ],
)
def test_a_refusal_has_a_cause_that_a_page_can_show(source, target, cause):
    with pytest.raises(tfpronoun.InputError) as caught:
        pasted(source, target, model := Sure("il"))
    with pytest.raises(ValueError, match=cause):
        raise ValueError(text := refusal.plain(caught.value))
    assert "--" not in text and not model.seen


def test_advice_that_names_a_flag_is_not_for_a_page():
    error = tfpronoun.InputError("it is damaged; save it again; or give --encoding", "a/b", 3)
    assert refusal.plain(error) == "It is damaged; save it again."


@pytest.mark.parametrize(
    ("name", "cause"), [("keys", "sources are keys"), ("untranslated", "nothing is translated")]
)
def test_xliff_with_nothing_to_check_is_refused_before_a_model_is_loaded(name, cause):
    with pytest.raises(tfpronoun.InputError, match=cause):
        tfpronoun.check(never, CASES / "xliff-nothing-checked" / f"{name}.xlf")


def test_a_translation_alone_is_refused():
    with pytest.raises(tfpronoun.InputError, match=r"fr.srt: .*original"):
        tfpronoun.check(never, CASES / "no-source/fr.srt")


def test_texts_that_do_not_fit_are_refused_before_a_model_is_loaded(monkeypatch):
    rows = [(*pair, None) for pair in zip(BOX.splitlines(), BOITE.splitlines(), strict=True)]
    rows += [("They sing.", f"Elle {verb}.", Skip.DOUBTFUL) for verb in ("tombe", "dort", "part")]
    monkeypatch.setattr(reading, "read", lambda *_: bitext(rows))
    with pytest.raises(tfpronoun.InputError, match=r"do not fit together: .* 3 of .* 5 lines"):
        tfpronoun.check(never, "source", "target")


@pytest.mark.parametrize(
    "pairs",
    [
        [("Yes, thank you.", "Oui, merci.")],
        [("That is late.", "c' est tard .")],
        [("OK", "OK"), ("Paris", "Paris")],
        [("Checkout", "Passer à la caisse"), ("Wi-Fi", "Réseau sans fil")],
        [("With Giovanni Rossi and Francesca Bianchi", "Avec Giovanni Rossi et Francesca Bianchi")],
        [
            (
                "The Lord of the Rings: The Two Towers, new",
                "The Lord of the Rings: The Two Towers, neuf",
            )
        ],
        [("This one is left for later.",) * 2] * 9 + [("Open the box.", "Ouvrez la boîte.")],
    ],
)
def test_a_fine_file_with_no_pronoun_passes(tmp_path, pairs):
    paths = save(tmp_path, *(srt(side) for side in zip(*pairs, strict=True)))
    assert tfpronoun.check(Sure("il"), *paths).summary().startswith("0 findings in 0 pronouns")


def test_a_table_may_have_the_translation_first(tmp_path):
    (path := tmp_path / "a.csv").write_text("French,English\nIl est rouge.,It is red.\n")
    assert [f.mended for f in tfpronoun.check(Sure("elle"), path).findings] == ["Elle est rouge."]


def test_a_page_with_a_slip_names_no_folder(tmp_path):
    sources = "".join(f"It cost {n} dollars.\n" for n in range(101, 113))
    targets = "".join(f"_Il_ coûtait {n} dollars.\n" for n in range(101, 113) if n != 104)
    review = tfpronoun.check(Sure("elle"), *save(tmp_path, sources, targets))
    review.write_page(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "nothing here translates line 4 of the source" in page
    assert tmp_path.name not in page
