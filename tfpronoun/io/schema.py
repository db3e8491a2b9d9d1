"""Reads YAML into frozen dataclasses, refusing unknown keys and wrong types.

The dataclass is the schema: its annotations give the types and its defaults the defaults. A field's
metadata may hold `min`, `max` and `below`.
"""

import contextlib
import dataclasses
import itertools
import math
import re
import types
import typing
from collections.abc import Iterator, Mapping
from typing import Any, Literal, TypeVar

import yaml

from tfpronoun.core.errors import InputError, suggest
from tfpronoun.core.limits import MAX_YAML_CHARACTERS, MAX_YAML_VALUES
from tfpronoun.io import files, manifests
from tfpronoun.io.storage import Path

T = TypeVar("T")
Place = tuple[Path | None, int | None]

_TYPE_NAMES = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}


class _Loader(yaml.SafeLoader):
    """YAML in which only `true` and `false` are booleans: `on` is a French pronoun."""


_BOOL = "tag:yaml.org,2002:bool"
_Loader.yaml_implicit_resolvers = {
    first: [entry for entry in entries if entry[0] != _BOOL]
    for first, entries in yaml.SafeLoader.yaml_implicit_resolvers.items()
}
_Loader.add_implicit_resolver(_BOOL, re.compile(r"^(true|false)$", re.I), list("tTfF"))


@dataclasses.dataclass
class Document:
    """Nested values, and where each dotted key was set."""

    values: dict[str, Any] = dataclasses.field(default_factory=dict)
    places: dict[str, Place] = dataclasses.field(default_factory=dict)
    path: Path | None = None

    def error(self, key: str, cause: str) -> InputError:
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
            if isinstance(self.values.get(section), dict) and isinstance(keys, dict | None):
                self.values[section].update(keys or {})  # A key's own mapping is replaced whole.
            else:
                self.values[section] = keys
        self.places.update(other.places)


def parse_yaml(text: str, path: Path) -> Any:
    try:
        if not _is_small(yaml.compose(text, _Loader)):
            raise ValueError(f"its aliases make over {MAX_YAML_VALUES:,} values")
        return yaml.load(text, _Loader)
    except Exception as error:  # For a value that does not fit its tag, PyYAML lets any through.
        mark = getattr(error, "problem_mark", None)
        cause = f"not valid YAML: {getattr(error, 'problem', None) or error}"
        raise InputError(cause, path, mark.line + 1 if mark else None) from None


def _is_small(root: yaml.Node | None) -> bool:
    waiting, count = [root], 1
    while waiting and count <= MAX_YAML_VALUES:
        if isinstance(node := waiting.pop(), yaml.CollectionNode):
            is_mapping = isinstance(node, yaml.MappingNode)
            waiting += itertools.chain(*node.value) if is_mapping else node.value
            count += len(node.value)
    return not waiting


def read_document(path: Path) -> Document:
    lines = files.read_text(path, MAX_YAML_CHARACTERS).replace("\xa0", " ").split("\n")[:-1]
    text = "\n".join(line.rstrip() for line in lines)
    values = parse_yaml(text, path)
    if not isinstance(values, dict):
        raise InputError("expected lines of the form `key: value`", path, 1)
    document = Document(values, path=path)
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


def build(cls: type[T], document: Document) -> T:
    """Checks a document against a dataclass and makes one."""
    return typing.cast(T, _build(cls, document.values, "", document, list(_keys(cls))))


def _keys(cls: Any, prefix: str = "") -> Iterator[str]:
    for name, hint in {field.name: field.type for field in dataclasses.fields(cls)}.items():
        yield prefix + name
        if dataclasses.is_dataclass(hint):
            yield from _keys(hint, f"{prefix}{name}.")


def _build(cls: Any, values: Any, prefix: str, document: Document, known: list[str]) -> Any:
    if not isinstance(values, dict):
        raise document.error(prefix[:-1], f"{prefix[:-1]} is a section; set the keys under it")
    hints = {field.name: field.type for field in dataclasses.fields(cls)}
    for name in values.keys() - hints.keys():
        key, value = f"{prefix}{name}", values[name]
        if isinstance(value, dict) and value:
            key += f".{next(iter(value))}"
        misplaced = [k for k in known if k.rpartition(".")[2] == key.rpartition(".")[2]]
        advice = f"did you mean {misplaced[0]!r}?" if misplaced else suggest(key, known)
        raise document.error(key, f"unknown key {key!r}; {advice}")
    made = {}
    for field in dataclasses.fields(cls):
        key, hint = prefix + field.name, hints[field.name]
        if field.name not in values:
            if field.default is field.default_factory is dataclasses.MISSING:
                raise document.error(key, f"the key {key!r} is missing; add it")
        elif dataclasses.is_dataclass(hint):
            section = {} if values[field.name] is None else values[field.name]
            made[field.name] = _build(hint, section, key + ".", document, known)
        else:
            try:
                made[field.name] = _bounded(_convert(values[field.name], hint), field.metadata)
            except _Mismatch as wanted:
                raise document.error(key, f"{key} must be {wanted}") from None
    return cls(**made)


class _Mismatch(Exception):
    """Says what a value should have been."""


def _convert(value: Any, hint: Any) -> Any:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    shown = f"a {type(value).__name__}" if isinstance(value, list | dict) else repr(value)
    if origin in (types.UnionType, typing.Union):
        return None if value is None else _convert(value, arguments[0])
    if origin is Literal:
        if value not in arguments:
            raise _Mismatch(f"one of {', '.join(arguments)}, not {shown}")
        return value
    if origin is tuple:
        if not isinstance(value, list | tuple):
            raise _Mismatch(f"a list such as [a, b], not {shown}")
        return tuple(_convert(item, arguments[0]) for item in value)
    if origin is dict:
        if not isinstance(value, dict):
            raise _Mismatch(f"a mapping such as {{a: b}}, not {shown}")
        return {_convert(k, arguments[0]): _convert(v, arguments[1]) for k, v in value.items()}
    if hint is float and type(value) in (int, str):  # YAML 1.1 takes `1e-3` for text.
        with contextlib.suppress(ValueError, OverflowError):
            value = float(value)
    if type(value) is not hint or (hint is float and not math.isfinite(value)):
        raise _Mismatch(f"{_TYPE_NAMES[hint]}, not {shown}")
    return value


def _bounded(value: Any, bounds: Mapping[str, float]) -> Any:
    if value is not None:
        if "min" in bounds and value < bounds["min"]:
            raise _Mismatch(f"at least {bounds['min']}, not {value}")
        if "max" in bounds and value > bounds["max"]:
            raise _Mismatch(f"at most {bounds['max']}, not {value}")
        if "below" in bounds and value >= bounds["below"]:
            raise _Mismatch(f"below {bounds['below']}, not {value}")
    return value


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
