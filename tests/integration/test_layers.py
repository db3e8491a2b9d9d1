"""The public layers as a Keras user meets them, and the fast path against them."""

import json

import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

import tfpronoun
from tests import networks
from tests.manual import blocks
from tfpronoun import layers
from tfpronoun.core.config import ModelConfig
from tfpronoun.layers import registry
from tfpronoun.layers.base import named_weights
from tfpronoun.recurrent.model import Model

RANDOM = np.random.default_rng(0)
LINES = networks.lines("w?ww?w", "", "www", "?w")
TOKENS = [np.array(x) for x in networks.batch(LINES)]


class Unusual(layers.Decoder):
    """Has a list of Keras' layers, reads the token itself, and runs one gate three times."""

    def add_layers(self, widths):
        self.stack = [keras.layers.Dense(4, "tanh"), keras.layers.Dense(widths["context"])]
        self.gate = layers.Gate(widths["context"], ("token", "source"))

    def to_state(self, step):
        step["bent"] = self.stack[1](self.stack[0](step["token"])) * self.gate(step)
        return {"source": step["source"], "other": step["context"] * self.gate(step) + step["bent"]}

    def to_readout(self, step):
        return {"other": step["bent"] * self.gate(step), "before": step["previous"]}


def unusual(monkeypatch):
    monkeypatch.setitem(registry._VARIANTS, "unusual", Unusual)
    sizes = {"embedding": 5, "encoder": 4, "context_encoder": 3, "decoder": 7, "tie_output": True}
    config = ModelConfig(variant="unusual", **sizes)
    return Model(config, networks.SOURCE_SIZE, networks.TARGET_SIZE, len(networks.CLASSES))


@pytest.mark.parametrize("variant", [*networks.VARIANTS, "unusual"])
def test_the_fast_path_gives_the_loss_and_gradients_of_call(variant, monkeypatch):
    model = unusual(monkeypatch) if variant == "unusual" else networks.model(variant)
    batch, starts = networks.batch(LINES, extra=2), networks.starts([False] * len(LINES))
    loss, _, gradients = networks.loss_and_gradients(model)(
        batch, starts, tf.ones(batch.target.shape)
    )
    previous = tf.concat([starts[:, None], batch.target[:, :-1]], axis=1)
    with tf.GradientTape() as tape:
        logits = model({"source": batch.source, "context": batch.context, "previous": previous})
        losses = tf.nn.sparse_softmax_cross_entropy_with_logits(batch.target, logits)
        expected = tf.reduce_sum(tf.boolean_mask(losses, batch.target > 0))
    assert_allclose(loss, expected, rtol=1e-5)
    for name, gradient in tape.gradient(expected, model.named_weights()).items():
        assert_allclose(gradients[name], tf.convert_to_tensor(gradient), atol=2e-4, err_msg=name)
    prepared = networks.traced(networks.BATCH)(model.encode)(batch)
    step = model.advance(prepared, tf.range(len(LINES)), starts, prepared.state)
    assert_allclose(model.logits(step), logits[:, 0], atol=1e-4)


def test_a_layer_in_a_list_is_saved_and_one_that_is_hidden_is_refused(monkeypatch):
    model = unusual(monkeypatch)
    assert "decoder/variant/stack/1/kernel" in model.named_weights()
    assert len(model.named_weights()) == len(model.weights)
    hiding = keras.layers.Layer()
    hiding._inner = [model.decoder.gate]
    with pytest.raises(ValueError, match="would not be saved"):
        named_weights(hiding)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"to_state": lambda _, step: {"token": 2 * step["token"]}}, "must leave 'token'"),
        (
            {"to_readout": lambda _, step: step.update(source=-step["source"]) or {}},
            "leave 'source'",
        ),
        ({"add_layers": lambda self, _: setattr(self, "fed", layers.Gate(1))}, "layer `fed`"),
        ({"gates": ("g1",)}, "adds to no step"),
    ],
)
def test_a_variant_that_the_fast_path_would_misread_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        type("Wrong", (layers.SimpleContext,), change)(3).build(*[(None, None, 2)] * 3)


def test_the_layers_follow_the_mixed_precision_policy():
    keras.config.set_dtype_policy("mixed_float16")
    try:
        model = everything()
    finally:
        keras.config.set_dtype_policy("float32")
    assert {x.dtype for x in model.outputs} == {x.dtype.name for x in model(TOKENS)} == {"float16"}
    assert {weight.dtype for weight in model.weights} == {"float32"}


def everything():
    """One model with every public layer."""
    inputs = [keras.Input([None], dtype="int32") for _ in range(3)]
    *sentences, tokens = map(keras.layers.Embedding(20, 5, mask_zero=True), inputs)
    source, context = (layers.Encoder(n)(x) for n, x in zip((4, 3), sentences, strict=True))
    variants = (layers.SimpleContext, layers.DoubleGatedContext, layers.CombinedContext)
    decoded = [
        layers.Baseline(6)(tokens, source),
        *(v(6)(tokens, source, context) for v in variants),
    ]
    gated = layers.Gate(5)({"tokens": tokens, "hidden": decoded[0]})
    mean = keras.layers.GlobalAveragePooling1D()
    outputs = [*map(mean, [*decoded, gated, layers.Projection(2, ["z"])({"z": gated})])]
    return keras.Model(inputs, [*outputs, layers.Attention(3)(outputs[0], source)[0]])


def test_every_layer_ignores_padding_and_survives_a_keras_file(tmp_path):
    model = everything()
    assert {type(x).__name__ for x in model.layers} > {*layers.__all__} - {
        "ClassHead",  # See test_head.py.
        "Decoder",
        "register_variant",
    }
    model.save(tmp_path / "model.keras")
    loaded = keras.models.load_model(tmp_path / "model.keras")
    padded = [np.pad(x, [(0, 0), (0, 2)]) for x in TOKENS]
    for found, expected in zip(loaded(padded), model(TOKENS), strict=True):
        assert_allclose(found, expected, atol=1e-5)
    for layer in model.layers:
        if type(layer).__name__ in layers.__all__:
            config = json.loads(json.dumps(layer.get_config()))
            assert type(layer).from_config(config).get_config() == config


def test_the_encoder_is_keras_bidirectional_gru_wherever_the_padding_stands():
    inputs = RANDOM.normal(size=(3, 5, 2)).astype(np.float32)
    mask = tf.constant([[1, 1, 1, 0, 0], [0, 0, 1, 1, 1], [1, 0, 1, 0, 1]]) > 0
    ours = layers.Encoder(3)
    theirs = keras.layers.Bidirectional(keras.layers.GRU(3, return_sequences=True))
    theirs.build(inputs.shape)
    found = ours(inputs, mask=mask)
    theirs.set_weights(ours.get_weights())
    assert_allclose(found, theirs(inputs, mask=mask), atol=1e-6)


@pytest.mark.slow
def test_the_manuals_model_learns_with_fit():
    names = {}
    exec(blocks("layers.md", "python")[0], names)
    losses = names["model"].fit(TOKENS, TOKENS[2], epochs=3, verbose=0).history["loss"]
    assert losses[-1] < losses[0]


def test_a_jobs_summary_shows_the_papers_parts(trained):
    model, lines = tfpronoun.load(trained("dgcm")).model, []
    assert isinstance(model, keras.Model)
    model.summary(line_length=120, print_fn=lambda text, **_: lines.append(text))
    for part in ("context_encoder (Encoder)", "context_attention (Attention)", "g2 (Gate)"):
        assert part in "".join(lines)
