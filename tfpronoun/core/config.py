"""The settings of a model and its training, checked once. See docs/reference/config.md.

Fields without a default make up a recipe and stand in `configs/*.yaml`.
"""

import dataclasses
from collections.abc import Iterator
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
    """`text`: how a recurrent model cuts text into tokens."""

    units: Literal["subwords", "words", "whole-text"]
    vocabulary_size: int = _field(ge=16)
    fold_case: bool = True


@dataclasses.dataclass(frozen=True, kw_only=True)
class ModelConfig:
    """`model`, for a recurrent one. Whether its variant is installed is not checked here."""

    family: ClassVar[str] = RECURRENT
    variant: str
    embedding: int = _field(ge=1, le=_WIDEST)
    encoder: int = _field(ge=1, le=_WIDEST)
    context_encoder: int = _field(ge=1, le=_WIDEST)
    decoder: int = _field(ge=1, le=_WIDEST)
    tie_output: bool
    context_sentences: int = _field(1, ge=1, le=MAX_CONTEXT_SENTENCES)
    target_context: bool = False
    head: int | None = _field(None, ge=1, le=_WIDEST)


@dataclasses.dataclass(frozen=True, kw_only=True)
class MaskedModelConfig:
    """`model`, for a pretrained masked language model."""

    family: ClassVar[str] = MASKED_LM
    variant: Literal["masked-lm"]
    pretrained: str
    tuned_layers: int = _field(ge=0)
    rank: int | None = _field(None, ge=1, le=_WIDEST)
    context_sentences: int = _field(1, ge=1, le=MAX_CONTEXT_SENTENCES)
    target_context: bool = True


@dataclasses.dataclass(frozen=True, kw_only=True)
class SearchConfig:
    """`search`: how far it prunes, what the class head counts for, and the decision rule."""

    beam_width: int | None = _field(None, ge=1)
    margin: float | None = _field(None, ge=0)
    head_share: float = _field(0.5, ge=0, le=1)
    aim: Aim = "none"


@dataclasses.dataclass(frozen=True, kw_only=True)
class TrainConfig:
    """`train`: the data, the optimiser, the schedule and the hardware."""

    # What is learnt from.
    max_length: int = _field(ge=1)
    other_lines: float = _field(1.0, ge=0, le=1)
    weights: dict[str, float] = dataclasses.field(default_factory=dict, hash=False)
    final_weights: dict[str, float] = dataclasses.field(default_factory=dict, hash=False)
    class_rates: dict[str, float] = dataclasses.field(default_factory=dict, hash=False)
    final_share: float = _field(0.15, ge=0, le=1)
    teacher_share: float = _field(0.5, ge=0, le=1)
    teacher_weight: float = _field(1.0, ge=0, le=100)
    plain_share: float = _field(ge=0, lt=1)
    decoder_share: float = _field(1.0, ge=0, le=1)
    class_weight: float = _field(1.0, ge=0)
    allow_overlap: bool = False
    batch_size: int = _field(ge=1)
    seed: int = _field(1, ge=0, lt=2**31)
    # How.
    embeddings: Literal["random", "counts", "pretrained"] = "random"
    sampled_softmax: int | None = _field(None, ge=64)
    dropout: float = _field(ge=0, lt=1)
    optimizer: Literal["adadelta", "adam"]
    learning_rate: float = _field(ge=0)
    warmup_steps: int = _field(0, ge=0)
    decay_share: float = _field(0.0, ge=0, le=1)
    clip_norm: float = _field(1.0, ge=1e-6)
    # For how long.
    max_steps: int | None = _field(None, ge=1)
    max_minutes: float | None = _field(None, ge=1e-6)
    patience: int | None = _field(None, ge=1)
    best_by: Literal["chrf", "bleu"] = "chrf"
    validate_every: int = _field(ge=1)
    save_every: int = _field(ge=1)
    log_every: int = _field(100, ge=1)
    # On what.
    accumulate: int = _field(1, ge=1)
    lanes: int = _field(1, ge=1, le=64)
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "float32"
    xla: bool = False
    require_gpu: bool = False

    def faults(self) -> Iterator[tuple[str, str]]:
        """What is wrong between keys: each dotted key, with the cause."""
        if not (self.max_steps or self.max_minutes):
            advice = "set train.max_steps or train.max_minutes"
            if not self.patience:
                yield "train.max_steps", f"training would never end; {advice} or train.patience"
            for key in ("final_weights", "decay_share"):
                if getattr(self, key):
                    yield f"train.{key}", f"train.{key} needs to know when the run ends; {advice}"
        for key in ("weights", "final_weights", "class_rates"):
            if not all(0 <= weight <= 100 for weight in getattr(self, key).values()):
                yield f"train.{key}", f"each weight in train.{key} must be from 0 to 100"
        if self.sampled_softmax and self.xla:
            yield "train.xla", "XLA needs fixed shapes; set train.sampled_softmax=null"
        if 0 in self.class_rates.values():
            yield "train.class_rates", "a class with the rate 0 could not be learnt; raise it"

    def doubts(self) -> Iterator[str]:
        """What is allowed, but is hardly ever meant."""
        rate, advice = f"train.learning_rate is {self.learning_rate:g}", "set train.learning_rate"
        if self.optimizer == "adadelta" and 0 < self.learning_rate <= 0.02:
            yield f"{rate}, a rate for Adam, at which Adadelta learns almost nothing; {advice}=1"
        if self.optimizer == "adam" and self.learning_rate >= 0.1:
            yield f"{rate}, a rate for Adadelta, at which Adam will not settle; {advice}=0.001"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Config:
    """All the settings of a recurrent model."""

    family: ClassVar[str] = ModelConfig.family
    text: TextConfig
    model: ModelConfig
    train: TrainConfig
    search: SearchConfig = SearchConfig()

    def faults(self) -> Iterator[tuple[str, str]]:
        """What is wrong between keys: each dotted key, with the cause."""
        yield from self.train.faults()
        if self.train.decoder_share < 1 and not self.model.head:
            cause = "only a class head learns from the lines that the decoder leaves out"
            yield "train.decoder_share", f"{cause}; set model.head, or train.decoder_share=1"
        if self.train.decoder_share == 0 and self.search.head_share < 1:
            yield "search.head_share", "the decoder is not trained; set search.head_share=1"


@dataclasses.dataclass(frozen=True, kw_only=True)
class MaskedConfig:
    """All the settings of a masked language model, which brings its own vocabulary."""

    family: ClassVar[str] = MaskedModelConfig.family
    model: MaskedModelConfig
    train: TrainConfig
    search: SearchConfig = SearchConfig()

    def faults(self) -> Iterator[tuple[str, str]]:
        """What is wrong between keys, and the keys that this family has no use for."""
        yield from self.train.faults()
        unused = dict.fromkeys(("plain_share", "other_lines", "dropout"), 0)
        fixed = {"precision": "float32", "xla": False, "decoder_share": 1}
        fixed |= {"embeddings": "random", "sampled_softmax": None}
        for key, value in (unused | fixed).items():
            if getattr(self.train, key) != value:
                yield f"train.{key}", f"{MASKED_LM} has no use for train.{key}; leave it out"
        if self.search != SearchConfig(aim=self.search.aim):
            yield "search", f"{MASKED_LM} has no search; set only search.aim"


AnyConfig = Config | MaskedConfig
