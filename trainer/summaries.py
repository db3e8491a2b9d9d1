"""What TensorBoard shows.

Events are written as protocol buffers, since `tf.summary` cannot write the one that marks a
restart: it tells TensorBoard to drop what a killed run wrote after its last checkpoint.
"""

import contextlib
import time
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import tensorflow as tf
from absl import logging
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.plugins.hparams.summary_v2 import hparams_pb
from tensorboard.plugins.scalar.summary_v2 import scalar_pb
from tensorboard.plugins.text.summary_v2 import text_pb

from tfpronoun.core.io import storage
from tfpronoun.evaluation.scores import Scores
from tfpronoun.predictors.signature import Outputs


class Summaries:
    """Writes nothing unless it is open. A failure to write is logged, and training goes on."""

    def __init__(
        self, folder: str, run: str, settings: Mapping[str, Any], profile: tuple[int, int] | None
    ) -> None:
        self._folder, self._run, self._settings, self._window = folder, run, settings, profile
        self._writer: tf.io.TFRecordWriter | None = None
        self._profiler = contextlib.ExitStack()
        self._profiling = False

    @contextlib.contextmanager
    def open(self, step: int) -> Iterator[None]:
        """Writes summaries until the block ends, from after `step`."""
        storage.make_folder(self._folder)
        now = time.time_ns()  # TensorBoard reads the files in the order of their names.
        name = f"events.out.tfevents.{now // 10**9}.{now % 10**9:09}"
        with self._tolerant():
            self._writer = tf.io.TFRecordWriter(storage.join(self._folder, name))
        self._write(Event(file_version="brain.Event:2"))
        self._write(Event(step=step + 1, session_log=SessionLog(status=SessionLog.START)))
        settings = {}
        for key, value in self._settings.items():
            if value not in (None, {}):
                settings[key] = str(value) if isinstance(value, dict) else value
        self._add(0, hparams_pb(settings, trial_id=self._run))
        try:
            with self._profiler:
                yield
        finally:
            with self._tolerant():
                if self._writer:
                    self._writer.close()

    def profile(self, step: int) -> contextlib.AbstractContextManager[object]:
        """Wraps each step: opens or closes the profiler's window, and marks the step in it."""
        wanted = bool(self._writer and self._window and self._window[0] <= step <= self._window[1])
        if wanted and not self._profiling:
            self._profiler.enter_context(tf.profiler.experimental.Profile(self._folder))
        elif self._profiling and not wanted:
            self._profiler.close()
        self._profiling = wanted
        return tf.profiler.experimental.Trace("train", step_num=step, _r=1)

    def training(self, step: int, scalars: Mapping[str, float]) -> None:
        """Adds to the training curves."""
        self._scalars(step, "train", scalars)
        self.flush()

    def validation(self, step: int, scores: Scores, loss: float, explained: Outputs) -> None:
        """Adds the dev scores and pictures."""
        from trainer import figures  # Matplotlib would add a second to every start.

        task = scores.task
        totals = {task.score: scores.official, "accuracy": scores.accuracy, "loss": loss}
        self.dev(step, totals)
        self._scalars(step, "dev_recall", {name: scores.recall(name) for name in task.classes})
        images = {"dev/confusion": figures.confusion(scores)}
        self._gates(step, explained)
        images |= {f"attention/{side}": x for side, x in figures.attention(explained).items()}
        for tag, png in images.items():
            image = Summary.Image(encoded_image_string=png, **figures.size(png))
            self._add(step, Summary(value=[Summary.Value(tag=tag, image=image)]))

    def dev(self, step: int, scalars: Mapping[str, float]) -> None:
        """Adds to the dev curves."""
        self._scalars(step, "dev", scalars)

    def translation(self, step: int, scalars: Mapping[str, float], signatures: str) -> None:
        """Adds a translation task's dev scores, and the text that says how they were made."""
        self.dev(step, scalars)
        self._add(step, text_pb("dev/sacrebleu", signatures))

    def _gates(self, step: int, explained: Outputs) -> None:
        real = np.array(explained["classes"]) != ""
        for gate in (name for name in explained if f"{name}_elsewhere" in explained):
            means = {
                f"{gate}_at_placeholders": np.asarray(explained[gate])[real].mean(),
                f"{gate}_at_other_tokens": np.mean(explained[f"{gate}_elsewhere"]),
            }
            self._scalars(step, "gates", means)

    def flush(self) -> None:
        """Writes all that is pending."""
        with self._tolerant():
            if self._writer:
                self._writer.flush()

    def _scalars(self, step: int, section: str, scalars: Mapping[str, float]) -> None:
        for name, value in scalars.items():
            self._add(step, scalar_pb(f"{section}/{name}", float(value)))

    def _add(self, step: int, summary: Summary) -> None:
        event = Event(step=step)
        event.summary.ParseFromString(summary.SerializeToString())  # TensorFlow's class, or ours.
        self._write(event)

    def _write(self, event: Event) -> None:
        event.wall_time = time.time()
        with self._tolerant():
            if self._writer:
                self._writer.write(event.SerializeToString())

    @contextlib.contextmanager
    def _tolerant(self) -> Iterator[None]:
        try:
            yield
        except tf.errors.OpError as error:
            logging.log_first_n(logging.WARNING, "no summaries were written: %s", 1, error.message)
