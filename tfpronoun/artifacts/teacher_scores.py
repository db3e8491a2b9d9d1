"""A teacher's file: its class probabilities for some training lines, which holds no text.

The first line is `{"format_version": 1, "classes": [...]}`. Each other is a line's digest with its
probabilities, so the file still fits when whole documents are reordered, added or left out.
"""

import dataclasses
import hashlib
import json

import numpy as np

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.io import files
from tfpronoun.core.io.manifests import check_version, parse_json
from tfpronoun.core.io.storage import Path
from tfpronoun.core.markup import straightened
from tfpronoun.core.tasks import Task

FORMAT_VERSION = 1


def key(example: Example) -> str:
    """The digest by which a training line is found again."""
    text = straightened("\t".join((example.context, example.source, example.target)))
    return hashlib.sha256(text.encode()).hexdigest()[:20]


@dataclasses.dataclass(frozen=True)
class TeacherScores:
    """A teacher's class probabilities for some training lines."""

    classes: tuple[str, ...]
    probabilities: dict[str, np.ndarray] = dataclasses.field(default_factory=dict)
    """`[placeholders, classes]`, by `key`."""

    @classmethod
    def read(cls, path: Path, task: Task) -> "TeacherScores":
        """Reads a file that was written for the classes of `task`."""
        scores, number = cls(task.classes), 1
        lines = files.read_lines(path)
        try:
            header = parse_json(next(lines, ""))
            check_version(header["format_version"], FORMAT_VERSION, str(path))
            if header["classes"] != list(task.classes):
                raise InputError(f"its classes are not those of {task.name}; teach again", path, 1)
            for number, line in enumerate(lines, 2):  # noqa: B007  The handler names it.
                entry = parse_json(line)
                rows = np.array(entry["probabilities"], np.float32)
                if rows.shape[1:] != (len(task.classes),) or not _are_distributions(rows):
                    raise ValueError
                scores.probabilities[entry["line"]] = rows
        except InputError:
            raise
        except (KeyError, TypeError, ValueError):
            cause = "this is not a line that `tfpronoun teach` wrote; give its file, whole"
            raise InputError(cause, path, number) from None
        return scores

    def write(self, path: Path) -> None:
        """Writes the file, with four decimals."""
        with files.write_lines(path) as write:
            header = {"format_version": FORMAT_VERSION, "classes": self.classes}
            write(json.dumps(header, ensure_ascii=False))
            for digest, rows in self.probabilities.items():
                rounded = rows.astype(float).round(4).tolist()
                write(json.dumps({"line": digest, "probabilities": rounded}))

    def digest(self) -> str:
        """Tells these scores from others, whatever their order."""
        digest = hashlib.sha256()
        for name in sorted(self.probabilities):
            digest.update(name.encode() + self.probabilities[name].tobytes())
        return digest.hexdigest()


def _are_distributions(rows: np.ndarray) -> bool:
    return bool((rows >= 0).all() and np.allclose(rows.sum(1), 1, atol=0.01))
