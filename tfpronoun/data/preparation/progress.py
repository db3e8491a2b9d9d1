"""Progress through the pairs: a bar on a terminal, plain log lines elsewhere."""

import sys

from absl import logging
from tqdm import tqdm


class Progress:
    def __init__(self, total: int) -> None:
        self._total, self._done = total, 0
        self._on_terminal = sys.stderr.isatty()
        # No smoothing: a chunk's pairs all arrive at once, after a long wait for the aligner.
        self._bar = tqdm(total=total, unit=" pairs", smoothing=0, disable=not self._on_terminal)

    def stage(self, name: str) -> None:
        if self._on_terminal:
            self._bar.set_description(name)
        else:
            logging.info("%s (%s of %s pairs done)", name, f"{self._done:,}", f"{self._total:,}")

    def advance(self) -> None:
        self._done += 1
        self._bar.update()

    def close(self) -> None:
        self._bar.close()
