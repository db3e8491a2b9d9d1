"""An experiment's file, and the runs that it lists. See docs/reference/config.md."""

import dataclasses
import fnmatch
import os
import pathlib
from collections.abc import Sequence
from typing import Literal

from tfpronoun.artifacts.config_file import built_in_configs, load_config
from tfpronoun.core.config import AnyConfig
from tfpronoun.core.errors import InputError, suggest
from tfpronoun.core.io import schema, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import built_in_tasks, load_task

FORMAT_VERSION = 1
HELD_OUT = ("dev", "test")
# Cadences, and the machine. How it divides a batch changes nothing but the dropout masks.
_MAY_DIFFER = (
    "train.allow_overlap",
    "train.log_every",
    "train.save_every",
    "train.lanes",
    "train.accumulate",
    "train.require_gpu",
)


@dataclasses.dataclass(frozen=True, kw_only=True)
class _File:
    config: str
    settings: tuple[str, ...] = ()
    tasks: tuple[str, ...]
    variants: tuple[str, ...]
    seeds: tuple[int, ...] = (1,)
    more_seeds: dict[str, tuple[int, ...]] = dataclasses.field(default_factory=dict)
    train: tuple[str, ...] = ("{task}/train.tsv",)
    dev: str = "{task}/dev.tsv"
    test: str = "{task}/test.tsv"
    train_doc_ids: tuple[str, ...] = ()
    dev_doc_ids: str | None = None
    test_doc_ids: str | None = None
    published: dict[Literal["dev", "test"], dict[str, dict[str, float]]] = dataclasses.field(
        default_factory=dict
    )
    format_version: int = FORMAT_VERSION


@dataclasses.dataclass(frozen=True)
class Data:
    """A task and its files."""

    task: Task
    flag: str
    """The task as `--task` takes it."""
    train: tuple[str, ...]
    held_out: dict[str, str]
    doc_ids: dict[str, str]
    """For each of those files whose ids the plan names."""
    published: dict[str, dict[str, float]]
    """For dev and test, the score of each variant."""


@dataclasses.dataclass(frozen=True)
class Run:
    """One task, variant and seed, with its config and its paths."""

    data: Data
    variant: str
    seed: int
    config_file: str
    settings: tuple[str, ...]
    config: AnyConfig
    output: str

    @property
    def name(self) -> str:
        """`TASK/VARIANT-SEED`."""
        return f"{self.data.task.name}/{self.variant}-{self.seed}"

    @property
    def folder(self) -> str:
        """The job directory."""
        return storage.join(self.output, self.name)

    @property
    def result(self) -> str:
        """The file that holds its counts, once it is finished."""
        return storage.join(self.output, "results", f"{self.name}.json")

    def check_same(self, config: AnyConfig, path: str) -> None:
        """Refuses what was made with other settings. A raised limit would bend the schedule too."""
        if changes := schema.changes(config, self.config, _MAY_DIFFER):
            cause = f"this is from another plan: {'; '.join(changes)}"
            raise InputError(f"{cause}; undo that, or use a new --output", path)

    def predictions(self, part: str) -> str:
        """Its prediction file for `dev` or `test`."""
        return storage.join(self.folder, f"{part}.predictions.tsv")


def read_plan(path: Path, data: Path, output: Path, only: Sequence[str] = ()) -> list[Run]:
    """The runs, task by task. `only` keeps the tasks of those names."""
    document = schema.read_document(path)
    file = schema.build(_File, document)
    try:
        tasks = [_data(file, _beside(path, name, built_in_tasks()), data) for name in file.tasks]
    except InputError as error:
        raise document.error("tasks", str(error)) from None
    names = [entry.task.name for entry in tasks]
    _check(file, names, document)
    only = [only] if isinstance(only, str) else only
    for name in set(only) - set(names):
        raise InputError(f"it has no task {name!r}; {suggest(name, names)}", path)

    config_file, runs = _beside(path, file.config, built_in_configs()), []
    for entry in (entry for entry in tasks if not only or entry.task.name in only):
        for variant in file.variants:
            more = file.more_seeds.get(f"{entry.task.name}/{variant}", ())
            for seed in dict.fromkeys(file.seeds + more):
                settings = (*file.settings, f"model.variant={variant}", f"train.seed={seed}")
                try:
                    config = load_config(config_file, settings)
                except InputError as error:
                    raise document.error("settings", str(error)) from None
                runs.append(Run(entry, variant, seed, config_file, settings, config, str(output)))
    return runs


def _beside(plan: Path, name: str, built_in: Sequence[str]) -> str:
    """A file that the plan names is found from the plan's own folder."""
    return name if name in built_in else os.path.join(os.path.dirname(os.fspath(plan)), name)


def _data(file: _File, flag: str, folder: Path) -> Data:
    task = load_task(flag)

    def find(pattern: str) -> str:
        return _find(folder, pattern.replace("{task}", task.name))

    train = tuple(map(find, file.train))
    held_out = {part: find(getattr(file, part)) for part in HELD_OUT}
    ids = dict(zip(train, file.train_doc_ids, strict=False))
    ids |= {held_out["dev"]: file.dev_doc_ids or "", held_out["test"]: file.test_doc_ids or ""}
    named = {path: find(pattern) for path, pattern in ids.items() if pattern}
    published = {str(part): own.get(task.name, {}) for part, own in file.published.items()}
    return Data(task, flag, train, held_out, named, published)


def _find(folder: Path, pattern: str) -> str:
    """A name with a `*` is looked for in its folder, and in the folders directly below that."""
    path = storage.join(folder, pattern)
    above, name = os.path.split(path)
    if "*" not in name:
        return path
    places = [above, *(storage.join(above, entry) for entry in storage.list_folder(above))]
    found = [
        storage.join(place, entry)
        for place in places
        for entry in fnmatch.filter(storage.list_folder(place), name)
    ]
    found = [one for one in found if not (one.endswith(".gz") and one[:-3] in found)]
    if len(found) > 1:
        raise InputError(f"{pattern} fits {' and '.join(found)}; name one of them in the plan")
    return found[0] if found else path


def _check(file: _File, names: list[str], document: schema.Document) -> None:
    lists = {"tasks": names, "variants": file.variants, "seeds": file.seeds, "train": file.train}
    for key, values in lists.items():
        if not values or len(set(values)) < len(values):
            raise document.error(key, f"{key} must list at least one, and each only once")
    for key in ("tasks", "variants"):
        for name in map(str, lists[key]):
            if name in ("", "..") or pathlib.PurePath(name).name != name:
                raise document.error(key, f"{name!r} cannot name a folder; rename it")
    if file.train_doc_ids and len(file.train_doc_ids) != len(file.train):
        raise document.error("train_doc_ids", "give one file of ids for each file in train")
    for setting in file.settings:
        if setting.partition("=")[0].strip() in ("train.seed", "model.variant"):
            raise document.error("settings", f"{setting} has no effect; use seeds or variants")
    cells = [f"{name}/{variant}" for name in names for variant in file.variants]
    for cell in file.more_seeds.keys() - set(cells):
        cause = f"{cell!r} is no TASK/VARIANT of this file; {suggest(cell, cells)}"
        raise document.error(f"more_seeds.{cell}", cause)
