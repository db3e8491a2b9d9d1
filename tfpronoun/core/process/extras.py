"""Optional libraries: a missing one names the command that installs it."""

import contextlib
import importlib.metadata
import importlib.util
import shlex

from tfpronoun.core.errors import InputError


def is_installed(module: str) -> bool:
    """Whether it could be imported, without importing it."""
    return importlib.util.find_spec(module) is not None


def install_command(extra: str) -> str:
    """It names the extra's libraries, so it works anywhere, however tfpronoun was installed."""
    wanted = []
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        parts = (line.partition(";") for line in importlib.metadata.requires("tfpronoun") or ())
        wanted = [name.strip() for name, _, marker in parts if f'"{extra}"' in marker]
    return shlex.join(["pip", "install", *(wanted or [f".[{extra}]"])])


def require(module: str, extra: str, need: str, otherwise: str = "") -> None:
    """`need` says what needs which library; `otherwise` is a way to do without it."""
    if not is_installed(module):
        advice = f"run `{install_command(extra)}`{otherwise and ', or '}{otherwise}"
        raise InputError(f"{need}, which comes with the extra {extra}; {advice}")
