"""The settings of a model and its training, checked once. docs/training.md explains each key.

Fields without a default make up a recipe and stand in `configs/*.yaml`.
"""

import dataclasses
from typing import Any, ClassVar, Literal

from tfpronoun.core.example import MAX_CONTEXT_SENTENCES

_WIDEST = 8192
RECURRENT = "recurrent"
"""The family of the paper's models, and of any variant from outside."""
MASKED_LM = "masked-lm"
"""The name of a model, of its family, of its variant, of its config and of its extra."""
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
    family: ClassVar[str] = RECURRENT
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
    family: ClassVar[str] = MASKED_LM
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
    family: ClassVar[str] = ModelConfig.family
    text: TextConfig
    model: ModelConfig
    train: TrainConfig
    search: SearchConfig = dataclasses.field(default_factory=SearchConfig)


@dataclasses.dataclass(frozen=True, kw_only=True)
class MaskedConfig:
    family: ClassVar[str] = MaskedModelConfig.family
    model: MaskedModelConfig
    train: TrainConfig
    search: SearchConfig = dataclasses.field(default_factory=SearchConfig)


AnyConfig = Config | MaskedConfig
