"""How often each line is drawn: by its document's id, and differently at the end of a run."""

import fnmatch
import functools

import numpy as np

from tfpronoun.core.config import TrainConfig
from tfpronoun.core.io.document_ids import whole_document


class Mixture:
    """A line's group is its first matching pattern in `train.weights` and in `final_weights`."""

    def __init__(self, config: TrainConfig) -> None:
        self._config = config
        self.group = functools.lru_cache(1024)(self._group)

    @property
    def patterns(self) -> dict[str, list[str]]:
        """Those of each key, in order."""
        return {key: list(getattr(self._config, key)) for key in ("weights", "final_weights")}

    def _group(self, document: str | None) -> tuple[int, int]:
        name = whole_document(document or "")
        early, final = (
            next((n for n, p in enumerate(own) if fnmatch.fnmatchcase(name, p)), len(own))
            for own in self.patterns.values()
        )
        return early, final

    def weights(self, groups: np.ndarray, is_final: bool) -> np.ndarray:
        """For `[lines, 2]` groups. A line that no pattern matches weighs 1, or at the end 0."""
        if is_final:
            return np.array([*self._config.final_weights.values(), 0.0])[groups[:, 1]]
        return np.array([*self._config.weights.values(), 1.0])[groups[:, 0]]

    def fault(self, seen: set[tuple[int, int]], needed: str = "a placeholder") -> str | None:
        """What is wrong, if these are all the groups that have a line with what is `needed`."""
        groups = np.array(list(seen))
        for is_final, (key, patterns) in enumerate(self.patterns.items()):
            for number, pattern in enumerate(patterns):
                if number not in groups[:, is_final]:
                    matched = f"is the first match of no document with {needed}"
                    return f"{pattern!r} in train.{key} {matched}"
            if patterns and not self.weights(groups, bool(is_final)).any():
                return f"train.{key} leaves no line with {needed}"
        return None
