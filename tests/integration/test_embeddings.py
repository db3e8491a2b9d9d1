"""What lets a small model learn in few steps: counted embeddings, and the sampled softmax."""

import itertools

import numpy as np
import pytest
import tensorflow as tf

from tests import runs
from tfpronoun.core.config import TextConfig
from tfpronoun.data.taskfile import Line
from tfpronoun.layers.graph import softmax
from tfpronoun.recurrent.text.reader import Reader
from tfpronoun.recurrent.text.tokenizer import Tokenizer
from trainer import embeddings

NOUNS = {
    "cow": "vache",
    "lamp": "lampe",
    "box": "boîte",
    "dog": "chien",
    "bed": "lit",
    "wall": "mur",
}


def test_nouns_of_one_gender_start_alike_in_both_languages():
    lines = [
        Line(
            (), (), f"the {noun} falls", f"{'la' if n < 3 else 'le'} {nom} tombe", "0-0 1-1 2-2 9-9"
        )
        for n, (noun, nom) in enumerate(NOUNS.items())
    ]
    config = TextConfig(units="words", vocabulary_size=16)
    sides = [["<unk>", *words, "unseen"] for words in (NOUNS, NOUNS.values())]
    reader = Reader(*(Tokenizer("\n".join(words).encode(), config) for words in sides))
    for table in embeddings.count_embeddings(lines, reader, 16):
        nouns, unseen = table[-7:-1], table[-1]
        likeness = [
            (a // 3 == b // 3, nouns[a] @ nouns[b]) for a, b in itertools.combinations(range(6), 2)
        ]
        assert min(x for same, x in likeness if same) > max(x for same, x in likeness if not same)
        assert not unseen.any()


def test_the_sampled_softmax_keeps_the_labels_and_on_average_the_denominator():
    random = np.random.default_rng(0)
    table, bias = (tf.constant(random.normal(size=s), tf.float32) for s in ((2000, 1), 2000))
    labels, sums = tf.constant([7, 1999, 7, 300]), []
    for seed in range(100):
        rows, shifted, places = softmax.sample(table, bias, labels, 256, 5, [seed, 0])
        assert len(rows) == 256 and {*table.numpy()[:5, 0]} <= {*rows.numpy()[:, 0]}
        np.testing.assert_array_equal(tf.gather(rows, places), tf.gather(table, labels))
        np.testing.assert_array_equal(tf.gather(shifted, places), tf.gather(bias, labels))
        sums.append(np.exp(shifted).sum())
    assert np.mean(sums) == pytest.approx(np.exp(bias).sum(), rel=0.03)


@pytest.mark.slow
def test_a_run_starts_from_the_counts(corpus, tmp_path):
    keys = {"embeddings": "counts", "sampled_softmax": 64, "max_steps": 1}
    runs.train(corpus, tmp_path, variant="baseline", **keys)
    table = runs.arrays(tmp_path)["model/target_embedding/table"]
    (stored,) = (tmp_path / "shards").glob("embeddings-*")
    counted = np.fromfile(stored, "<f4").reshape(-1, table.shape[1])[-len(table) :]
    seen = counted.any(axis=1)
    assert np.mean((table * counted).sum(1)[seen] / np.linalg.norm(table[seen], axis=1)) > 0.9
