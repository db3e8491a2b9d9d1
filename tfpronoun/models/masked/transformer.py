"""XLM-RoBERTa's encoder and masked-word head as Keras layers, read from Hugging Face's files.

Nothing has dropout. Only attention sees padding: all other states are `[tokens, width]`, with
`places`, `[tokens, 2]`, giving each one's row and column.
"""

import math
import os
from collections.abc import Sequence

import keras
import numpy as np
import safetensors
import tensorflow as tf

from tfpronoun.core.errors import InputError
from tfpronoun.io.manifests import read_json
from tfpronoun.layers.base import read
from tfpronoun.models.masked.pretrained import CONFIG, WEIGHTS

Weights = dict[str, keras.Variable]

_EPSILON = 1e-5
_UNUSED_POSITIONS = 2


class _Stored:
    """A pretrained model's folder, from which one array is read at a time."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._config = read_json(os.path.join(folder, CONFIG))

    def size(self, key: str) -> int:
        if not isinstance(value := self._config.get(key), int) or value < 1:
            cause = f"{key} is missing, or no number above 0; get it again"
            raise InputError(cause, os.path.join(self._folder, CONFIG))
        return value

    def array(self, name: str, *shape: int) -> np.ndarray:
        path = os.path.join(self._folder, WEIGHTS)
        try:
            with safetensors.safe_open(path, "np") as stored:  # Closing it frees the mapped pages.
                if name not in stored.keys():  # noqa: SIM118
                    name = name.replace("Norm.weight", "Norm.gamma").replace("m.bias", "m.beta")
                found = stored.get_tensor(name)
        except (safetensors.SafetensorError, TypeError) as error:
            detail = " ".join(str(error).split())[:160]
            cause = f"cut off, or without a masked-word head ({detail}); get it again"
            raise InputError(cause, path) from None
        if found.shape != shape:
            raise InputError(f"its {name} does not have the shape that {CONFIG} calls for", path)
        return found.astype(np.float32, copy=False)


class _Layer(keras.layers.Layer):
    """Has its weights as soon as it is made, and computes in float32."""

    def __init__(self) -> None:
        super().__init__(name=type(self).__name__.strip("_"), dtype="float32", autocast=False)
        self.built = True


def _weight(value: np.ndarray, trainable: bool = False) -> keras.Variable:
    return keras.Variable(value, dtype="float32", trainable=trainable, autocast=False)


class _Norm(_Layer):
    def __init__(self, stored: _Stored, name: str, is_tuned: bool = False) -> None:
        super().__init__()
        width = stored.size("hidden_size")
        self.gamma = _weight(stored.array(f"{name}.weight", width), is_tuned)
        self.beta = _weight(stored.array(f"{name}.bias", width), is_tuned)

    def call(self, states: tf.Tensor) -> tf.Tensor:
        states -= tf.reduce_mean(states, axis=1, keepdims=True)
        scale = tf.math.rsqrt(tf.reduce_mean(tf.square(states), axis=1, keepdims=True) + _EPSILON)
        return states * scale * read(self.gamma) + read(self.beta)


class _Dense(_Layer):
    """A fixed `[out, in]` matrix, to which `up @ down` is added if there is a rank."""

    def __init__(self, matrix: np.ndarray, bias: np.ndarray, rank: int | None = None) -> None:
        super().__init__()
        self.matrix, self.bias, self._rank = _weight(matrix), _weight(bias), rank
        if rank:
            start = keras.initializers.RandomNormal(stddev=matrix.shape[1] ** -0.5)
            self.down = self.add_weight((rank, matrix.shape[1]), start)
            self.up = self.add_weight((len(matrix), rank), "zeros")

    def call(self, states: tf.Tensor) -> tf.Tensor:
        outputs = tf.nn.bias_add(_times(states, self.matrix), read(self.bias))
        return outputs + _times(_times(states, self.down), self.up) if self._rank else outputs

    def tuned(self) -> Weights:
        return {"down": self.down, "up": self.up} if self._rank else {}


class _TunedDense(_Layer):
    """A matrix that is tuned whole. Checkpoints have it as `[in, out]`, with an axis for heads."""

    def __init__(
        self, matrix: np.ndarray, bias: np.ndarray, inputs: Sequence[int], outputs: Sequence[int]
    ) -> None:
        super().__init__()
        self.kernel = _weight(matrix.T.reshape(*inputs, *outputs), trainable=True)
        self.bias = _weight(bias.reshape(outputs), trainable=True)

    def call(self, states: tf.Tensor) -> tf.Tensor:
        bias = tf.reshape(read(self.bias), [-1])
        return tf.matmul(states, tf.reshape(read(self.kernel), [-1, bias.shape[0]])) + bias

    def tuned(self) -> Weights:
        return {"kernel": self.kernel, "bias": self.bias}


def _times(states: tf.Tensor, matrix: keras.Variable) -> tf.Tensor:
    return tf.matmul(states, read(matrix), transpose_b=True)


class _Block(_Layer):
    """Self-attention and a feed-forward network, each added to its input and then normalised."""

    def __init__(self, stored: _Stored, number: int, is_tuned: bool, rank: int | None) -> None:
        super().__init__()
        self._number, self._is_whole = number, is_tuned and not rank
        width, inner = stored.size("hidden_size"), stored.size("intermediate_size")
        self._heads = heads = stored.size("num_attention_heads")
        prefix, by_head = f"roberta.encoder.layer.{number}.", (heads, width // heads)

        def dense(name: str, inputs: Sequence[int], outputs: Sequence[int]) -> _Layer:
            matrix = stored.array(f"{prefix}{name}.weight", math.prod(outputs), math.prod(inputs))
            bias = stored.array(f"{prefix}{name}.bias", len(matrix))
            if self._is_whole:
                return _TunedDense(matrix, bias, inputs, outputs)
            return _Dense(matrix, bias, rank if is_tuned else None)

        self.query = dense("attention.self.query", [width], by_head)
        self.key = dense("attention.self.key", [width], by_head)
        self.value = dense("attention.self.value", [width], by_head)
        self.merge = dense("attention.output.dense", by_head, [width])
        self.attention_norm = _Norm(stored, f"{prefix}attention.output.LayerNorm", self._is_whole)
        self.expand = dense("intermediate.dense", [width], [inner])
        self.contract = dense("output.dense", [inner], [width])
        self.last_norm = _Norm(stored, f"{prefix}output.LayerNorm", self._is_whole)

    def call(
        self,
        states: tf.Tensor,
        places: tf.Tensor,
        padding: tf.Tensor,
        wanted: tf.Tensor | None = None,
    ) -> tf.Tensor:
        """The next states, at the `wanted` places or at all. `padding` is added to the scores."""
        width = states.shape[1]
        rows, length = tf.unstack(tf.shape(padding))

        def in_rows(values: tf.Tensor, at: tf.Tensor) -> tf.Tensor:
            return tf.scatter_nd(at, values, [rows, length, width])

        def by_head(values: tf.Tensor, at: tf.Tensor) -> tf.Tensor:
            shape = [rows, length, self._heads, width // self._heads]
            return tf.transpose(tf.reshape(in_rows(values, at), shape), [0, 2, 1, 3])

        keys, values = by_head(self.key(states), places), by_head(self.value(states), places)
        if wanted is not None:
            states, places = tf.gather_nd(in_rows(states, places), wanted), wanted
        queries = by_head(self.query(states) * (width / self._heads) ** -0.5, places)
        scores = tf.matmul(queries, keys, transpose_b=True) + padding[:, None, None]
        seen = tf.transpose(tf.matmul(tf.nn.softmax(scores), values), [0, 2, 1, 3])
        seen = tf.gather_nd(tf.reshape(seen, [rows, length, width]), places)
        states = self.attention_norm(states + self.merge(seen))
        return self.last_norm(states + self.contract(tf.nn.gelu(self.expand(states))))

    def tuned(self) -> Weights:
        """By their names in a checkpoint."""
        parts = [
            ("query", "self_attention_layer/query", self.query),
            ("key", "self_attention_layer/key", self.key),
            ("value", "self_attention_layer/value", self.value),
            ("output", "self_attention_layer/attention_output", self.merge),
            ("expand", "feedforward_intermediate_dense", self.expand),
            ("contract", "feedforward_output_dense", self.contract),
        ]
        if not self._is_whole:
            prefix = f"layer.{self._number}"
            return {f"{prefix}.{n}.{k}": w for n, _, x in parts for k, w in x.tuned().items()}
        found = {f"{name}/{k}": w for _, name, x in parts for k, w in x.tuned().items()}
        for name, norm in ("self_attention", self.attention_norm), ("feedforward", self.last_norm):
            found |= {f"{name}_layer_norm/gamma": norm.gamma, f"{name}_layer_norm/beta": norm.beta}
        return {f"transformer_layer_{self._number}/{name}": w for name, w in found.items()}


class Transformer(_Layer):
    """Only its top `tuned_layers` can be trained: whole, or by products of that `rank`."""

    def __init__(self, folder: str, pieces: int, tuned_layers: int, rank: int | None) -> None:
        """`pieces` is the size of the vocabulary, with the model's own marks."""
        super().__init__()
        stored = _Stored(folder)
        self.width, self.depth = stored.size("hidden_size"), stored.size("num_hidden_layers")
        if tuned_layers > self.depth:
            raise InputError(f"it has {self.depth} layers; lower model.tuned_layers", folder)
        if stored.size("vocab_size") != pieces:
            raise InputError("its weights do not match the model's vocabulary", folder)

        def table(name: str, rows: int) -> np.ndarray:
            return stored.array(f"roberta.embeddings.{name}_embeddings.weight", rows, self.width)

        self.words = _weight(table("word", pieces))  # First, while there is room for its copy.
        positions = table("position", stored.size("max_position_embeddings"))
        self.positions = _weight(positions[_UNUSED_POSITIONS:] + table("token_type", 1))
        self.first_norm = _Norm(stored, "roberta.embeddings.LayerNorm")
        first_tuned = self.depth - tuned_layers
        self.blocks = [_Block(stored, n, n >= first_tuned, rank) for n in range(self.depth)]
        matrix = stored.array("lm_head.dense.weight", self.width, self.width)
        self.head = _Dense(matrix, stored.array("lm_head.dense.bias", self.width))
        self.head_norm = _Norm(stored, "lm_head.layer_norm")
        self.word_bias = _weight(stored.array("lm_head.bias", pieces))

    def call(
        self, tokens: tf.Tensor, is_real: tf.Tensor, wanted: tf.Tensor, depth: int | None = None
    ) -> tf.Tensor:
        """`[rows, length]` ids to the states, after `depth` layers, at `[n, 2]` distinct places."""
        places = tf.cast(tf.where(is_real), tf.int32)
        padding = tf.where(is_real, 0.0, -1e9)
        # A dense read: a sparse one would make each later dense one a copy of 768 MB.
        states = tf.gather(read(self.words), tf.gather_nd(tokens, places))
        states = self.first_norm(states + tf.gather(read(self.positions), places[:, 1]))
        *lower, last = self.blocks[:depth]
        for block in lower:
            states = block(states, places, padding)
        return last(states, places, padding, wanted)

    def logits(self, states: tf.Tensor, first: int, more: Sequence[int] = ()) -> tf.Tensor:
        """Those of the `first` ids, and after them those of `more`."""
        states = self.head_norm(tf.nn.gelu(self.head(states)))
        table, bias = read(self.words), read(self.word_bias)
        parts = [(table[:first], bias[:first])]
        parts += [(tf.gather(table, more), tf.gather(bias, more))] if more else []
        return tf.concat([tf.matmul(states, x, transpose_b=True) + y for x, y in parts], axis=1)

    def tuned(self) -> Weights:
        """The weights that training changes, by their names in a checkpoint."""
        return {name: weight for block in self.blocks for name, weight in block.tuned().items()}
