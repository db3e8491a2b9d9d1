"""XLM-RoBERTa's weights as NumPy arrays that are mapped from their file, and a job's changes."""

import contextlib
import json
import mmap
import os
from collections.abc import Mapping

import numpy as np

from tfpronoun.core.errors import InputError
from tfpronoun.core.io.manifests import read_json
from tfpronoun.xlmr.pretrained import CONFIG, WEIGHTS

Arrays = dict[str, np.ndarray]

MATRICES = ("query", "key", "value", "output", "expand", "contract")
_PARTS = {
    "query": ("attention.self.query", "self_attention_layer/query"),
    "key": ("attention.self.key", "self_attention_layer/key"),
    "value": ("attention.self.value", "self_attention_layer/value"),
    "output": ("attention.output.dense", "self_attention_layer/attention_output"),
    "attended": ("attention.output.LayerNorm", "self_attention_layer_norm"),
    "expand": ("intermediate.dense", "feedforward_intermediate_dense"),
    "contract": ("output.dense", "feedforward_output_dense"),
    "finished": ("output.LayerNorm", "feedforward_layer_norm"),
}
"""A layer's parts, with their names in the pretrained file and in a checkpoint of whole layers."""
_TYPES = {"F16": "<f2", "BF16": "<u2", "F32": "<f4", "F64": "<f8"}
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


class Weights:
    """Nothing is read until it is used. A matrix is `[out, in]`, as in the file.

    We read the file's header ourselves because `safetensors` gives NumPy only copies of the arrays,
    and the embedding table alone is 768 MB.
    """

    def __init__(self, folder: str, vocabulary_size: int) -> None:
        self._folder, path = folder, os.path.join(folder, WEIGHTS)
        try:
            config = read_json(os.path.join(folder, CONFIG))
            self.heads = int(config["num_attention_heads"])
            with open(path, "rb") as stream:
                self._map = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
            size = int.from_bytes(self._map[:8], "little")
            if size > len(self._map) // 2:
                raise ValueError("its header is too long")
            self._start, header = 8 + size, json.loads(self._map[8 : 8 + size])
            self._entries = {_plain(name): entry for name, entry in header.items()}
            self._read(int(config["num_hidden_layers"]))
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            detail = " ".join(str(error).split())[:160]
            cause = f"cut off, or without a masked-word head ({detail}); get it again"
            raise InputError(cause, path) from None
        if len(self.table) != vocabulary_size:
            raise InputError("its weights do not match the model's vocabulary", folder)

    def _read(self, depth: int) -> None:
        self.table = self._array("embeddings.word_embeddings.weight")
        if self.heads < 1 or self.table.shape[-1] % self.heads:
            raise ValueError(f"its width does not divide into {self.heads} heads")
        # The first two positions are for padding, and all text is of the first type.
        self.positions = self._array("embeddings.position_embeddings.weight")[2:]
        self.positions = self.positions + self._array("embeddings.token_type_embeddings.weight")[0]
        self.embedded = self._part("embedded", "embeddings.LayerNorm")
        self.layers: list[Arrays] = [{} for _ in range(depth)]
        for number, layer in enumerate(self.layers):
            for part, (name, _) in _PARTS.items():
                layer |= self._part(part, f"encoder.layer.{number}.{name}")
        self.head = self._part("dense", "lm_head.dense") | self._part("norm", "lm_head.layer_norm")
        self.output_bias = self._array("lm_head.bias")

    def rows(self, ids: np.ndarray) -> np.ndarray:
        """A copy of these rows of the embedding table."""
        found = self.table[ids]
        self.release_table()
        return found

    def release_table(self) -> None:
        """A page that has been read counts as the process's memory until it is handed back."""
        begin, end = self._entries["embeddings.word_embeddings.weight"]["data_offsets"]
        first = (self._start + begin) // mmap.PAGESIZE * mmap.PAGESIZE
        with contextlib.suppress(AttributeError, OSError):  # Not every system can.
            self._map.madvise(mmap.MADV_DONTNEED, first, self._start + end - first)

    def tuned_shapes(self, layers: int, rank: int | None) -> dict[str, tuple[int, ...]]:
        """The arrays that a job stores for so many top layers."""
        if layers > (depth := len(self.layers)):
            raise InputError(f"it has {depth} layers; lower model.tuned_layers", self._folder)
        shapes: dict[str, tuple[int, ...]] = {}
        for number in range(depth - layers, depth):
            layer = self.layers[number]
            if rank is None:
                for key, name in stored_names(number).items():
                    shapes[name] = self._stored_shape(key, layer[key].shape)
                continue
            for part in MATRICES:
                outputs, inputs = layer[f"{part}_weight"].shape
                shapes[f"layer.{number}.{part}.down"] = (rank, inputs)
                shapes[f"layer.{number}.{part}.up"] = (outputs, rank)
        return shapes

    def tuned_layers(self, tuned: Mapping[str, np.ndarray]) -> list[Arrays]:
        """The layers with a job's arrays: whole ones replace ours, and low-rank ones are added."""
        layers = [dict(layer) for layer in self.layers]
        for number, layer in enumerate(layers):
            for key, name in stored_names(number).items():
                if name in tuned:  # A stored matrix is `[in, out]`.
                    layer[key] = _floats(tuned[name].reshape(layer[key].shape[::-1]).T)
            for part in MATRICES:
                for factor in ("down", "up"):
                    if (name := f"layer.{number}.{part}.{factor}") in tuned:
                        layer[f"{part}_{factor}"] = _floats(tuned[name])
        return layers

    def _stored_shape(self, key: str, shape: tuple[int, ...]) -> tuple[int, ...]:
        """Keras gives the attention's heads an axis."""
        if key.startswith(("query", "key", "value")):
            return (*shape[1:], self.heads, shape[0] // self.heads)
        if key == "output_weight":
            return (self.heads, shape[1] // self.heads, shape[0])
        return shape[::-1]

    def _part(self, part: str, name: str) -> Arrays:
        return {f"{part}_{kind}": self._array(f"{name}.{kind}") for kind in ("weight", "bias")}

    def _array(self, name: str) -> np.ndarray:
        """Only float32 stays in the file."""
        entry = self._entries[name]
        (begin, end), kind = entry["data_offsets"], np.dtype(_TYPES[entry["dtype"]])
        flat = np.frombuffer(self._map, kind, (end - begin) // kind.itemsize, self._start + begin)
        if entry["dtype"] == "BF16":
            flat = (flat.astype(np.uint32) << 16).view(np.float32)
        return flat.astype(np.float32, copy=len(entry["shape"]) == 1).reshape(entry["shape"])


def _plain(name: str) -> str:
    stem, dot, last = name.removeprefix("roberta.").rpartition(".")
    return stem + dot + _OLD_NAMES.get(last, last)


def stored_names(number: int) -> dict[str, str]:
    """What a checkpoint of whole layers calls each array of that layer."""
    names = {}
    for part, (_, name) in _PARTS.items():
        weight, bias = ("kernel", "bias") if part in MATRICES else ("gamma", "beta")
        names[f"{part}_weight"] = f"transformer_layer_{number}/{name}/{weight}"
        names[f"{part}_bias"] = f"transformer_layer_{number}/{name}/{bias}"
    return names


def _floats(array: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(array, np.float32)
