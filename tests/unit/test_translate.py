"""`translate`: one line for each line, the model's own output as context, and n-best lists."""

import argparse
import itertools
import random

import pytest

import tfpronoun
from tests.checking import Own
from tests.helpers import ROOT
from tfpronoun.artifacts.exports import Traits
from tfpronoun.cli import translate as command
from tfpronoun.core.example import Example
from tfpronoun.core.translation import CUT_OFF, CutOff
from tfpronoun.predictors import documents, loading
from tfpronoun.predictors.signature import SignaturePredictor, require

CASE = ROOT / "tests" / "cases" / "translating" / "last-line-blank"
PREVIOUS = ("target_context",)
ALL = ("earlier_context", "target_context", "earlier_target_context")


class Shouting(SignaturePredictor):
    """Translates into capitals. It refuses any input with ENDLESS, and cuts off the source `on`."""

    def __init__(self, more=(), whole_text=True, task="translate:en-fr"):
        super().__init__(Traits(tfpronoun.load_task(task), more, whole_text=whole_text))
        self.calls, self.offered = [], ("translate", "n_best")

    @property
    def rows(self):
        return {row["source"]: row for call in self.calls for row in call}

    def run(self, signature, inputs):
        require(signature, self.offered)
        rows = [dict(zip(inputs, x, strict=True)) for x in zip(*inputs.values(), strict=True)]
        self.calls.append(rows)
        faults = ([f"{k} is too long" for k in row if "ENDLESS" in row[k]] for row in rows)
        texts = [row["source"].upper() for row in rows]
        answered = [CUT_OFF if text == "ON" else "ok" for text in texts]
        return {
            "status": [[*causes, own][0] for causes, own in zip(faults, answered, strict=True)],
            "translation": texts,
            "translations": [[text, f"{text}?", f"{text}??", ""] for text in texts],
            "scores": [[1, 3, 8, 0]] * len(rows),
            "tokens": [[2, 3, 4, 0] if text else [0] * 4 for text in texts],
        }


@pytest.fixture
def translate(tmp_path):
    def run(model, text, ids=None, **options):
        (tmp_path / "in").write_text(text, encoding="utf-8")
        if ids is not None:
            (tmp_path / "in.doc-ids").write_text(ids)
        tfpronoun.translate_file(model, tmp_path / "in", tmp_path / "out", **options)
        return (tmp_path / "out").read_bytes().decode()

    return run


@pytest.mark.parametrize("ids", [None, CASE / "text.ids"])
def test_a_blank_last_line_has_its_line(tmp_path, ids):
    tfpronoun.translate_file(Shouting(), CASE / "text.en", tmp_path / "out", doc_ids=ids)
    assert (tmp_path / "out").read_text() == "THE BRIDGE IS CLOSED.\n\n"


@pytest.mark.parametrize("more", [(), ALL])
@pytest.mark.parametrize("ids", [None, "1\n1\n1\n1\n", "\n1\n\n2\n\n\n", "1\n1\n1\n1\n2\n2\n"])
def test_blank_lines_stay_wherever_they_are_and_need_no_id(translate, ids, more):
    assert translate(Shouting(more), "\na\n\nb\n \n\n", ids) == "\nA\n\nB\n\n\n"


@pytest.mark.parametrize("tabs", range(1, 8))
def test_a_tab_in_plain_text_is_a_space(translate, tabs):
    assert translate(Shouting(), "a" + "\ta" * tabs + "\nb\n") == "A" + " A" * tabs + "\nB\n"


@pytest.mark.parametrize("row", ["a\tb\tc\td\t\tf", "a\tb\tc\td\t9-17", "REPLACE\tb\tc\td"])
def test_a_row_of_a_table_is_not_taken_for_a_task_file(translate, row):
    assert translate(Shouting(), f"{row}\n") == row.upper().replace("\t", " ") + "\n"


