"""`masked-lm`, on a minute model with random weights. Nothing here downloads."""

import dataclasses
import errno
import functools
import json
import shutil
import statistics
import types

import httpx2
import numpy as np
import pytest
import tensorflow as tf
from huggingface_hub import errors

import tfpronoun
from tests import networks, pretrained, runs
from tfpronoun.core.errors import TemporaryError
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.evaluation import decision
from tfpronoun.layers.graph import ids
from tfpronoun.xlmr import windows
from tfpronoun.xlmr.spellings import Spellings
from tfpronoun.xlmr.tokenizer import PretrainedTokenizer

TASK = tfpronoun.load_task("en-fr")


@pytest.fixture(scope="module")
def folder(once, corpus):
    return once("pretrained", lambda folder: pretrained.write(folder, corpus))


@functools.cache
def untuned(folder):
    return tfpronoun.load(f"masked-lm:{folder}", task=TASK)


def test_a_short_line_is_one_row_with_both_contexts_and_no_class():
    word, gap, end = 20, 100 + ids.GAP, ids.END
    line = networks.Line(
        [11, 12, end], [13, end, 14, end, gap, 115, 100 + end], [word, 5, word, 6, end]
    )
    found = windows.lay_out(networks.batch([line, line._replace(target=[word, end])], 2), 3, 100)
    mask, close = windows.MASK, windows.CLOSE
    first, second = [windows.OPEN, 13, 14, 11, 12, close], [mask, 15, word, mask, word, mask, close]
    assert found.tokens.numpy().tolist() == [[*first, close, *second]]
    assert (found.row.numpy().tolist(), found.column.numpy().tolist()) == ([0, 0], [10, 12])


def test_a_long_line_is_cut_around_each_placeholder():
    places, target = [0, 63, 64, 500, 999], np.arange(1000, 2000)
    target[places] = ids.FIRST_CLASS
    long = [*range(3000, 4000), ids.END]
    line = networks.Line(long, long + [9000 + n for n in long], [*target, ids.END])
    found = windows.lay_out(networks.batch([line]), 3, 9000)
    tokens, rows, columns, source_columns = (x.numpy() for x in found)
    assert tokens.shape == (3, 508)
    for place, row, column in zip(places, rows, columns, strict=True):
        near = np.arange(max(0, place - 64), min(1000, place + 64))
        expected = np.where(np.isin(near, places), windows.MASK, near + 1000)
        assert tokens[row, near - place + column].tolist() == expected.tolist()
        assert tokens[row, source_columns[row, place]] == 3000 + place


def test_spellings_are_summed_where_they_can_stand():
    task = tfpronoun.Task("toy", "en", "fr", ("il", "ce", "OTHER"), folds={"c'": "ce"})
    names = {"▁il": 4, "▁Il": 5, "il": 6, "▁ce": 7, "▁c": 8}
    vocabulary = types.SimpleNamespace(id_of=names.get, encode=lambda _: [9, 10])
    spellings = Spellings(task, vocabulary)
    assert list(spellings.ids) == [1] and spellings.ids[1].tolist() == [[4], [6], [5], [7], [8]]
    found = np.array([[0.3, 0.2, 0.1, 0.1, 0.01]] * 3)
    shares = spellings.by_class(found, np.c_[[0, 1, 0]], np.c_[[0, 0, 1]], np.maximum)
    expected = [[0.4, 0.11, 0.49 / 3], [0.6, 0.11, 0.29 / 3], [0.4, 10.1, 0.49 / 3]]
    np.testing.assert_allclose(shares, expected, atol=1e-5)


def test_a_class_of_several_pieces_has_the_geometric_mean_of_as_many_masks(folder):
    task = tfpronoun.Task("toy", "en", "fr", ("il", "esso", "OTHER"))
    model = tfpronoun.load(f"masked-lm:{folder}", task=task)
    (found,) = model.log_probabilities([tfpronoun.Example("It stays.", "Mais REPLACE reste.")])
    vocabulary = model.encoder.vocabulary

    def share(word):
        pieces = [vocabulary.piece(n) for n in vocabulary.encode(word)]
        if "<unk>" in pieces:
            return 0
        masks = pretrained.fill_masks(folder, "It stays.", "Mais", "reste.", len(pieces))
        return statistics.geometric_mean(x[piece] for x, piece in zip(masks, pieces, strict=True))

    assert len(vocabulary.encode("esso")) > 1
    single = sum(share(word) for word in ("il", "Il") if vocabulary.id_of(f"▁{word}"))
    expected = np.array(
        [share("il") + share("Il"), share("esso") + share("Esso"), (1 - single) / 3]
    )
    np.testing.assert_allclose(np.exp(found[0]), expected / expected.sum(), rtol=2e-3)
    with pytest.raises(tfpronoun.InputError, match="cannot spell 它, of the task toy"):
        Spellings(dataclasses.replace(task, classes=("esso", "它")), vocabulary)


