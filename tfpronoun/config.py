"""The settings of a model and its training, checked once. docs/training.md explains each key.

Fields without a default make up a recipe and stand in `configs/*.yaml`.
"""

import dataclasses
import os
import pathlib
from collections.abc import Collection, Iterable, Iterator
from typing import Any, Literal

from tfpronoun.text import schema, storage
from tfpronoun.text.errors import InputError, suggest
from tfpronoun.text.example import MAX_CONTEXT_SENTENCES

FORMAT_VERSION = 1
_WIDEST = 8192
_BUILT_IN = pathlib.Path(__file__).parent / "configs"

MASKED_LM = "masked-lm"
"""The name of a model, of its variant, of its config and of its extra."""
Aim = Literal["macro", "accuracy", "none"]


def _field(default: Any = dataclasses.MISSING, **bounds: float) -> Any:
    return dataclasses.field(default=default, metadata=bounds)


@dataclasses.dataclass(frozen=True, kw_only=True)
class TextConfig:
    units: Literal["subwords", "words"]
    vocabulary_size: int = _field(min=16)
    fold_case: bool = True


@dataclasses.dataclass(frozen=True, kw_only=True)
class ModelConfig:
    variant: str
    embedding: int = _field(min=1, max=_WIDEST)
    encoder: int = _field(min=1, max=_WIDEST)
    context_encoder: int = _field(min=1, max=_WIDEST)
    decoder: int = _field(min=1, max=_WIDEST)
    tie_output: bool
    context_sentences: int = _field(1, min=1, max=MAX_CONTEXT_SENTENCES)
    target_context: bool = False


@dataclasses.dataclass(frozen=True, kw_only=True)
class MaskedModelConfig:
    variant: Literal["masked-lm"]
    pretrained: str
    tuned_layers: int = _field(min=0)
    context_sentences: int = _field(1, min=1, max=MAX_CONTEXT_SENTENCES)
    target_context: bool = True


@dataclasses.dataclass(frozen=True, kw_only=True)
class SearchConfig:
    beam_width: int | None = _field(None, min=1)
    margin: float | None = _field(None, min=0)
    aim: Aim = "none"


@dataclasses.dataclass(frozen=True, kw_only=True)
class TrainConfig:
    # What is learnt from.
    max_length: int = _field(min=1)
    other_lines: float = _field(1.0, min=0, max=1)
    weights: dict[str, float] = dataclasses.field(default_factory=dict, hash=False)
    final_weights: dict[str, float] = dataclasses.field(default_factory=dict, hash=False)
    final_share: float = _field(0.15, min=0, max=1)
    teacher_share: float = _field(0.5, min=0, max=1)
    teacher_weight: float = _field(1.0, min=0, max=100)
    plain_share: float = _field(min=0, below=1)
    class_weight: float = _field(1.0, min=0)
    batch_size: int = _field(min=1)
    seed: int = _field(1, min=0, below=2**31)
    # How.
    dropout: float = _field(min=0, below=1)
    optimizer: Literal["adadelta", "adam"]
    learning_rate: float = _field(min=0)
    warmup_steps: int = _field(0, min=0)
    decay_share: float = _field(0.0, min=0, max=1)
    clip_norm: float = _field(1.0, min=1e-6)
    # For how long.
    max_steps: int | None = _field(None, min=1)
    max_minutes: float | None = _field(None, min=1e-6)
    patience: int | None = _field(None, min=1)
    validate_every: int = _field(min=1)
    save_every: int = _field(min=1)
    log_every: int = _field(100, min=1)
    # On what.
    accumulate: int = _field(1, min=1)
    lanes: int = _field(1, min=1, max=64)
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "float32"
    xla: bool = False


@dataclasses.dataclass(frozen=True, kw_only=True)
class Config:
    text: TextConfig
    model: ModelConfig
    train: TrainConfig
    search: SearchConfig = dataclasses.field(default_factory=SearchConfig)


@dataclasses.dataclass(frozen=True, kw_only=True)
class MaskedConfig:
    model: MaskedModelConfig
    train: TrainConfig
    search: SearchConfig = dataclasses.field(default_factory=SearchConfig)


AnyConfig = Config | MaskedConfig


def build_config(document: schema.Document) -> AnyConfig:
    model = document.values.get("model")
    if isinstance(model, dict) and model.get("variant") == MASKED_LM:
        if "text" in document.values:
            raise document.error("model.variant", f"for this variant, use the config {MASKED_LM}")
        return schema.build(MaskedConfig, document)
    return schema.build(Config, document)


def built_in_configs() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.yaml"))


def load_config(
    config: storage.Path, settings: Iterable[str] = (), variants: Collection[str] | None = None
) -> AnyConfig:
    """Reads a built-in config or a file, and lays `KEY=VALUE` settings over it.

    A file holds only what differs from the built-in config that its `extends` names (`cpu`, if
    none). `variants`, if given, are the names that `model.variant` may have.
    """
    document = _read(os.fspath(config))
    for setting in settings:
        document.update(_parse_setting(setting))
    result = build_config(document)
    variant = result.model.variant
    if variants is not None and variant not in (*variants, MASKED_LM):
        advice = suggest(variant, variants)
        raise document.error("model.variant", f"unknown variant {variant!r}; {advice}")
    for key, cause in _faults(result):
        raise document.error(f"train.{key}", cause)
    if isinstance(result, MaskedConfig) and result.search != SearchConfig(aim=result.search.aim):
        raise document.error("search", f"{MASKED_LM} has no search; set only search.aim")
    return result


def _faults(config: AnyConfig) -> Iterator[tuple[str, str]]:
    """What is wrong between keys of `train`."""
    train = config.train
    if not (train.max_steps or train.max_minutes):
        advice = "set train.max_steps or train.max_minutes"
        if not train.patience:
            yield "max_steps", f"training would never end; {advice} or train.patience"
        for key in ("final_weights", "decay_share"):
            if getattr(train, key):
                yield key, f"train.{key} needs to know when the run ends; {advice}"
    for key in ("weights", "final_weights"):
        if not all(0 <= weight <= 100 for weight in getattr(train, key).values()):
            yield key, f"each weight in train.{key} must be from 0 to 100"
    if isinstance(config, MaskedConfig):
        fixed = {"plain_share": 0, "other_lines": 0, "dropout": 0, "precision": "float32"}
        for key, value in (fixed | {"xla": False}).items():
            if getattr(train, key) != value:
                yield key, f"{MASKED_LM} has no use for train.{key}; leave it out"


def _read(name: str) -> schema.Document:
    if name in built_in_configs():
        document = schema.read_document(_BUILT_IN / f"{name}.yaml")
        del document.values["extends"]
        return document
    if not storage.exists(name):
        raise InputError(f"no such config or file; {suggest(name, built_in_configs())}", name)
    own = schema.read_document(name)
    own.check_version(FORMAT_VERSION)
    own.values.pop("format_version", None)
    base = str(own.values.pop("extends", "cpu"))
    if base not in built_in_configs():
        raise own.error(
            "extends", f"no config is named {base!r}; {suggest(base, built_in_configs())}"
        )
    document = _read(base)
    document.update(own)
    return document


def _parse_setting(setting: str) -> schema.Document:
    place = f"--set {setting}"
    key, equals, text = setting.partition("=")
    if not equals:
        raise InputError("expected KEY=VALUE, such as train.max_steps=1000", place)
    values = schema.parse_yaml(text, place)
    for name in reversed(key.strip().split(".")):
        values = {name: values}
    return schema.Document(values, {key.strip(): (place, None)})