@pytest.mark.parametrize("labels", ["il\til", "\t"])
@pytest.mark.parametrize("mark", ["REPLACE_0", "REPLACE", "replace_0", "replace"])
def test_a_task_file_is_known_however_its_placeholders_are_written(translate, labels, mark):
    assert translate(Shouting(), f"{labels}\tit is\t{mark} est\t0-0\n") == "IT IS\n"


def test_a_damaged_task_file_is_not_taken_for_plain_text(translate):
    with pytest.raises(tfpronoun.InputError, match="in:1: expected 5 or 6"):
        translate(Shouting(), "\t\ta\tb\n\t\tc\td\t0-0\n")


def test_a_models_line_break_starts_no_line(translate):
    model = Shouting()
    model.translate = lambda examples: ["a\r\nb"] * len(examples)
    assert translate(model, "a\n") == "a  b\n"


@pytest.mark.parametrize("form", ["{}\n", "\t\t{}\tanswer\t\tdoc\n"])
def test_whole_text_is_changed_neither_on_the_way_in_nor_out(translate, form):
    text = "l' a  ,\xa0b &amp; REPLACE m² ."
    assert translate(model := Shouting(), form.format(text)) == f"{text.upper()}\n"
    assert list(model.rows) == [text]


@pytest.mark.parametrize("options", [{}, {"beam_width": 2}])
def test_other_output_is_joined(translate, options):
    assert translate(Shouting(whole_text=False), "l' a , b .\n", **options) == "L'A, B.\n"


def test_a_task_files_targets_are_never_the_context(translate):
    text = "".join(f"\t\t{s}\tanswer\t\t{doc}\n" for s, doc in zip("abc", "112", strict=True))
    assert translate(model := Shouting(PREVIOUS), text) == "A\nB\nC\n"
    assert [model.rows[source]["target_context"] for source in "abc"] == ["", "A", ""]


def test_a_pronoun_model_reads_no_placeholder_in_its_own_output(translate):
    translate(model := Shouting(PREVIOUS, task="en-fr"), "replace\nb\n")
    assert model.rows["b"]["target_context"] == "Replace"


@pytest.mark.parametrize("more", [PREVIOUS, ALL])
@pytest.mark.parametrize(("batch", "held"), [(256, 10**6), (3, 10**6), (256, 1500), (1, 1)])
def test_each_sentence_gets_its_documents_output_however_they_are_batched(
    translate, monkeypatch, more, batch, held
):
    monkeypatch.setattr(documents, "BATCH_LINES", batch)
    monkeypatch.setattr(documents, "HELD_CHARACTERS", held)
    draw = random.Random(1)
    text = "".join(f"s{n}\n" if draw.random() < 0.7 else "\n" for n in range(200))
    ids = "".join(f"{n}\n" for n in sorted(draw.choices(range(20), k=200)))
    model = Shouting(more)
    assert translate(model, text, ids) == text.upper()
    assert max(map(len, model.calls)) <= batch
    for row in itertools.chain(*model.calls):
        assert row["target_context"] == row["context"].upper()
        earlier = row.get("earlier_target_context", "")
        assert earlier.split() == row.get("earlier_context", "").upper().split()


def test_documents_are_translated_side_by_side(translate):
    ids = "".join(f"{n}\n" * 4 for n in range(50))
    translate(model := Shouting(PREVIOUS), "a\n" * 200, ids)
    assert list(map(len, model.calls)) == [50] * 4


def test_an_endless_document_is_read_only_so_far_ahead(monkeypatch):
    monkeypatch.setattr(documents, "HELD_CHARACTERS", 2000)
    count = itertools.count()
    examples = (Example("a", "", "a") for _ in count)
    found = documents.translate_documents(Shouting(PREVIOUS), examples)
    assert len(list(itertools.islice(found, 100))) == 100 and next(count) <= 110


def test_a_refused_line_is_named_and_nothing_is_written(translate, tmp_path):
    with pytest.raises(tfpronoun.InputError, match="in:4: source is too long"):
        translate(Shouting(PREVIOUS), "a\nb\nc\nENDLESS\n", "1\n1\n2\n2\n")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("more", [(), PREVIOUS])
