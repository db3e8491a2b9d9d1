"""Reads a config from its YAML file and from `--set`, and checks it."""

import os
import pathlib
from collections.abc import Collection, Iterable, Iterator

from tfpronoun.core.config import MASKED_LM, AnyConfig, Config, MaskedConfig, SearchConfig
from tfpronoun.core.errors import InputError, suggest
from tfpronoun.io import schema, storage

FORMAT_VERSION = 1
_BUILT_IN = pathlib.Path(__file__).parent.parent / "configs"


def build_config(document: schema.Document) -> AnyConfig:
    model = document.values.get("model")
    if isinstance(model, dict) and model.get("variant") == MASKED_LM:
        if "text" in document.values:
            raise document.error("model.variant", f"for this variant, use the config {MASKED_LM}")
        return schema.build(MaskedConfig, document)
    return schema.build(Config, document)


def built_in_configs() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.yaml"))


def load_config(
    config: storage.Path, settings: Iterable[str] = (), variants: Collection[str] | None = None
) -> AnyConfig:
    """Reads a built-in config or a file, and lays `KEY=VALUE` settings over it.

    A file holds only what differs from the built-in config that its `extends` names (`cpu`, if
    none). `variants`, if given, are the names that `model.variant` may have.
    """
    document = _read(os.fspath(config))
    for setting in settings:
        document.update(_parse_setting(setting))
    result = build_config(document)
    variant = result.model.variant
    if variants is not None and variant not in (*variants, MASKED_LM):
        advice = suggest(variant, variants)
        raise document.error("model.variant", f"unknown variant {variant!r}; {advice}")
    for key, cause in _faults(result):
        raise document.error(f"train.{key}", cause)
    if isinstance(result, MaskedConfig) and result.search != SearchConfig(aim=result.search.aim):
        raise document.error("search", f"{MASKED_LM} has no search; set only search.aim")
    return result


def _faults(config: AnyConfig) -> Iterator[tuple[str, str]]:
    """What is wrong between keys of `train`."""
    train = config.train
    if not (train.max_steps or train.max_minutes):
        advice = "set train.max_steps or train.max_minutes"
        if not train.patience:
            yield "max_steps", f"training would never end; {advice} or train.patience"
        for key in ("final_weights", "decay_share"):
            if getattr(train, key):
                yield key, f"train.{key} needs to know when the run ends; {advice}"
    for key in ("weights", "final_weights"):
        if not all(0 <= weight <= 100 for weight in getattr(train, key).values()):
            yield key, f"each weight in train.{key} must be from 0 to 100"
    if isinstance(config, MaskedConfig):
        fixed = {"plain_share": 0, "other_lines": 0, "dropout": 0, "precision": "float32"}
        for key, value in (fixed | {"xla": False}).items():
            if getattr(train, key) != value:
                yield key, f"{MASKED_LM} has no use for train.{key}; leave it out"


def _read(name: str) -> schema.Document:
    if name in built_in_configs():
        document = schema.read_document(_BUILT_IN / f"{name}.yaml")
        del document.values["extends"]
        return document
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
    document = _read(base)
    document.update(own)
    return document


def _parse_setting(setting: str) -> schema.Document:
    place = f"--set {setting}"
    key, equals, text = setting.partition("=")
    if not equals:
        raise InputError("expected KEY=VALUE, such as train.max_steps=1000", place)
    values = schema.parse_yaml(text, place)
    for name in reversed(key.strip().split(".")):
        values = {name: values}
    return schema.Document(values, {key.strip(): (place, None)})
