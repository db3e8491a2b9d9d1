"""`point` and `align` in TensorFlow, for an export. A bad row gets a status and fails no other."""

from collections.abc import Callable, Sequence

import tensorflow as tf

from tfpronoun.core.limits import OK
from tfpronoun.layers.graph import shapes
from tfpronoun.layers.graph.loops import in_chunks, put
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.pointing import LONGEST, layers_read, runtime
from tfpronoun.pointing.layer import Pointer
from tfpronoun.xlmr.settings import ALIGNING_DEPTH
from tfpronoun.xlmr.transformer import Transformer
from tfpronoun.xlmr.weights import Weights

REFUSED = (
    f"each input must be 1 to {LONGEST} whole numbers that fit the pieces, with spaces between"
)
_BUDGET = 1_024
"""Pieces in one chunk."""


class PointingGraph:
    """`encoder` may be tuned: only its pretrained weights are read, and they are not copied."""

    def __init__(self, encoder: Transformer, weights: Weights, pointer: runtime.Arrays) -> None:
        self._encoder, self._size = encoder, len(weights.table)
        self._layers = layers_read(encoder.depth)
        self._blocks = [block.pretrained(weights) for block in encoder.blocks[: self._layers.stop]]
        looks = runtime.count_looks(encoder.depth, weights.heads)
        self._pointer = Pointer(len(pointer["bias"]), encoder.width, looks)
        for name, array in self._pointer.arrays.items():
            array.assign(pointer[name])
        self.parts = [encoder, *self._blocks, self._pointer]
        """The layers that hold its weights."""

    def point(self, texts: Named) -> Named:
        """`shares`, `[batch, pronouns, pieces]`: where each pronoun points."""
        (pieces, sentences, pronouns), counts, is_ok = _numbers(list(texts.values()))
        is_ok &= tf.equal(counts[0], counts[1]) & _below(pieces, self._size)
        is_ok &= _below(pronouns, counts[0][:, None])
        shape = [tf.size(is_ok), tf.shape(pronouns)[1], tf.shape(pieces)[1]]

        def chunk(rows: tf.Tensor, shares: tf.Tensor) -> tf.Tensor:
            real = tf.sequence_mask(tf.gather(counts[0], rows))
            own, back = (tf.gather(x, rows)[:, : tf.shape(real)[1]] for x in (pieces, sentences))
            asked = tf.cast(tf.where(tf.sequence_mask(tf.gather(counts[2], rows))), tf.int32)
            row, slot = tf.unstack(asked, 2, axis=1)
            places = tf.stack([tf.gather(rows, row), slot], axis=1)
            found = self._point(own, back, real, row, tf.gather_nd(pronouns, places))
            return tf.tensor_scatter_nd_update(shares, places, shapes.pad_columns(found, shape[2]))

        asked = tf.where(is_ok, counts[2], 0)
        shares = in_chunks(chunk, tf.zeros(shape), counts[0], asked, _BUDGET)
        return {"shares": shares, "status": tf.where(is_ok, OK, REFUSED)}

    def _point(
        self, pieces: tf.Tensor, back: tf.Tensor, real: tf.Tensor, row: tf.Tensor, column: tf.Tensor
    ) -> tf.Tensor:
        states, places, padding = self._encoder.embed(pieces, real)
        heads = []
        for number, block in enumerate(self._blocks):
            if number in self._layers:
                heads.append(block.attention(states, places, padding))
            if block is not self._blocks[-1]:
                states = block(states, places, padding)
        attention, at = tf.concat(heads, axis=1), tf.stack([row, column], axis=1)
        looks = [
            tf.gather_nd(tf.transpose(attention, [0, *axes, 1]), at) for axes in ((2, 3), (3, 2))
        ]
        states = _in_rows(states, places, real)
        before = column[:, None] - tf.range(tf.shape(real)[1])
        offsets = tf.cast(tf.stack([before, tf.gather(back, row)], axis=2), tf.float32)
        window = tf.gather(states, row), tf.concat(looks, axis=2), offsets, tf.gather(real, row)
        return tf.exp(self._pointer.call(tf.gather_nd(states, at), *window))

    def align(self, texts: Named) -> Named:
        """`states` and `meanings`, `[batch, source words, target words]`: two kinds of cosines."""
        numbers, counts, is_ok = _numbers(list(texts.values()))
        for k in (0, 2):
            is_ok &= tf.equal(counts[k], counts[k + 1]) & _below(numbers[k], self._size)
            is_ok &= _below(numbers[k + 1], LONGEST)
        most = [tf.maximum(0, tf.reduce_max(tf.where(is_ok[:, None], x, 0))) for x in numbers[1::2]]

        def side(rows: tf.Tensor, k: int) -> list[tf.Tensor]:
            real = tf.sequence_mask(tf.gather(counts[k], rows))
            pieces, words = (tf.gather(x, rows)[:, : tf.shape(real)[1]] for x in numbers[k : k + 2])
            states, places, padding = self._encoder.embed(pieces, real)
            for block in self._blocks[: round(ALIGNING_DEPTH * self._encoder.depth)]:
                states = block(states, places, padding)
            members = tf.one_hot(words - 1, most[k // 2])
            both = _in_rows(states, places, real), self._encoder.meanings(pieces)
            return [tf.math.l2_normalize(tf.matmul(members, x, transpose_a=True), 2) for x in both]

        def chunk(rows: tf.Tensor, results: list[tf.Tensor]) -> list[tf.Tensor]:
            parts = zip(results, side(rows, 0), side(rows, 2), strict=True)
            return [
                put(x, rows, tf.matmul(one, other, transpose_b=True)) for x, one, other in parts
            ]

        empty, lengths = [tf.zeros([tf.size(is_ok), *most])] * 2, counts[0] + counts[2]
        states, meanings = in_chunks(chunk, empty, lengths, tf.cast(is_ok, tf.int32), _BUDGET)
        return {"states": states, "meanings": meanings, "status": tf.where(is_ok, OK, REFUSED)}

    @property
    def signatures(self) -> dict[str, Callable[[Named], Named]]:
        """By their names in an export."""
        return {"point": self.point, "align": self.align}


def _numbers(texts: Sequence[tf.Tensor]) -> tuple[list[tf.Tensor], list[tf.Tensor], tf.Tensor]:
    """Each input as `[batch, length]` with its rows' lengths, and which rows could be read."""
    is_ok = True
    for text in texts:
        is_ok &= tf.strings.regex_full_match(text, "[0-9]{1,6}( [0-9]{1,6})*")
        is_ok &= tf.strings.length(tf.strings.regex_replace(text, "[^ ]", "")) < LONGEST
    rows = [tf.strings.split(tf.where(is_ok, text, "0"), " ") for text in texts]
    numbers = [tf.strings.to_number(row.to_tensor("0"), tf.int32) for row in rows]
    return numbers, [tf.cast(row.row_lengths(), tf.int32) for row in rows], is_ok


def _below(numbers: tf.Tensor, limit: int | tf.Tensor) -> tf.Tensor:
    return tf.reduce_all(numbers < limit, axis=1)


def _in_rows(states: tf.Tensor, places: tf.Tensor, real: tf.Tensor) -> tf.Tensor:
    return tf.scatter_nd(places, states, [*tf.unstack(tf.shape(real)), states.shape[1]])
