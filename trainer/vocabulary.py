"""Learns the vocabularies from the training text, as the graph normalises it."""

import collections
import io
import itertools
import re
import tempfile
from typing import Any

import sentencepiece
import tensorflow as tf
from absl import logging
from sentencepiece import sentencepiece_model_pb2

from tfpronoun.artifacts.job import SIDES, Job
from tfpronoun.core.config import Config, TextConfig
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files
from tfpronoun.recurrent.text.tokenizer import Tokenizer, as_read
from trainer.corpus import Corpus

# Counts of words are all that is kept of the text, and only the commonest: memory is bounded.
_MOST_WORDS = 50_000
_MOST_LINES = 300_000
"""A larger corpus is sampled evenly."""
_WHOLE_WORD = re.compile(r" ?[^ \t]{1,64}")
"""With the space before it. A script without spaces is cut into stretches."""
_BYTES = 256
_SUBWORDS = {
    "character_coverage": 0.9999,
    "normalization_rule_name": "nfkc",  # Done already, but without a rule the op logs a line.
    "split_by_unicode_script": False,  # `c'` may be one piece.
    "unk_surface": " <unk> ",
}
_WHOLE_TEXT = {
    "character_coverage": 1.0,
    "byte_fallback": True,
    "add_dummy_prefix": False,
    "remove_extra_whitespaces": False,
    "unk_surface": "\ufffd",
}

Counts = list[tuple[str, int]]


def learn_vocabularies(corpus: Corpus, lines: int, config: TextConfig) -> dict[str, bytes]:
    """Each side's vocabulary as it is stored. The corpus has so many `lines`."""
    logging.info("learning the vocabularies")
    learn = {"subwords": _learn_subwords, "words": _list_words, "whole-text": _learn_whole_text}
    counts = _count_words(corpus, lines, config)
    return {side: learn[config.units](counts[side], config) for side in SIDES}


def notice_unknown(job: Job, corpus: Corpus) -> None:
    """Counts the words that a vocabulary, taken from another job, cannot spell."""
    if not isinstance(job.config, Config) or job.whole_text:
        return
    config, lines = job.config.text, sum(entry["lines"] for entry in job.data["train"])
    for side, counts in _count_words(corpus, lines, config).items():
        tokenizer = Tokenizer(job.vocabularies[side], config)
        encoded = tokenizer.encode(tf.constant([word for word, _ in counts], tf.string)).to_list()
        pairs = zip(counts, encoded, strict=True)
        if unknown := [entry for entry, tokens in pairs if tokenizer.first_piece in tokens]:
            logging.warning(
                "%s of %s %s words that were counted, such as %s, cannot be spelt with the "
                "vocabulary of --init-from, and cannot be learnt; train afresh, or start from a "
                "model of the config translate, which spells anything",
                *(f"{sum(n for _, n in part):,}" for part in (unknown, counts)),
                *(side, ", ".join(repr(word) for word, _ in unknown[:5])),
            )


def _count_words(corpus: Corpus, lines: int, config: TextConfig) -> dict[str, Counts]:
    split = _WHOLE_WORD.findall if config.units == "whole-text" else str.split
    most = max(_MOST_WORDS, 2 * config.vocabulary_size)
    counts: dict[str, collections.Counter[str]] = {side: collections.Counter() for side in SIDES}
    sample = itertools.islice(corpus, 0, None, lines // _MOST_LINES + 1)
    for batch in files.batched(sample, 1024):
        for side, counter in counts.items():
            texts = [
                line.source if side == "source" else line.plain_target() for _, line, _ in batch
            ]
            counter.update(split(b"\t".join(as_read(tf.constant(texts), config).numpy()).decode()))
            if len(counter) > 4 * most:
                counts[side] = collections.Counter(dict(counter.most_common(2 * most)))
    return {side: counter.most_common(most) for side, counter in counts.items()}


def _list_words(counts: Counts, config: TextConfig) -> bytes:
    words = ["<unk>", *(word for word, _ in counts[: config.vocabulary_size - 1])]
    return "".join(word + "\n" for word in words).encode()


def _learn_whole_text(counts: Counts, config: TextConfig) -> bytes:
    """Letters take at most three quarters of the room that the bytes leave. The rest are bytes."""
    if config.vocabulary_size < _BYTES + 16:
        cause = f"whole text needs a piece for each of {_BYTES} bytes, and more for its letters"
        raise InputError(f"{cause}; raise text.vocabulary_size to at least {_BYTES + 16}")
    letters: collections.Counter[str] = collections.Counter()
    for word, count in counts:
        for letter in word:
            letters[letter] += count
    kept = dict(letters.most_common((config.vocabulary_size - _BYTES) * 3 // 4))
    cuts = dict.fromkeys(map(ord, letters.keys() - kept), "\t")
    parts: collections.Counter[str] = collections.Counter()
    for word, count in counts:
        for part in filter(None, word.translate(cuts).split("\t")):
            parts[part] += count
    # Without a rule the op logs a line. This one is for a carriage return, which no line has.
    with tempfile.NamedTemporaryFile("w") as rule:
        print("D\t20", file=rule, flush=True)
        options = _WHOLE_TEXT | {"normalization_rule_tsv": rule.name}
        stored = _learn_subwords(parts.most_common(), config, options)
    model = sentencepiece_model_pb2.ModelProto.FromString(stored)
    model.normalizer_spec.ClearField("normalization_rule_tsv")  # The file's chance name.
    return model.SerializeToString()


def _learn_subwords(
    counts: Counts, config: TextConfig, options: dict[str, Any] = _SUBWORDS
) -> bytes:
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(f"{word}\t{count}" for word, count in counts),
            input_format="tsv",
            model_writer=model,
            model_type="bpe",
            vocab_size=config.vocabulary_size,
            hard_vocab_limit=False,
            bos_id=-1,
            eos_id=-1,
            num_threads=1,
            minloglevel=2,
            **options,
        )
    except RuntimeError as error:
        cause = f"no subwords could be learnt ({error}); raise text.vocabulary_size, or add text"
        raise InputError(cause) from None
    return model.getvalue()
