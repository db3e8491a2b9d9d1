"""The outer loop: step, report, validate, save, and decide when to stop."""

import contextlib
import math
import time
from collections.abc import Callable

from absl import logging

from trainer import batches
from trainer.checkpoints import Checkpoints, diverged
from trainer.cluster import Cluster
from trainer.course import Course
from trainer.display import Display
from trainer.precision import adjust_loss_scale
from trainer.progress import Outcome, Progress
from trainer.signals import stop_requests
from trainer.step import TrainStep
from trainer.summaries import Summaries


class Trainer:
    """Every worker runs the steps. Only the chief validates and writes."""

    def __init__(
        self, course: Course, cluster: Cluster, logs: str, profile: tuple[int, int] | None = None
    ) -> None:
        self._course, self._config, self._cluster = course, course.config, cluster
        self._model, self._validation = course.model, course.validation
        self._step = TrainStep(self._model, self._config, cluster.strategy, cluster.has_gpu)
        self._checkpoints = Checkpoints(course.folder, self._model, self._step.optimizer)
        self._summaries = Summaries(logs, course.folder, course.settings, profile)
        self._display = Display(self._config)
        self._progress = Progress()

    def run(self) -> Outcome:
        """Resumes or starts the run, and trains until it ends or is stopped."""
        if restored := self._checkpoints.restore():
            self._progress = restored
            logging.info("resuming after step %d", restored.step)
        else:
            self._course.start()
        progress, chief = self._progress, self._cluster.is_chief
        with self._cluster.chief_first():
            if chief:
                self._checkpoints.recover_best(progress)
        logging.info(
            "%s with %s weights, in %s",
            self._course.settings["model.variant"],
            f"{sum(math.prod(w.shape) for w in self._model.named_weights().values()):,}",
            self._step.dtype.name,
        )
        with contextlib.ExitStack() as stack:
            requested = stack.enter_context(stop_requests())
            if chief:
                stack.enter_context(self._summaries.open(progress.step))
                stack.enter_context(self._display.open(progress))
            signal = self._train(requested)
            with self._cluster.chief_first():
                if chief:
                    if not signal and progress.validated_step < progress.step:
                        self._save()
                        self._validate(scheduled=False)
                    self._save()
        if signal:
            logging.info("stopped at step %d; the same command goes on from there", progress.step)
        elif chief:
            logging.info(
                "reached %s at step %d; the best %s is %.2f, at step %d",
                *(progress.reason_to_end(self._config), progress.step),
                *(self._validation.metric, progress.best_score, progress.best_step),
            )
        return Outcome(progress.step, progress.best_score, signal)

    def _train(self, requested: Callable[[], int]) -> int:
        """Steps until a limit, or until a signal, whose number it gives."""
        progress, config = self._progress, self._config
        data = self._course.stream(progress.position, progress.is_final)
        origin = time.monotonic() - 60 * progress.minutes
        while True:
            if self._cluster.is_chief and self._validation_is_due() and not requested():
                self._validate(scheduled=True)
                self._save()
            # Workers must agree on these, or one would wait for a step that the others never take.
            signal, progress.minutes, since_best = self._cluster.maximum(
                requested(),
                progress.minutes,
                progress.validations_since_best if self._cluster.is_chief else 0,
            )
            progress.validations_since_best = int(since_best)
            if signal or progress.reason_to_end(config):
                return int(signal)
            if self._changes_phase():
                data = self._course.stream(progress.position, progress.is_final)
            with self._summaries.profile(progress.step + 1):
                self._take_step(next(data))
            progress.minutes = (time.monotonic() - origin) / 60
            if self._cluster.is_chief:
                self._display.advance(progress)
                if progress.step % config.log_every == 0:
                    self._report()
                # Saving first, a run that dies in a validation goes on with that validation.
                if progress.step % config.save_every == 0 or self._validation_is_due():
                    self._save()

    def _changes_phase(self) -> bool:
        """Enters the end of the run, or leaves it after a limit was raised."""
        progress, config = self._progress, self._config
        is_final = progress.is_at_end(config)
        if is_final == progress.is_final:
            return False
        key = "final_weights" if is_final else "weights"
        logging.info("step %d: from here on, lines are drawn by train.%s", progress.step, key)
        progress.is_final, progress.position = is_final, (progress.position[0] + 1, 0, 0)
        return True

    def _validation_is_due(self) -> bool:
        step = self._progress.step
        return step % self._config.validate_every == 0 and self._progress.validated_step < step

    def _take_step(self, data: batches.GlobalBatch) -> None:
        progress, started = self._progress, time.monotonic()
        rate = progress.learning_rate(self._config)
        result = self._step(data, progress)
        finite = math.isfinite(result.gradient_norm)
        is_scaled = self._step.dtype.name == "float16"
        if not finite and not (is_scaled and progress.loss_scale > 1):
            raise diverged(progress.step + 1)
        if is_scaled:
            adjust_loss_scale(progress, overflowed=not finite)
        progress.step += 1
        progress.position = tuple(data.position.numpy().tolist())
        if finite:
            progress.updates += 1
            sums = result._asdict() | {"steps": 1, "rate": rate}
            sums["seconds"] = time.monotonic() - started
            progress.window = {k: progress.window.get(k, 0.0) + v for k, v in sums.items()}

    def _report(self) -> None:
        progress = self._progress
        if sums := progress.window:
            loss = sums["loss"] / sums["tokens"]
            scalars = {
                "loss": loss,
                "perplexity": math.exp(min(loss, 80)),
                "learning_rate": sums["rate"] / sums["steps"],
                "gradient_norm": sums["gradient_norm"] / sums["steps"],
                "tokens_per_second": sums["tokens"] / sums["seconds"],
            }
            self._summaries.training(progress.step, scalars)
            self._display.report(progress, scalars)
            progress.window = {}

    def _validate(self, scheduled: bool) -> None:
        self._report()
        progress = self._progress
        report = self._validation.run(progress.step, self._summaries)
        progress.decision = report.decision
        if progress.record_score(report.score, scheduled):
            self._checkpoints.save("best", progress)
        logging.info(
            "step %d: dev %s %.2f, %s (best %.2f at step %d)",
            *(progress.step, self._validation.metric, report.score, report.others),
            *(progress.best_score, progress.best_step),
        )

    def _save(self) -> None:
        self._summaries.flush()  # No checkpoint is ahead of the curves.
        self._checkpoints.save("last", self._progress)