@pytest.mark.slow
def test_classes_that_all_have_several_pieces_are_tuned_and_exported(folder, tmp_path):
    task = tfpronoun.Task("toy", "en", "it", ("esso", "essi", "OTHER"))
    lines = [
        "esso\tesso\tBut it is very old .\tMa REPLACE_1 è molto vecchio .\t1-1",
        "essi\tessi\tBut they are very old .\tMa REPLACE_1 sono molto vecchi .\t1-1",
    ]
    (data := tmp_path / "data.tsv").write_text("\n".join(lines * 4) + "\n", encoding="utf-8")
    keys = ["model.tuned_layers=1", "model.rank=2", f"model.pretrained={folder}", "search.aim=none"]
    keys += runs.settings(max_steps=40, learning_rate=0.1, warmup_steps=0, batch_size=8)
    files = {"train": [data], "dev": [data], "export_dir": tmp_path / "out"}
    tfpronoun.train(config="masked-lm", task=task, settings=keys, job_dir=tmp_path / "job", **files)
    examples = [example for _, example in with_context(read_task_file(data, task))]
    tuned, exported = (
        np.concatenate(tfpronoun.load(tmp_path / name).log_probabilities(examples))
        for name in ("job", "out")
    )
    assert tuned.argmax(1).tolist() == [0, 1] * 4
    np.testing.assert_allclose(exported, tuned, atol=1e-3)


@pytest.mark.parametrize(
    ("raw", "tokenised"),
    [
        ("Qu’il est là, c'est vrai !", "Qu' il est là , c' est vrai !"),
        ("It's (not) \"red\", isn't it?", "It 's ( not ) \" red \" , isn 't it ?"),
        ("REPLACE's old. Qu'REPLACE est\ufdd0", "REPLACE_0 's old . Qu' REPLACE_3 est"),
    ],
)
def test_raw_and_tokenised_text_give_the_same_ids(folder, raw, tokenised):
    tokenizer = PretrainedTokenizer((folder / "sentencepiece.bpe.model").read_bytes(), 8)
    first, second, empty = tokenizer.encode(tf.constant([raw, tokenised, ""]), True).to_list()
    assert first == second
    assert (first.count(ids.FIRST_CLASS), first[-1], empty) == (
        raw.count("REPL"),
        ids.END,
        [ids.END],
    )


def test_it_fills_the_mask_as_the_numpy_twin_does_in_any_batch(folder):
    example = tfpronoun.Example("It stays.", "Mais REPLACE reste.", "The spoon.", "La cuillère.")
    others = [
        tfpronoun.Example("It stays. " * 100, "REPLACE reste. " * 20),
        tfpronoun.Example("", "REPLACE"),
    ]
    found, long, _ = untuned(folder).log_probabilities([example, *others])
    (pieces,) = pretrained.fill_masks(folder, "The spoon. It stays.", "La cuillère. Mais", "reste.")
    expected = np.zeros(len(TASK.classes))
    for piece, share in pieces.items():
        name = piece[0] == "▁" and (TASK.class_of(piece[1:]) or TASK.class_of(piece[1:] + "'"))
        expected[TASK.classes.index(name or "OTHER")] += share
    expected[-1] = (1 - expected[:-1].sum()) / 3
    np.testing.assert_allclose(np.exp(found[0]), expected / expected.sum(), rtol=2e-3)
    assert long.shape == (20, 8)
    for rows in ([], ["\udcff REPLACE", ""]):
        outputs = untuned(folder).run(
            "serving_default", untuned(folder).columns([tfpronoun.Example("", t) for t in rows])
        )
        assert outputs["probabilities"].shape == (len(rows), 0, 8)
    alone, beside = (untuned(folder).explain([example, *more])[0][0] for more in ([], others))
    assert "".join(token for token, _ in alone.source) == "▁It▁stays.</s>"
    np.testing.assert_allclose(
        *([share for _, share in e.source] for e in (alone, beside)), atol=1e-4
    )
    with pytest.raises(tfpronoun.InputError, match="cannot translate"):
        untuned(folder).translate([example])


