"""Progress through the pairs: a bar on a terminal, plain log lines elsewhere."""

from absl import logging
from tqdm import tqdm


class Progress:
    """Counts up to `total` pairs."""

    def __init__(self, total: int) -> None:
        self._total, self._done = total, 0
        # No smoothing: a chunk's pairs all arrive at once, after a long wait for the aligner.
        self._bar = tqdm(total=total, unit=" pairs", smoothing=0, disable=None)

    def stage(self, name: str) -> None:
        """Names the work that starts now."""
        if not self._bar.disable:
            self._bar.set_description(name)
        else:
            logging.info("%s (%s of %s pairs done)", name, f"{self._done:,}", f"{self._total:,}")

    def advance(self) -> None:
        """One more pair is written."""
        self._done += 1
        self._bar.update()

    def close(self) -> None:
        """Ends the bar's line."""
        self._bar.close()