@pytest.mark.parametrize("options", [{}, {"beam_width": 2}])
def test_cut_lines_are_named_and_every_line_is_written(translate, tmp_path, more, options):
    with pytest.raises(tfpronoun.RunError, match=r"in:2: .* cut off, and likewise in lines 4, 6;"):
        translate(Shouting(more), "a\non\n\non\nb\non\n", "1\n1\n1\n2\n2\n3\n", **options)
    assert (tmp_path / "out").read_text() == "A\nON\n\nON\nB\nON\n"


def test_a_program_is_told_of_a_cut_and_keeps_all_translations():
    with pytest.raises(CutOff) as caught:
        Shouting().translate([Example("a", ""), Example("on", "")])
    assert (caught.value.translations, caught.value.indices) == (["A", "ON"], [1])


def test_output_too_long_to_be_context_fails_no_line(translate, caplog):
    assert translate(model := Shouting(PREVIOUS), "endless\nb\nc\n") == "ENDLESS\nB\nC\n"
    assert [model.rows[source]["target_context"] for source in "bc"] == ["", "B"]
    assert "sentence 2: the output before it is too long" in caplog.text


def test_an_n_best_list_and_its_best_as_context(translate):
    assert translate(model := Shouting(PREVIOUS), "a\nb\n\n", n_best=2).splitlines() == [
        "0 ||| A ||| log_p= -1.0000 tokens= 2 ||| -0.5000",
        "0 ||| A? ||| log_p= -3.0000 tokens= 3 ||| -1.0000",
        "1 ||| B ||| log_p= -1.0000 tokens= 2 ||| -0.5000",
        "1 ||| B? ||| log_p= -3.0000 tokens= 3 ||| -1.0000",
        "2 |||  ||| log_p= 0.0000 tokens= 0 ||| 0.0000",
    ]
    assert model.rows["b"]["target_context"] == "A"


@pytest.mark.parametrize(
    ("flags", "width", "lines"),
    [("", None, 1), ("--beam-width 1", "1", 1), ("--n-best 2", "5", 2), ("--n-best 9", "9", 3)],
)
def test_the_flags_reach_the_free_search_and_not_the_loader(
    monkeypatch, tmp_path, flags, width, lines
):
    model, options = Shouting(), {}
    monkeypatch.setattr(loading, "load", lambda _, **given: options.update(given) or model)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").write_text("a\n")
    command.add_flags(parser := argparse.ArgumentParser())
    command.run(parser.parse_args(f"--model m --input in --output out {flags}".split()))
    assert (options["beam_width"], model.rows["a"].get("beam_width")) == (None, width)
    assert len((tmp_path / "out").read_text().splitlines()) == lines


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"beam_width": 0}, "width must be from 1 to 100, not 0"),
        ({"n_best": 101}, "n-best must be from 1 to 100"),
        ({"beam_width": 2, "n_best": 3}, "a beam of 2 cannot give the 3 best"),
    ],
)
def test_a_bad_beam_is_refused_before_the_model_loads(translate, options, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        translate(pytest.fail, "a\n", **options)


def test_a_model_without_the_signature_keeps_the_default_and_refuses_the_rest(translate):
    model = Shouting()
    model.offered = ("translate",)
    assert translate(model, "a\n", beam_width=5) == "A\n"
    with pytest.raises(tfpronoun.InputError, match="cannot translate with another beam"):
        translate(model, "a\n", beam_width=4)
    with pytest.raises(tfpronoun.InputError, match="no beam to widen or list"):
        translate(Own("il"), "a\n", n_best=2)


def test_a_translation_model_chooses_no_pronouns():
    for method in (Shouting().predict_batch, Shouting().explain):
        with pytest.raises(tfpronoun.InputError, match="has no pronoun classes"):
            method([Example("a", "b")])
