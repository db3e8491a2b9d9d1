"""Text kept whole: the tokenizer gives every line back, and a trained model writes it."""

import functools
import logging
import types
import unicodedata

import pytest
import tensorflow as tf
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

import tfpronoun
from tests import runs
from tests.helpers import ROOT
from tests.integration.test_server_ops import assert_the_c_api_agrees, on_linux
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.artifacts.exports import Export
from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import TextConfig
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.data.tasks import load_task
from tfpronoun.layers.graph import ids
from tfpronoun.recurrent.text.tokenizer import Tokenizer
from tfpronoun.web.app import create_app
from tfpronoun.web.model import load_model
from trainer.corpus import Corpus
from trainer.vocabulary import learn_vocabularies, notice_unknown

CASES = ROOT / "tests" / "cases" / "translating"
SCRIPTS = {"german-capitals": "de", "italian-apostrophe": "it", "chinese": "zh", "persian": "fa"}
PAIRS = {
    source: target
    for case, language in SCRIPTS.items()
    for source, target in zip(
        *((CASES / case / f"text.{x}").read_text("utf-8").splitlines() for x in ("en", language)),
        strict=True,
    )
} | {"Press REPLACE.": "Premi  REPLACE\xa0!"}
TEXT = load_config("translate").text
# Python and ICU may know different versions of Unicode, so unassigned characters are left out.
LETTERS = st.characters(exclude_categories=("Cs", "Cn"), exclude_characters="\0\n\r")
AWKWARD = [" ", "  ", "\t", "▁", "▅", "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufffd", "\u0301"]
AWKWARD += ["<unk>", "<0x41>", "</s>", "REPLACE", "REPLACE_1", "a|NOM", "&amp;", "\x01", "Haus"]
LINES = st.lists(LETTERS | st.sampled_from(AWKWARD), max_size=12).map("".join)


def learn(texts, config=TEXT, classes=0):
    lines = [types.SimpleNamespace(source=text, plain_target=text.__str__) for text in texts]
    stored = learn_vocabularies([(None, line, None) for line in lines], len(lines), config)
    return Tokenizer(stored["target"], config, classes)


@functools.cache
def round_trip():
    tokenizer = learn([*PAIRS.values(), *AWKWARD * 3])

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
    def there_and_back(text):
        return tokenizer.decode(tokenizer.encode(text, placeholders=True).to_tensor())

    return lambda lines: [x.decode() for x in there_and_back(lines).numpy()]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(LINES, min_size=1, max_size=6))
@example([*PAIRS.values(), *AWKWARD, "", "  a  ", "▁▁a", "\ufdd0\ufdd2", "caffe\u0300 ﬁ ² 🙂"])
def test_decoding_the_ids_of_a_line_gives_it_back(lines):
    assert round_trip()(tf.constant(lines)) == [unicodedata.normalize("NFC", x) for x in lines]


def test_the_same_text_gives_the_same_vocabulary_in_silence(capfd):
    corpus = [(None, types.SimpleNamespace(source="a b", plain_target="c d".strip), None)]
    first, second = (learn_vocabularies(corpus, 1, TEXT) for _ in range(2))
    Tokenizer(first["source"], TEXT)
    assert first == second
    assert "LOG(" not in capfd.readouterr().err


def test_any_ids_decode_to_one_line_of_text():
    tokenizer = learn(["a b"])
    bytes_ = [tokenizer.names.index(b"<0x%02X>" % code) for code in b"a\n\r\0\xffb"]
    assert tokenizer.decode(tf.constant([bytes_])).numpy()[0].decode() == "a   \ufffdb"


def test_only_whole_text_has_ids_for_bytes():
    tokenizer = learn(["a b"], classes=2)
    assert [tokenizer.names[x] for x in tokenizer.byte_ids] == [b"<0x%02X>" % x for x in range(256)]
    assert not learn(["a b"], TextConfig(units="words", vocabulary_size=16)).byte_ids


def test_a_script_with_more_letters_than_the_vocabulary_has_room_for():
    line = "".join(map(chr, range(0x4E00, 0x5600)))
    tokenizer = learn([line], TextConfig(units="whole-text", vocabulary_size=400))
    assert tokenizer.size <= ids.FIRST_CLASS + 400
    assert tokenizer.decode(tokenizer.encode(tf.constant([line])).to_tensor()) == [line]


def test_a_pronoun_tasks_placeholder_takes_the_place_of_a_word():
    tokenizer = learn(["Essa è qui"], classes=2)
    plain, marked = (
        tokenizer.encode(tf.constant([text]), placeholders=True).to_list()[0]
        for text in ("è qui", "REPLACE_0 è qui REPLACE")
    )
    assert marked == [ids.FIRST_CLASS, *plain[:-1], ids.FIRST_CLASS, ids.END]


