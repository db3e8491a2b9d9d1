"""The JSON files that describe what we store, each of which has a format version."""

import contextlib
import json
from typing import Any

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files, storage
from tfpronoun.core.io.model_files import Kind
from tfpronoun.core.io.storage import Path
from tfpronoun.core.limits import MAX_JSON_CHARACTERS


def parse_json(text: str) -> Any:
    """A mail or a web page may have made its spaces no-break ones. Raises `ValueError`."""
    try:
        with contextlib.suppress(ValueError):
            return json.loads(text)
        return json.loads(text.replace("\xa0", " "))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def read_json(path: str) -> Any:
    """Reads a JSON file, naming the line at which it is damaged."""
    try:
        return parse_json(files.read_text(path, MAX_JSON_CHARACTERS))
    except InputError:
        raise
    except ValueError as error:
        detail, line = getattr(error, "msg", "it is not JSON"), getattr(error, "lineno", None)
        raise InputError(f"damaged: {detail}; restore the file", path, line) from None


def write_json(path: str, values: Any, *, own: Kind | None = None) -> None:
    """Writes a JSON file, whole or not at all, that `read_json` gives back unchanged."""
    plain = files.survives_reading(json.dumps(values, ensure_ascii=False))
    text = json.dumps(values, indent=2, ensure_ascii=not plain)
    storage.write_bytes(path, text.encode() + b"\n", own=own)


def read_manifest(path: str, version: int, *sections: str) -> dict[str, Any]:
    """Reads a JSON file of ours, refusing one that is damaged or from a later release."""
    manifest = read_json(path)
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format_version"), int):
        raise InputError("damaged: it has no format_version; restore the file", path)
    check_version(manifest["format_version"], version, path)
    for section in sections:
        if not isinstance(manifest.get(section), dict):
            raise InputError(f"damaged: it has no {section!r}; restore the file", path)
    return manifest


def check_version(found: int, known: int, path: Path | None, line: int | None = None) -> None:
    """Refuses a format version from a later release."""
    if found > known:
        cause = f"format version {found} is newer than this tfpronoun's {known}; upgrade tfpronoun"
        raise InputError(cause, path, line)
