"""A minute XLM-RoBERTa with random weights in Hugging Face's format, and its NumPy twin."""

import io
import json
import math

import numpy as np
import sentencepiece

from tfpronoun.data.taskfile import read_task_file

WIDTH, HEADS, LAYERS = 8, 2, 2
PRONOUNS = ("ce", "c", "elle", "elles", "il", "ils", "cela", "on")


def write(folder, corpus):
    from safetensors.numpy import save_file

    lines = list(read_task_file(corpus.dev))
    stored = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(text for line in lines for text in (line.source, line.plain_target())),
        model_writer=stored,
        vocab_size=400,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    model = sentencepiece_model(stored.getvalue())
    (folder / "sentencepiece.bpe.model").write_bytes(model.SerializeToString())
    size = len(model.pieces) + 2
    config = {"model_type": "xlm-roberta", "vocab_size": size, "max_position_embeddings": 514}
    config |= {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS}
    config |= {"hidden_size": WIDTH, "intermediate_size": WIDTH}
    (folder / "config.json").write_text(json.dumps(config))

    tables = {"word": size, "position": 514, "token_type": 1}
    shapes = {f"roberta.embeddings.{k}_embeddings.weight": (n, WIDTH) for k, n in tables.items()}
    norms, denses = ["roberta.embeddings.LayerNorm", "lm_head.layer_norm"], ["lm_head.dense"]
    for layer in (f"roberta.encoder.layer.{n}." for n in range(LAYERS)):
        norms += [layer + "attention.output.LayerNorm", layer + "output.LayerNorm"]
        denses += [f"{layer}attention.self.{name}" for name in ("query", "key", "value")]
        denses += [
            f"{layer}{name}.dense" for name in ("attention.output", "intermediate", "output")
        ]
    shapes |= {f"{name}.weight": (WIDTH, WIDTH) for name in denses} | {"lm_head.bias": (size,)}
    shapes |= {f"{name}.weight": (WIDTH,) for name in norms}
    shapes |= {f"{name}.bias": (WIDTH,) for name in norms + denses}
    random = np.random.default_rng(0)
    tensors = {name: random.normal(0, 0.7, shape).astype("f") for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors")


def sentencepiece_model(stored):
    """With a piece for every pronoun, as the real one has."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    model = ModelProto.FromString(stored)
    for piece in sorted({f"▁{word}" for word in PRONOUNS} - {p.piece for p in model.pieces}):
        model.pieces.add(piece=piece, score=-5)
    return model


def fill_masks(folder, first, before, after, count=1):
    """At each mask of `<s> first </s></s> before <mask>… after </s>`, each piece's probability."""
    from safetensors.numpy import load_file

    w = {k.removeprefix("roberta."): x for k, x in load_file(folder / "model.safetensors").items()}
    pieces = sentencepiece.SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))
    table = w["embeddings.word_embeddings.weight"]
    first, before, after = (
        [n + 1 if n else 3 for n in pieces.encode(t)] for t in (first, before, after)
    )
    tokens = [0, *first, 2, 2, *before, *[len(table) - 1] * count, *after, 2]

    def dense(name, x):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return x * w[f"{name}.weight"] + w[f"{name}.bias"]

    def gelu(x):
        return x * (1 + np.vectorize(math.erf)(x / 2**0.5)) / 2

    def softmax(x):
        return np.exp(x - np.logaddexp.reduce(x, axis=-1, keepdims=True))

    x = table[tokens] + w["embeddings.position_embeddings.weight"][2 : 2 + len(tokens)]
    x = norm("embeddings.LayerNorm", x + w["embeddings.token_type_embeddings.weight"][0])
    for layer in (f"encoder.layer.{n}." for n in range(LAYERS)):
        q, k, v = (
            dense(f"{layer}attention.self.{name}", x).reshape(len(x), HEADS, -1).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        seen = softmax(q @ k.swapaxes(1, 2) / (WIDTH / HEADS) ** 0.5) @ v
        x += dense(layer + "attention.output.dense", seen.swapaxes(0, 1).reshape(x.shape))
        x = norm(layer + "attention.output.LayerNorm", x)
        x += dense(layer + "output.dense", gelu(dense(layer + "intermediate.dense", x)))
        x = norm(layer + "output.LayerNorm", x)
    x = x[-1 - len(after) - count : -1 - len(after)]
    hidden = norm("lm_head.layer_norm", gelu(dense("lm_head.dense", x)))
    names = [*map(pieces.id_to_piece, range(3, len(pieces))), "<mask>"]
    found = softmax(hidden @ table.T + w["lm_head.bias"])
    return [dict(zip(names, row[4:], strict=True)) for row in found]
