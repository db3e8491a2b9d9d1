"""Learns the vocabularies from the training text, as the graph normalises it."""

import collections
import io
import itertools

import sentencepiece
import tensorflow as tf
from absl import logging

from tfpronoun.artifacts.job import SIDES
from tfpronoun.core.config import TextConfig
from tfpronoun.core.errors import InputError
from tfpronoun.io import files
from tfpronoun.models.tokenizer import normalize
from trainer.corpus import Corpus

# Counts of words are all that is kept of the text, and only the commonest: memory is bounded.
_MOST_WORDS = 50_000
_MOST_LINES = 300_000
"""A larger corpus is sampled evenly."""


def learn_vocabularies(corpus: Corpus, lines: int, config: TextConfig) -> dict[str, bytes]:
    """Each side's vocabulary as it is stored. The corpus has so many `lines`."""
    logging.info("learning the vocabularies")
    most = max(_MOST_WORDS, 2 * config.vocabulary_size)
    counts: dict[str, collections.Counter[str]] = {side: collections.Counter() for side in SIDES}
    sample = itertools.islice(corpus, 0, None, lines // _MOST_LINES + 1)
    for batch in files.batched(sample, 1024):
        for side, counter in counts.items():
            texts = [
                line.source if side == "source" else line.plain_target() for _, line, _ in batch
            ]
            normalized = normalize(tf.constant(texts), config.fold_case).numpy()
            counter.update(b" ".join(normalized).decode().split())
            if len(counter) > 4 * most:
                counts[side] = collections.Counter(dict(counter.most_common(2 * most)))
    learn = _learn_subwords if config.units == "subwords" else _list_words
    return {side: learn(counter.most_common(most), config) for side, counter in counts.items()}


def _list_words(counts: list[tuple[str, int]], config: TextConfig) -> bytes:
    words = ["<unk>", *(word for word, _ in counts[: config.vocabulary_size - 1])]
    return "".join(word + "\n" for word in words).encode()


def _learn_subwords(counts: list[tuple[str, int]], config: TextConfig) -> bytes:
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(f"{word}\t{count}" for word, count in counts),
            input_format="tsv",
            model_writer=model,
            model_type="bpe",
            vocab_size=config.vocabulary_size,
            hard_vocab_limit=False,
            character_coverage=0.9999,
            normalization_rule_name="nfkc",  # Done already, but without a rule the op logs a line.
            split_by_unicode_script=False,  # `c'` may be one piece.
            unk_surface=" <unk> ",
            bos_id=-1,
            eos_id=-1,
            num_threads=1,
            minloglevel=2,
        )
    except RuntimeError as error:
        cause = f"no subwords could be learnt ({error}); raise text.vocabulary_size, or add text"
        raise InputError(cause) from None
    return model.getvalue()
