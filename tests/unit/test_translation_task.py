"""A task with no classes: its name, its files, and what refuses it."""

import dataclasses

import pytest

import tfpronoun
from tests.helpers import ROOT
from tfpronoun.artifacts.config_file import built_in_configs, load_config
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import schema
from tfpronoun.data.tasks import build_task, load_task
from trainer import jobdir
from trainer.bleu import metrics
from trainer.corpus import Corpus

CASES = ROOT / "tests" / "cases" / "translating"
TASK = load_task("translate:en-it")
AWKWARD = [
    '"All of it is a quotation."',
    "two  spaces, a\xa0fixed one\u202f! and\u3000a wide one",
    "REPLACE the fuse; replace_1 or REPLACE_2",
    "a|NOM &amp; l’amica &apos; m² ﬁn",
    "",
    "می\u200cکند",
]


def write(path, lines):
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def prepared(folder, lines, **options):
    text, task = write(folder / "text", lines), "translate:mul-mul"
    tfpronoun.prepare(task=task, source=text, target=text, output=folder / "all.tsv", **options)
    return folder / "all.tsv"


def sides(*paths):
    return [(line.source, line.target) for _, line, _ in Corpus(TASK, paths)]


def test_the_name_gives_the_languages_and_the_task_can_be_stored():
    task = load_task("translate:pt_BR-zh_Hant")
    assert (task.source_language, task.target_language, task.classes) == ("pt_BR", "zh_Hant", ())
    assert build_task(schema.Document(dataclasses.asdict(task) | {"classes": []})) == task


@pytest.mark.parametrize("name", ["translate", "translate:en", "translate:EN-IT", "translate:en-"])
def test_a_wrong_name_is_shown_the_form(name):
    with pytest.raises(InputError, match="as in translate:en-it"):
        load_task(name)


def test_prepare_and_split_keep_the_text(tmp_path):
    ids = write(tmp_path / "ids", "aabbcc")
    path = prepared(tmp_path, AWKWARD, doc_ids=ids)
    parts = tfpronoun.split(input=path, output_dir=tmp_path / "parts", dev="b", test="c")
    expected = [(line, line) for line in AWKWARD]
    assert sides(path) == sides(*(part.path for part in parts.values())) == expected


def test_a_tab_becomes_a_space(tmp_path):
    assert sides(prepared(tmp_path, ["a\tb"])) == [("a b", "a b")]


def test_another_apostrophe_is_other_data(tmp_path):
    first, second = (
        Corpus(TASK, [prepared(tmp_path, [text])]).survey()[0]["content"] for text in ("l'a", "l’a")
    )
    assert first != second


@pytest.mark.parametrize("option", [{"lemmatize": True}, {"parser": "rule"}, {"alignments": "x"}])
def test_prepare_refuses_what_would_change_the_text(tmp_path, option):
    with pytest.raises(InputError, match=f"leave out --{next(iter(option))}"):
        prepared(tmp_path, ["a"], **option)


def test_each_kind_of_task_refuses_the_other_kind_of_file(tmp_path):
    with pytest.raises(InputError, match=r"base.tsv:1: .*a pronoun task's labels"):
        Corpus(TASK, [CASES / "new-letters" / "base.tsv"]).survey()
    with pytest.raises(InputError, match="--task translate:"):
        Corpus(load_task("en-fr"), [prepared(tmp_path, ["a"])]).survey()


def test_work_that_needs_classes_refuses_the_task(tmp_path):
    path = prepared(tmp_path, ["a"])
    with pytest.raises(InputError, match="translate:en-it has no pronoun classes"):
        tfpronoun.evaluate(task=TASK, gold=path, predictions=path)
    run = {"task": TASK, "train": [path], "dev": [path], "job_dir": tmp_path / "job"}
    with pytest.raises(InputError, match="has no pronoun classes"):
        tfpronoun.train(config="translate", teacher=path, **run)
    with pytest.raises(InputError, match="masked-lm cannot learn to translate"):
        tfpronoun.train(config="masked-lm", **run)


@pytest.mark.parametrize(
    ("language", "joined", "segmented"),
    [
        ("zh", "我想，它坏了。", "我 想 ， 它 坏 了 。"),
        ("ja", "それは壊れている。", "それ は 壊れ て いる 。"),
        ("th", "มันเสียแล้วฉันคิดว่าอย่างนั้น นะครับ", "มัน เสีย แล้ว ฉัน คิด ว่า อย่างนั้น นะ ครับ"),
    ],
)
def test_a_pronoun_task_wants_spaces_between_words(tmp_path, language, joined, segmented):
    task = dataclasses.replace(load_task(CASES / "chinese" / "task.yaml"), target_language=language)

    def prepare(target):
        return tfpronoun.prepare(
            task=task,
            source=write(tmp_path / "source", ["It is broken ."]),
            target=write(tmp_path / "target", [target]),
            alignments=write(tmp_path / "links", ["0-0"]),
            output=tmp_path / "all.tsv",
        )

    with pytest.raises(InputError, match=r"target: .*segment it"):
        prepare(joined)
    assert prepare(segmented).lines == 1


@pytest.mark.parametrize(
    ("config", "optimizer", "notice"),
    [
        ("cpu", "adadelta", "for Adam"),
        ("tiny", "adadelta", "for Adam"),
        ("paper", "adam", "for Adadelta"),
    ],
)
def test_another_optimisers_rate_is_noticed(tmp_path, caplog, config, optimizer, notice):
    run = {"task": TASK, "train": [tmp_path / "none"], "dev": [], "job_dir": tmp_path / "job"}
    with pytest.raises(InputError, match="none"):
        tfpronoun.train(config=config, settings=[f"train.optimizer={optimizer}"], **run)
    assert f"a rate {notice}" in caplog.text


def test_no_built_in_config_is_doubted():
    assert [x for name in built_in_configs() for x in load_config(name).train.doubts()] == []


@pytest.mark.parametrize(
    ("language", "tokenizer"), [("it", "13a"), ("zh_Hant", "zh"), ("ja", "char")]
)
def test_bleu_cuts_words_as_the_language_needs(language, tokenizer):
    assert f"tok:{tokenizer}|" in str(metrics(language, ["a"])["bleu"].get_signature())


def test_a_configs_class_rates_are_checked_only_if_the_task_has_classes(tmp_path):
    config, corpus = load_config("pronouns"), Corpus(TASK, [prepared(tmp_path, ["a"])])
    job = jobdir.plan(str(tmp_path / "job"), TASK, config, {"train": corpus, "dev": corpus}, None)
    assert job.config.train.class_rates == {"OTHER": 0.25}
    config = load_config("pronouns", ["train.class_rates={elless: 2}"])
    with pytest.raises(InputError, match="did you mean 'elles'"):
        jobdir.plan(str(tmp_path / "job"), load_task("en-fr"), config, {}, None)
