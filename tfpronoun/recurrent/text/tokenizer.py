"""Text to ids inside the graph: the one path for training, `predict` and the SavedModel."""

import hashlib

import tensorflow as tf
import tensorflow_text

from tfpronoun.core.config import TextConfig
from tfpronoun.core.markup import PLACEHOLDER_PATTERN
from tfpronoun.layers.graph import ids
from tfpronoun.recurrent.text import whole_text
from tfpronoun.recurrent.text.cleaning import CLEAN, CONTROLS, Rules
from tfpronoun.recurrent.text.normal_form import nfkc

_MARK = "\x01"  # Stands for a placeholder once the text's own control characters are gone.
# Every mark becomes a token, which leaves nothing for tokenisers to disagree on; an apostrophe then
# joins the word on its left. So `don't` and `don 't` are both `don' t`.
_SPLIT = (
    (r"[^\pL\pM\pN ]", r" \0 "),
    (r"  +", " "),
    (r"(\pL) '", r"\1'"),
)


def rewrite(text: tf.Tensor, rules: Rules) -> tf.Tensor:
    """Applies (pattern, replacement) rules in order."""
    for pattern, replacement in rules:
        text = tf.strings.regex_replace(text, pattern, replacement)
    return text


def clean(text: tf.Tensor, mark: str) -> tf.Tensor:
    """One form for each character, no tags, and `mark`, if there is one, for each placeholder."""
    text = tf.strings.regex_replace(text, CONTROLS, " ")
    if mark:  # Found as the reader finds them: cleaning could make or unmake one.
        text = tf.strings.regex_replace(text, PLACEHOLDER_PATTERN, mark)
    text = tf.strings.regex_replace(text, "´", "'")  # NFKC would make it a space and an accent.
    return rewrite(nfkc(text), CLEAN)


def normalize(text: tf.Tensor, fold_case: bool, placeholders: bool = False) -> tf.Tensor:
    """Gives raw and tokenised text one form: tokens between spaces."""
    text = clean(text, _MARK if placeholders else "")
    if fold_case:
        text = tf.strings.lower(text, encoding="utf-8")
    return tf.strings.strip(rewrite(text, _SPLIT))


def as_read(text: tf.Tensor, config: TextConfig, placeholders: bool = False) -> tf.Tensor:
    """The form of a text that is cut into pieces."""
    if config.units == "whole-text":
        return whole_text.escape(text, placeholders)
    return normalize(text, config.fold_case, placeholders)


class Subwords(tf.Module):
    """A SentencePiece model."""

    def __init__(self, stored: bytes) -> None:
        # `tf.saved_model.load` makes one resource of all that have the same name, in any model.
        name = f"subwords_{hashlib.sha256(stored).hexdigest()[:16]}"
        self._model = tensorflow_text.SentencepieceTokenizer(stored, name=name)
        self.names = self._model.id_to_string(tf.range(self._model.vocab_size())).numpy()

    def encode(self, text: tf.Tensor) -> tf.RaggedTensor:
        """Normalised text to the numbers of its pieces."""
        return self._model.tokenize(text)

    def decode(self, pieces: tf.RaggedTensor) -> tf.Tensor:
        """The numbers of pieces to text."""
        return self._model.detokenize(pieces)


class _Words(tf.Module):
    """Whole words, one a line. The first line stands for every unknown word."""

    def __init__(self, stored: bytes) -> None:
        self.names = tuple(stored.split())
        entries = tf.lookup.KeyValueTensorInitializer(self.names, tf.range(len(self.names)))
        self._table = tf.lookup.StaticHashTable(entries, default_value=0)

    def encode(self, text: tf.Tensor) -> tf.RaggedTensor:
        """Normalised text to the numbers of its pieces."""
        return tf.ragged.map_flat_values(self._table.lookup, tf.strings.split(text))

    def decode(self, pieces: tf.RaggedTensor) -> tf.Tensor:
        """The numbers of pieces to text."""
        words = tf.gather(tf.constant(self.names), pieces)
        return tf.strings.reduce_join(words, axis=1, separator=" ")


class Tokenizer(tf.Module):
    """One language's vocabulary. A target's reserves an id for each of the task's classes."""

    def __init__(self, stored: bytes, config: TextConfig, classes: int = 0) -> None:
        self._pieces = (_Words if config.units == "words" else Subwords)(stored)
        self._config, self._is_whole = config, config.units == "whole-text"
        self.first_piece = ids.FIRST_CLASS + classes

    @property
    def size(self) -> int:
        """The number of ids, with the reserved ones."""
        return self.first_piece + len(self._pieces.names)

    @property
    def has_classes(self) -> bool:
        """Without any, REPLACE is only a word."""
        return self.first_piece > ids.FIRST_CLASS

    @property
    def byte_ids(self) -> range:
        """Those that stand for one byte each. Only whole text has any."""
        if not self._is_whole:
            return range(0)
        return range(first := self.names.index(b"<0x00>"), first + 256)

    def encode(self, text: tf.Tensor, placeholders: bool = False) -> tf.RaggedTensor:
        """`[batch]` strings to `[batch, (tokens)]` ids that end in `END`."""
        text = as_read(text, self._config, placeholders and self.has_classes)
        mark = whole_text.MARK if self._is_whole else _MARK
        # Each stretch between placeholders is encoded, and closed by a class token or by END.
        stretches = tf.strings.split(text, mark)  # [batch, (placeholders + 1)]
        pieces = self._pieces.encode(stretches.values)
        total = tf.size(pieces.values, tf.int64) + pieces.nrows()
        splits = pieces.row_splits + tf.range(pieces.nrows() + 1)
        row_splits = tf.gather(splits, stretches.row_splits)
        places = tf.range(tf.size(pieces.values, tf.int64)) + pieces.value_rowids()
        flat = tf.fill([total], ids.FIRST_CLASS)
        flat = tf.tensor_scatter_nd_update(flat, places[:, None], pieces.values + self.first_piece)
        ends = row_splits[1:, None] - 1
        flat = tf.tensor_scatter_nd_update(flat, ends, tf.fill(tf.shape(text), ids.END))
        return tf.RaggedTensor.from_row_splits(flat, row_splits, validate=False)

    @property
    def names(self) -> list[bytes]:
        """Each id's piece, for display. Most reserved ids are empty."""
        shown = {ids.END: b"</s>", ids.GAP: "▁REPLACE".encode()}
        reserved = [shown.get(token, b"") for token in range(self.first_piece)]
        return [*reserved, *self._pieces.names]

    def decode(self, tokens: tf.Tensor) -> tf.Tensor:
        """`[batch, tokens]` ids to text, normalised unless it is kept whole."""
        kept = tokens >= self.first_piece
        counts = tf.reduce_sum(tf.cast(kept, tf.int64), axis=1)
        pieces = tf.boolean_mask(tokens, kept) - self.first_piece
        text = self._pieces.decode(tf.RaggedTensor.from_row_lengths(pieces, counts, validate=False))
        return whole_text.unescape(text) if self._is_whole else text
