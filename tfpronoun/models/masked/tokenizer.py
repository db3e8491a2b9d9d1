"""Text to the pretrained model's pieces, in the graph. It knows raw text, so tokens are joined."""

import tensorflow as tf
from google.protobuf.message import DecodeError
from sentencepiece import sentencepiece_model_pb2

from tfpronoun.core.errors import InputError
from tfpronoun.graph import ids
from tfpronoun.models.tokenizer import Subwords, Tokenizer, clean, rewrite

_MARK = "\ufdd0"  # A noncharacter, so the model has no piece for it until we add one.
# Raw and tokenised text come out the same: first every mark is set off, then most are joined.
_JOIN = (
    (r'["()\[\]?!;]', r" \0 "),
    (r"  +", " "),
    (rf"(?i)([\pL\pN{_MARK}]) ?' ?(s|t|d|m|re|ve|ll)( |[.,]|$)", r"\1'\2\3"),
    (r"(?i)(^|[ -])([cçdjlmnst]|\pL*qu|aujourd) ?' ", r"\1\2'"),
    (r" ([.,?!:;)\]])", r"\1"),
    (r"([(\[]) ", r"\1"),
)


class PretrainedTokenizer(Tokenizer):
    """One vocabulary serves both languages."""

    def __init__(self, stored: bytes, classes: int) -> None:
        try:
            model = sentencepiece_model_pb2.ModelProto.FromString(stored)
        except DecodeError:
            raise InputError("masked-lm's vocabulary is cut off or damaged; get it again") from None
        self._known = len(model.pieces)
        # A placeholder is a piece, so the text on both sides of it is cut as in the whole sentence.
        for piece in (_MARK, f"▁{_MARK}"):
            model.pieces.add(piece=piece, type=model.SentencePiece.USER_DEFINED)
        self._pieces = Subwords(model.SerializeToString())
        self.first_piece = ids.FIRST_CLASS + classes

    def pieces(self) -> list[str]:
        """The pretrained model's, by their SentencePiece ids."""
        return [name.decode() for name in self._pieces.names[: self._known]]

    def encode(self, text: tf.Tensor, placeholders: bool = False) -> tf.RaggedTensor:
        """`[batch]` strings to ids, each row ending in `END`."""
        text = clean(tf.strings.regex_replace(text, _MARK, " "), _MARK if placeholders else "")
        # A last mark stands for END, which saves joining ragged rows.
        pieces = self._pieces.encode(tf.strings.strip(rewrite(text, _JOIN)) + f" {_MARK}")
        is_mark = pieces.values >= self._known
        flat = tf.where(is_mark, ids.FIRST_CLASS, pieces.values + self.first_piece)
        ends = tf.fill(tf.shape(text), ids.END)
        return pieces.with_values(
            tf.tensor_scatter_nd_update(flat, pieces.row_splits[1:, None] - 1, ends)
        )
