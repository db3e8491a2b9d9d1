"""Progress on standard error: a bar on a terminal, plain log lines elsewhere."""

import contextlib
import sys
from collections.abc import Iterator, Mapping

import tqdm
from absl import logging

from tfpronoun.core.config import TrainConfig
from trainer.progress import Progress


class Display:
    """A run's progress, as a bar or as lines of the log."""

    def __init__(self, config: TrainConfig) -> None:
        self._config = config
        self._bar: tqdm.tqdm | None = None

    @contextlib.contextmanager
    def open(self, progress: Progress) -> Iterator[None]:
        """Shows the progress until the block ends."""
        if not sys.stderr.isatty():
            yield
            return
        limited = self._config.max_steps or self._config.max_minutes
        layout = "{desc} {percentage:3.0f}%|{bar}| {remaining} left" if limited else "{desc}"
        bar = tqdm.tqdm(
            total=1.0,
            initial=progress.share_done(self._config),
            bar_format=layout + "{postfix}",
            dynamic_ncols=True,
            miniters=0,
            smoothing=0.05,
            leave=False,
        )

        def make_room(_: object) -> bool:
            """A log line takes the bar's place, and the next step draws the bar below it."""
            bar.clear()
            return True

        handler, self._bar = logging.get_absl_handler(), bar
        handler.addFilter(make_room)
        try:
            yield
        finally:
            handler.removeFilter(make_room)
            bar.close()

    def advance(self, progress: Progress) -> None:
        """Notes one more step."""
        if self._bar is not None:
            self._bar.set_description_str(f"step {progress.step}", refresh=False)
            self._bar.update(progress.share_done(self._config) - self._bar.n)

    def report(self, progress: Progress, scalars: Mapping[str, float]) -> None:
        """Shows the figures of the latest steps."""
        text = f"loss {scalars['loss']:.3f}, {scalars['tokens_per_second']:,.0f} tokens/s"
        if self._bar is not None:
            self._bar.set_postfix_str(text)
        else:
            epoch, minutes = progress.position[0] + 1, progress.minutes
            logging.info("step %d: %s, epoch %d, %.1f min", progress.step, text, epoch, minutes)
