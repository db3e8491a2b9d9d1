"""What every layer must do. A new layer is found by itself once a model uses it."""

import json

import pytest

from tests import networks
from tfpronoun.layers.base import Layer, named_weights, sublayers
from tfpronoun.layers.variants import Variant
from tfpronoun.models.masked.model import MaskedModel


def descendants(cls):
    return [each for child in cls.__subclasses__() for each in (child, *descendants(child))]


def instances(cls):
    models = (networks.model(variant) for variant in networks.VARIANTS)
    found = [layer for model in models for _, layer in sublayers(model) if type(layer) is cls]
    assert found, f"no model uses {cls.__name__}"
    return found


def shapes(layer):
    return {name: tuple(weight.shape) for name, weight in named_weights(layer).items()}


# A MaskedModel is built from a folder, and names only its tuned weights: see test_masked.py.
LAYERS = [cls for cls in descendants(Layer) if cls not in (Variant, MaskedModel)]


@pytest.fixture(params=LAYERS, ids=lambda cls: cls.__name__)
def cls(request):
    return request.param


def test_a_layer_is_rebuilt_from_its_config(cls):
    for layer in instances(cls):
        config = json.loads(json.dumps(layer.get_config()))
        rebuilt = cls.from_config(config)
        assert rebuilt.get_config() == config
        assert shapes(rebuilt) == shapes(layer)


def test_every_weight_has_exactly_one_name(cls):
    """A weight without one would be neither trained nor saved."""
    for layer in instances(cls):
        named = sorted(id(weight) for weight in named_weights(layer).values())
        assert named == sorted(id(weight.value) for weight in layer.trainable_weights)
