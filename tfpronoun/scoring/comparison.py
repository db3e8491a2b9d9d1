"""What `compare` gives for translations."""

import dataclasses
from collections.abc import Sequence

from tfpronoun.core.io import files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.scoring import page
from tfpronoun.scoring.sampling import Change, Sampling
from tfpronoun.scoring.scores import TranslationScores
from tfpronoun.scoring.system import System
from tfpronoun.scoring.texts import Texts


@dataclasses.dataclass(frozen=True)
class TranslationComparison:
    """Each system's scores, and the tested differences in each score."""

    systems: tuple[TranslationScores, ...]
    differences: tuple[Change, ...]
    details: Sequence[System] = dataclasses.field(repr=False)
    """Not public, and nor are those below."""
    texts: Texts = dataclasses.field(repr=False)
    drawn: Sampling = dataclasses.field(repr=False)
    inputs: Sequence[Path] = ()

    @property
    def sampling(self) -> dict[str, str | int]:
        """How the intervals were drawn: `unit`, `units`, `samples` and `seed`."""
        unit, members, samples, seed = self.drawn
        return {"unit": unit, "units": len(members), "samples": samples, "seed": seed}

    def write_page(self, path: Path) -> None:
        """Writes the comparison as one HTML file, which works offline."""
        storage.refuse_overwrite(path, self.inputs)
        with files.write_lines(path) as write:
            write(page.render(self.systems, self.differences, self.details, self.texts, self.drawn))
