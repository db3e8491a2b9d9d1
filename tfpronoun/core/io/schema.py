"""Reads YAML, has pydantic check it against a dataclass, and names the line of a fault.

pydantic takes a fifth of a second to import, which `--help` and `evaluate` should not wait for. So
the dataclasses are the standard library's, with `Field`'s arguments as their fields' metadata.
"""

import dataclasses
import functools
import itertools
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any, Literal, TypeVar, cast

import yaml

from tfpronoun.core.errors import InputError, suggest
from tfpronoun.core.io import files, manifests
from tfpronoun.core.io.storage import Path
from tfpronoun.core.limits import MAX_YAML_CHARACTERS, MAX_YAML_VALUES

T = TypeVar("T")
Place = tuple[Path | None, int | None]


class _Loader(yaml.SafeLoader):
    """Leaves booleans as text, for pydantic to read where one is due: `on` is a French pronoun."""


_Loader.add_constructor("tag:yaml.org,2002:bool", lambda _, node: node.value)


@dataclasses.dataclass
class Document:
    """Nested values, and where each dotted key was set."""

    values: dict[str, Any] = dataclasses.field(default_factory=dict)
    places: dict[str, Place] = dataclasses.field(default_factory=dict)
    path: Path | None = None

    def error(self, key: str, cause: str) -> InputError:
        """An error at the line of this dotted key, or else of the nearest section above it."""
        while key and key not in self.places:
            key = key.rpartition(".")[0]
        return InputError(cause, *self.places.get(key, (self.path, None)))

    def check_version(self, known: int) -> None:
        """Before anything else is checked: a later format may have other keys."""
        if isinstance(found := self.values.get("format_version"), int):
            manifests.check_version(
                found, known, *self.places.get("format_version", (self.path, None))
            )

    def update(self, other: "Document") -> None:
        """Lays another document over this one."""
        for section, keys in other.values.items():
            if isinstance(self.values.get(section), dict) and isinstance(keys, dict):
                self.values[section].update(keys)  # A key's own mapping is replaced whole.
            else:
                self.values[section] = keys
        self.places.update(other.places)


def parse_yaml(text: str, path: Path) -> Any:
    """The value of a YAML text, with no Python objects. `path` is for the error."""
    try:
        if not _is_small(yaml.compose(text, _Loader)):
            raise ValueError(f"its aliases make over {MAX_YAML_VALUES:,} values")
        return yaml.load(text, _Loader)
    except Exception as error:  # For a value that does not match its tag, PyYAML lets any through.
        mark = getattr(error, "problem_mark", None)
        cause = f"not valid YAML: {getattr(error, 'problem', None) or error}"
        raise InputError(cause, path, mark.line + 1 if mark else None) from None


def _is_small(root: yaml.Node | None) -> bool:
    """PyYAML sets no limit, and a few lines of aliases can stand for billions of values."""
    waiting, count = [root], 1
    while waiting and count <= MAX_YAML_VALUES:
        if isinstance(node := waiting.pop(), yaml.CollectionNode):
            is_mapping = isinstance(node, yaml.MappingNode)
            waiting += itertools.chain(*node.value) if is_mapping else node.value
            count += len(node.value)
    return not waiting


def read_document(path: Path) -> Document:
    """Reads a YAML file of keys and values, refusing a key set twice, which PyYAML allows."""
    lines = files.read_text(path, MAX_YAML_CHARACTERS).replace("\xa0", " ").split("\n")[:-1]
    text = "\n".join(line.rstrip() for line in lines)
    values = parse_yaml(text, path)
    if not isinstance(values, dict):
        raise InputError("expected lines of the form `key: value`", path, 1)
    document = Document({key: x for key, x in values.items() if x is not None}, path=path)
    for key, line in _key_lines(yaml.compose(text, _Loader)):
        if key in document.places:
            raise InputError(f"{key} is set twice; keep one", path, line)
        document.places[key] = (path, line)
    return document


def _key_lines(node: object, prefix: str = "", depth: int = 3) -> Iterator[tuple[str, int]]:
    if isinstance(node, yaml.MappingNode) and depth:
        for key, value in node.value:
            yield f"{prefix}{key.value}", key.start_mark.line + 1
            yield from _key_lines(value, f"{prefix}{key.value}.", depth - 1)


def build(cls: type[T], document: Document, extra: Literal["forbid", "ignore"] = "forbid") -> T:
    """Checks a document against a dataclass, and its `format_version` first, and makes one."""
    from pydantic import ValidationError

    if version := getattr(cls, "format_version", None):
        document.check_version(version)
    try:
        return _adapter(cast(type, cls), extra).validate_python(document.values)
    except ValidationError as invalid:
        # A misspelt key comes first, since it also makes the right one missing.
        first = min(invalid.errors(), key=lambda error: error["type"] == "missing")
        raise document.error(*_explain(first, list(_keys(cls)))) from None


def check_stored(cls: type, values: dict[str, Any], path: Path) -> None:
    """Checks JSON that we wrote. It may have more keys, which a later release can add."""
    try:
        build(cls, Document(values), "ignore")
    except InputError as error:
        cause = error.cause.removesuffix("; add it")
        raise InputError(f"damaged: {cause}; restore the file", path) from None


@functools.cache
def _adapter(cls: type, extra: Literal["forbid", "ignore"]) -> Any:
    from pydantic import ConfigDict, TypeAdapter, with_config

    return TypeAdapter(with_config(ConfigDict(extra=extra, allow_inf_nan=False))(cls))


def _keys(cls: Any, prefix: str = "") -> Iterator[str]:
    for field in dataclasses.fields(cls):
        yield prefix + field.name
        if dataclasses.is_dataclass(field.type):
            yield from _keys(field.type, f"{prefix}{field.name}.")


def _explain(error: Mapping[str, Any], known: list[str]) -> tuple[str, str]:
    """The dotted key and the cause of one of pydantic's errors."""
    kind, key, value = error["type"], ".".join(map(str, error["loc"])), error["input"]
    if kind in ("unexpected_keyword_argument", "invalid_key"):
        if isinstance(value, dict) and value:
            key += f".{next(iter(value))}"
        misplaced = [k for k in known if k.rpartition(".")[2] == key.rpartition(".")[2]]
        advice = f"did you mean {misplaced[0]!r}?" if misplaced else suggest(key, known)
        return key, f"unknown key {key!r}; {advice}"
    if kind == "missing":
        return key, f"the key {key!r} is missing; add it"
    why = error["msg"].removeprefix("Input ").replace("tuple", "list")
    return ".".join(key.split(".")[:2]), f"{key} cannot be {reprlib.repr(value)}: it {why}"


def flatten(settings: Any, prefix: str = "") -> dict[str, Any]:
    """A dataclass's values by their dotted keys."""
    flat: dict[str, Any] = {}
    for field in dataclasses.fields(settings):
        value, key = getattr(settings, field.name), prefix + field.name
        flat |= flatten(value, key + ".") if dataclasses.is_dataclass(value) else {key: value}
    return flat


def changes(old: Any, new: Any, free: tuple[str, ...] = ()) -> list[str]:
    """Each key that differs, in words; but for those that begin as one in `free` does."""
    before, after = flatten(old), flatten(new)
    shared = (key for key in before if key in after and not key.startswith(free))
    changed = [key for key in shared if repr(before[key]) != repr(after[key])]  # Order counts.
    return [f"{key} was {before[key]} and is now {after[key]}" for key in changed]
