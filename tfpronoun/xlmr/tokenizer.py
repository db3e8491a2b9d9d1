"""Text to the pretrained model's pieces, in the graph. It knows raw text, so tokens are joined."""

import tensorflow as tf

from tfpronoun.layers.graph import ids
from tfpronoun.recurrent.text.tokenizer import Subwords, Tokenizer, clean, rewrite
from tfpronoun.xlmr.lines import JOIN
from tfpronoun.xlmr.vocabulary import MARK, Vocabulary, with_marks


class PretrainedTokenizer(Tokenizer):
    """One vocabulary serves both languages."""

    def __init__(self, stored: bytes, classes: int) -> None:
        self.vocabulary = Vocabulary(stored)
        self._pieces = Subwords(with_marks(stored))
        self.first_piece = ids.FIRST_CLASS + classes

    def encode(self, text: tf.Tensor, placeholders: bool = False) -> tf.RaggedTensor:
        """`[batch]` strings to ids, each row ending in `END`."""
        text = clean(tf.strings.regex_replace(text, MARK, " "), MARK if placeholders else "")
        # A last mark stands for END, which saves joining ragged rows.
        pieces = self._pieces.encode(tf.strings.strip(rewrite(text, JOIN)) + f" {MARK}")
        is_mark = pieces.values >= self.vocabulary.size - 2  # Our two marks come last.
        flat = tf.where(is_mark, ids.FIRST_CLASS, pieces.values + self.first_piece)
        ends = tf.fill(tf.shape(text), ids.END)
        return pieces.with_values(
            tf.tensor_scatter_nd_update(flat, pieces.row_splits[1:, None] - 1, ends)
        )
