"""Reads a config from its YAML file and from `--set`, and checks it."""

import dataclasses
import json
import os
import pathlib
import typing
from collections.abc import Collection, Iterable

from tfpronoun.core.config import MASKED_LM, RECURRENT, AnyConfig
from tfpronoun.core.errors import InputError, suggest
from tfpronoun.core.io import schema, storage

FORMAT_VERSION = 1
_BUILT_IN = pathlib.Path(__file__).parent.parent / "configs"
_CONFIGS: dict[str, type[AnyConfig]] = {cls.family: cls for cls in typing.get_args(AnyConfig)}


@dataclasses.dataclass(frozen=True)
class Origin:
    """Where a config's values came from: a built-in config, but for the keys that the user set."""

    extends: str
    keys: tuple[str, ...]


def build_config(document: schema.Document) -> AnyConfig:
    """Checks each key. A variant is recurrent, unless it has the name of another family."""
    model = document.values.get("model")
    variant = str(model.get("variant")) if isinstance(model, dict) else None
    family = variant if variant in _CONFIGS else RECURRENT
    if family != RECURRENT and "text" in document.values:
        raise document.error("model.variant", f"for this variant, use the config {family}")
    config = schema.build(_CONFIGS[family], document)
    if family == MASKED_LM and config.train.precision == "auto":  # It has only one.
        train = dataclasses.replace(config.train, precision="float32")
        return dataclasses.replace(config, train=train)
    return config


def built_in_configs() -> list[str]:
    """The names that `--config` and `extends` take."""
    return sorted(path.stem for path in _BUILT_IN.glob("*.yaml"))


def load_config(
    config: storage.Path, settings: Iterable[str] = (), variants: Collection[str] | None = None
) -> AnyConfig:
    """Reads a built-in config or a file, and lays `KEY=VALUE` settings over it.

    A file holds only what differs from the built-in config that its `extends` names (`cpu`, if
    none). `variants`, if given, are the names that `model.variant` may have.
    """
    base, changes = _read(os.fspath(config))
    document = schema.read_document(_BUILT_IN / f"{base}.yaml")
    del document.values["extends"]
    for change in (changes, *map(_parse_setting, settings)):
        document.update(change)
    result = build_config(document)
    variant = result.model.variant
    if variants is not None and result.family == RECURRENT and variant not in variants:
        advice = suggest(variant, variants)
        raise document.error("model.variant", f"unknown variant {variant!r}; {advice}")
    for key, cause in result.faults():
        raise document.error(key, cause)
    return result


def origin_of(config: storage.Path, settings: Iterable[str]) -> Origin:
    """For arguments that `load_config` has accepted."""
    base, changes = _read(os.fspath(config))
    for setting in settings:
        changes.update(_parse_setting(setting))
    keys = (f"{section}.{key}" for section, own in changes.values.items() for key in own or ())
    return Origin(base, tuple(keys))


def as_settings(config: AnyConfig) -> dict[str, str]:
    """For each dotted key, the `KEY=VALUE` setting that gives it this config's value."""
    values = schema.flatten(config).items()
    return {key: f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in values}


def _read(name: str) -> tuple[str, schema.Document]:
    """The name of the built-in config that this one is or extends, and what it changes there."""
    if name in built_in_configs():
        return name, schema.Document()
    if not storage.exists(name):
        raise InputError(f"no such config or file; {suggest(name, built_in_configs())}", name)
    own = schema.read_document(name)
    own.check_version(FORMAT_VERSION)
    own.values.pop("format_version", None)
    base = str(own.values.pop("extends", "cpu"))
    if base not in built_in_configs():
        raise own.error(
            "extends", f"no config is named {base!r}; {suggest(base, built_in_configs())}"
        )
    return base, own


def _parse_setting(setting: str) -> schema.Document:
    place = f"--set {setting}"
    key, equals, text = setting.partition("=")
    if not equals:
        raise InputError("expected KEY=VALUE, such as train.max_steps=1000", place)
    values = schema.parse_yaml(text, place)
    for name in reversed(key.strip().split(".")):
        values = {name: values}
    return schema.Document(values, {key.strip(): (place, None)})