@pytest.mark.slow
def test_the_trainer_tunes_its_top_and_the_export_answers_alike(folder, corpus, tmp_path):
    keys = ["model.tuned_layers=1", f"model.pretrained={folder}", "search.aim=none"]
    keys += ["model.context_sentences=3"]
    keys += runs.settings(
        max_steps=30, learning_rate=0.02, warmup_steps=0, batch_size=5, lanes=2, accumulate=3
    )  # One part has no row.
    files = {"train": [corpus.dev], "dev": [corpus.test], "job_dir": tmp_path / "job"}
    tfpronoun.train(
        config="masked-lm", task=TASK, settings=keys, export_dir=tmp_path / "out", **files
    )
    stored = runs.arrays(tmp_path / "job", "best")
    assert {name.split("/")[1] for name in stored} == {"adjust", "transformer_layer_1"}

    rows = [row for row in with_context(read_task_file(corpus.test, TASK)) if row[0].classes]
    examples, gold = [row[1] for row in rows], [c for row in rows for c in row[0].classes]
    export = tfpronoun.load(tmp_path / "out")
    assert export.more_inputs == (
        "earlier_context",
        "earlier_target_context",
        "target_context",
    )
    (explained,) = export.explain(examples[:1])[0]
    assert sum(share for _, share in explained.source) == pytest.approx(1, abs=1e-4)
    exported, tuned, before = (
        np.concatenate(model.log_probabilities(examples))
        for model in (export, tfpronoun.load(tmp_path / "job"), untuned(folder))
    )
    np.testing.assert_allclose(exported, tuned, atol=1e-4)
    is_gold = decision.one_hot(TASK, gold)
    assert tuned[is_gold].mean() > before[is_gold].mean() + 1
    slots = [x for name, x in runs.arrays(tmp_path / "job").items() if "momentum" in name]
    assert len(slots) == len(stored) and all(x.any() for x in slots)

    other = shutil.copytree(folder, tmp_path / "other") / "model.safetensors"
    other.write_bytes(other.read_bytes()[:-4] + bytes(4))
    manifest = tmp_path / "job" / "job.json"
    manifest.write_text(manifest.read_text().replace(str(folder), str(other.parent)))
    with pytest.raises(tfpronoun.InputError, match="tuned on other weights"):
        tfpronoun.load(tmp_path / "job")


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.safetensors", lambda data: data[:5000], "model.safetensors: cut off"),
        ("sentencepiece.bpe.model", lambda data: data[:500], "vocabulary is cut off or damaged"),
        ("config.json", lambda _: json.dumps({"class_name": "Lambda"}).encode(), "not an XLM"),
    ],
)
def test_a_damaged_folder_is_named(folder, tmp_path, name, damage, message):
    path = shutil.copytree(folder, tmp_path / "copy") / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(tfpronoun.InputError, match=message):
        tfpronoun.load(f"masked-lm:{path.parent}", task=TASK)


def test_a_first_use_says_what_it_downloads_and_a_failure_what_to_do(monkeypatch, caplog):
    def fail(*_, **__):
        raise OSError("no route")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    with pytest.raises(
        tfpronoun.RunError, match=r"\(no route\); try again, or .* TFPRONOUN_XLMR_BASE=FOLDER"
    ):
        tfpronoun.load("masked-lm", task=TASK)
    assert "downloading FacebookAI/xlm-roberta-base (1.1 GB)" in caplog.text


def refusal(status):
    response = httpx2.Response(status, request=httpx2.Request("HEAD", "http://hub.invalid"))
    return errors.HfHubHTTPError("refused", response=response)


@pytest.mark.parametrize("is_wrapped", [False, True])
@pytest.mark.parametrize(
    ("cause", "is_temporary"),
    [
        (httpx2.ConnectError("no route"), True),
        (refusal(429), True),
        (refusal(503), True),
        (refusal(404), False),
        (errors.OfflineModeIsEnabled(), False),
        (OSError(errno.ENOSPC, "the disk is full"), False),
    ],
)
def test_only_a_download_that_may_succeed_later_is_temporary(
    monkeypatch, cause, is_temporary, is_wrapped
):
    def fail(*_, **__):
        if is_wrapped:
            raise errors.LocalEntryNotFoundError("not in the cache") from cause
        raise cause

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    with pytest.raises(tfpronoun.RunError) as failure:
        tfpronoun.load("masked-lm", task=TASK)
    assert isinstance(failure.value, TemporaryError) is is_temporary


def test_it_needs_its_task():
    with pytest.raises(tfpronoun.InputError, match="add --task"):
        tfpronoun.load("masked-lm")
