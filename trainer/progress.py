"""Where a run stands, and what follows from that: its learning rate and its end."""

import dataclasses
from typing import Any

from tfpronoun.core.config import TrainConfig

Position = tuple[int, int, int]
"""The next batch: (epoch, the shard's turn in that epoch, batch in that shard)."""


@dataclasses.dataclass
class Progress:
    """With the weights and the optimiser's slots, all the state of a run."""

    step: int = 0
    updates: int = 0
    """Steps less those skipped for an overflow in float16."""
    position: Position = (0, 0, 0)
    minutes: float = 0.0
    best_score: float | None = None
    best_step: int = 0
    validated_step: int = 0
    validations_since_best: int = 0
    decision: dict[str, Any] = dataclasses.field(default_factory=dict)
    """The decision rules of the latest validation."""
    is_final: bool = False
    """Whether lines are now drawn by `train.final_weights`."""
    loss_scale: float = 2.0**15
    steps_since_overflow: int = 0
    window: dict[str, float] = dataclasses.field(default_factory=dict)
    """Sums over the steps since the last log line."""

    def share_done(self, config: TrainConfig) -> float:
        """Of the nearer limit."""
        pairs = ((self.step, config.max_steps), (self.minutes, config.max_minutes))
        return min(1.0, max((used / limit for used, limit in pairs if limit), default=0.0))

    def is_at_end(self, config: TrainConfig) -> bool:
        """Whether it is the turn of `train.final_weights`."""
        share = config.final_share if config.final_weights else 0
        return share > 0 and self.share_done(config) >= 1 - share

    def learning_rate(self, config: TrainConfig) -> float:
        """Rises over the warm-up, and falls to zero over the last `decay_share` of the run."""
        factor = min(1.0, (self.step + 1) / max(1, config.warmup_steps))
        if config.decay_share:
            factor *= min(1.0, (1 - self.share_done(config)) / config.decay_share)
        return config.learning_rate * factor

    def record_score(self, score: float, scheduled: bool) -> bool:
        """Notes a validation, and tells whether these weights are now the ones to keep.

        A tie keeps the weights that have learnt for longer, but is no improvement. The extra
        validation at a limit, which is not `scheduled`, uses up no patience.
        """
        best = -1.0 if self.best_score is None else self.best_score
        self.validated_step = self.step
        self.validations_since_best = 0 if score > best else self.validations_since_best + scheduled
        if score >= best:
            self.best_score, self.best_step = score, self.step
        return score >= best

    def forget_scores(self) -> None:
        """The next validation is as the run's first."""
        self.best_score = None
        self.best_step = self.validated_step = self.validations_since_best = 0

    def reason_to_end(self, config: TrainConfig) -> str | None:
        """The limit that has been reached, if any."""
        if config.max_steps and self.step >= config.max_steps:
            return "train.max_steps"
        if config.max_minutes and self.minutes >= config.max_minutes:
            return "train.max_minutes"
        if config.patience and self.validations_since_best >= config.patience:
            return "train.patience"
        return None


@dataclasses.dataclass(frozen=True)
class Outcome:
    """How a call of `train` ended."""

    steps: int
    best_score: float | None
    """The task's official score on the dev set, or a translation's `train.best_by`, in percent."""
    signal: int = 0
    """The signal that stopped the run before its end; 0 if it reached a limit."""
