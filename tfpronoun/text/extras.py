"""Optional libraries: a missing one names the command that installs it."""

import importlib.util

from tfpronoun.text.errors import InputError


def is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def require(module: str, extra: str, need: str, otherwise: str = "") -> None:
    """`need` says what needs which library; `otherwise` is a way to do without it."""
    if not is_installed(module):
        advice = f"run `pip install '.[{extra}]'` in tfpronoun's folder"
        raise InputError(
            f"{need}, which is not installed; {advice}{otherwise and ', or '}{otherwise}"
        )
