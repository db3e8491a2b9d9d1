"""Word alignment with eflomal, which is under the GPL and therefore an optional extra."""

import logging as python_logging
import subprocess
import tempfile
from collections.abc import Iterator, Sequence

from absl import logging

from tfpronoun.core.errors import RunError
from tfpronoun.core.io import files, storage
from tfpronoun.core.process import extras
from tfpronoun.data.preparation.links import Links, symmetrise

_MAX_TOKENS = 1023  # eflomal skips longer sentences without a word.


def require_aligner() -> None:
    """Says how to install eflomal, if it is missing."""
    need = "aligning words needs eflomal, under the GPL"
    extras.require("eflomal", "align", need, "give your own --alignments")


def is_too_long(source: str, target: str) -> bool:
    """Whether a tokenised pair gets no links."""
    return max(source.count(" "), target.count(" ")) >= _MAX_TOKENS


def align(sources: Sequence[str], targets: Sequence[str]) -> Iterator[Links]:
    """The symmetrised links of each tokenised pair. They are sampled, so runs differ a little."""
    import eflomal

    python_logging.getLogger("eflomal").setLevel(python_logging.WARNING)
    if too_long := sum(map(is_too_long, sources, targets)):
        logging.warning(
            "%d pair(s) of over %d tokens cannot be aligned, so their pronouns get no "
            "placeholders; give one sentence a line",
            too_long,
            _MAX_TOKENS,
        )
    with tempfile.TemporaryDirectory() as folder:
        paths = [storage.join(folder, name) for name in ("forward", "reverse")]
        # Each further sampler costs as much time again. Five letters stand in for a stem.
        aligner = eflomal.Aligner(n_samplers=1, source_prefix_len=5, target_prefix_len=5)
        try:
            aligner.align(sources, targets, *paths)
        except (subprocess.CalledProcessError, OSError) as error:
            cause = f"eflomal failed ({error}); check the free memory and the space in {folder}"
            raise RunError(cause) from error
        rows = (row.texts for row in files.read_parallel(paths))
        for _ in sources:  # The reader leaves out the last pairs if they have no links.
            forward, reverse = next(rows, ("", ""))
            yield symmetrise(_read(forward), _read(reverse))


def _read(text: str) -> Links:
    indices = map(int, text.replace("-", " ").split())
    return set(zip(indices, indices, strict=True))