@pytest.mark.parametrize("config", ["translate", "tiny", "paper"])
def test_new_letters_are_spelt_or_else_counted(config, caplog):
    case, config = CASES / "new-letters", load_config(config)
    task = load_task(case / "task.yaml")
    base, tune = (Corpus(task, [case / f"{name}.tsv"]) for name in ("base", "tune"))
    vocabularies = learn_vocabularies(base, 40, config.text)
    job = Job("", task, config, vocabularies, {"train": [{"lines": 40}]})
    caplog.clear()
    with caplog.at_level(logging.WARNING):
        notice_unknown(job, base)
        assert not caplog.text
        notice_unknown(job, tune)
    tokenizer, words = Tokenizer(vocabularies["target"], config.text), ["caffè", "città"]
    spelt = tokenizer.decode(tokenizer.encode(tf.constant(words)).to_tensor()).numpy()
    assert ([x.decode() for x in spelt] == words) is job.whole_text
    assert ("'città'" in caplog.text) is not job.whole_text


@pytest.fixture(scope="module")
def job(once):
    """One tiny model learns the lines of every script, in a run that is resumed."""

    def make(folder):
        for name, lines in (("source", PAIRS), ("target", PAIRS.values())):
            (folder / name).write_text("".join(x + "\n" for x in lines), encoding="utf-8")
        task, data = "translate:en-mul", folder / "all.tsv"
        tfpronoun.prepare(
            task=task, source=folder / "source", target=folder / "target", output=data
        )
        widths = [f"model.{key}=32" for key in ("embedding", "encoder", "decoder")]
        keys = {"learning_rate": 0.02, "warmup_steps": 10, "decay_share": 0, "lanes": 1}
        keys["allow_overlap"] = True
        for steps in (5, 120):
            tfpronoun.train(
                config="translate",
                settings=[*widths, *runs.settings(**keys, best_by="bleu", max_steps=steps)],
                task=task,
                train=[data],
                dev=[data],
                job_dir=folder / "job",
            )

    return once("whole-text", make) / "job"


@pytest.fixture(scope="module")
def export(once, job):
    return once("whole-text-export", lambda folder: tfpronoun.export(job, folder))


def test_training_logs_the_dev_scores_and_keeps_the_best(job):
    events = EventAccumulator(str(job / "tensorboard")).Reload()

    def curve(name):
        return {
            e.step: tf.make_ndarray(e.tensor_proto).item() for e in events.Tensors(f"dev/{name}")
        }

    for name in ("bleu", "chrf"):
        assert curve(name)[5] < 50 and curve(name)[120] == pytest.approx(100)
    assert curve("loss")[120] < 0.5 < curve("loss")[5]
    assert b"bleu|nrefs:1|case:mixed|eff:no|tok:13a|" in curve("sacrebleu")[120]
    best = runs.progress(job, "best")
    assert (best["step"], best["best_score"]) == (120, pytest.approx(100))


def test_the_job_writes_each_target_as_it_is_and_chooses_no_pronouns(job):
    model = tfpronoun.load(job)
    assert model.translate([Example(source, "") for source in PAIRS]) == list(PAIRS.values())
    with pytest.raises(InputError, match="has no pronoun classes"):
        model.predict("It works.", "REPLACE funziona.")


@pytest.mark.slow
def test_a_translation_far_longer_than_its_source_is_whole(tmp_path):
    case = ROOT / "tests" / "cases" / "safety" / "translation-cut"
    widths = [f"model.{key}=32" for key in ("embedding", "encoder", "decoder")]
    keys = {"learning_rate": 0.02, "warmup_steps": 10, "decay_share": 0, "lanes": 1}
    tfpronoun.train(
        config="translate",
        settings=[*widths, *runs.settings(**keys, max_steps=120)],
        task="translate:en-fr",
        train=[case / "train.tsv"],
        dev=[case / "dev.tsv"],
        job_dir=tmp_path / "job",
    )
    tfpronoun.translate_file(tfpronoun.load(tmp_path / "job"), case / "in.en", tmp_path / "out")
    assert (tmp_path / "out").read_text("utf-8") == (case / "expected.fr").read_text("utf-8")


@on_linux
@pytest.mark.slow
def test_the_c_api_runs_the_export(export):
    assert_the_c_api_agrees(export / "1", 6, {"serving_default", "explain"})


@pytest.mark.slow
def test_the_export_is_served(export):
    assert Export.find(export).traits.whole_text
    client = create_app(load_model(export), "m").test_client()

    def ask(signature, **inputs):
        body = {"signature_name": signature, "inputs": inputs}
        return client.post("/v1/models/m:predict", json=body).json["outputs"]

    answer = ask("translate", source=list(PAIRS), context=[""] * len(PAIRS))
    assert answer["translation"] == list(PAIRS.values())
    refusal = ask("serving_default", source=["a"], context=[""], target=["REPLACE"])
    assert "has no pronoun classes" in refusal["status"][0]
    assert ask("metadata", request=[""])["classes"] == [[]]
