"""Where a path really leads, and so whether an output would harm an input or another output.

`storage` writes to `canonical(path)` and nowhere else, so what is decided here holds for every
spelling. Files are compared by device and inode, which sees through hard links and letter case.
"""

import os
import pathlib
import re
import stat
from collections.abc import Iterable, Mapping

from tfpronoun.core.errors import InputError

Path = str | os.PathLike[str]

_DESCRIPTOR = re.compile(r"(?:/dev|/proc/(\d+)(?:/task/\d+)?)/fd/(\d+)")
_MOST_LINKS = 40  # As in Linux.


def is_remote(path: Path) -> bool:
    """Whether the path has a scheme, such as `gs://`."""
    return re.match(r"[a-z][a-z0-9]+://", os.fspath(path)) is not None


def canonical(path: Path) -> str:
    """One name for all the ways to write a path, whether or not its folders are there yet.

    An open descriptor, such as `/dev/stdout`, is not followed to the file that it has open.
    """
    if path == "-" or is_remote(path) or "\0" in os.fspath(path):
        return os.fspath(path)
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(pathlib.PurePath(path))  # It drops a last `/` or `/.`.
        path = os.path.normpath(os.path.join(os.path.realpath(folder), name))
        if is_descriptor(path) or not os.path.islink(path):
            break
        path = os.path.join(os.path.dirname(path), os.readlink(path))
    return os.fspath(path)


def is_descriptor(place: str) -> bool:
    """Whether a canonical path names a stream that some process has open."""
    return _DESCRIPTOR.fullmatch(place) is not None


def own_descriptor(place: str) -> int | None:
    """The number of this process's descriptor that a canonical path names, if it names one."""
    found = _DESCRIPTOR.fullmatch(place)
    is_own = found and found[1] in (None, os.path.basename(os.path.realpath("/proc/self")))
    return int(found[2]) if found and is_own else None


def is_standard_output(path: Path | None) -> bool:
    """Whether it is `-`, or another name for that, such as `/dev/stdout`."""
    return path is not None and (path == "-" or own_descriptor(canonical(path)) == 1)


def refuse_overwrite(output: Path, inputs: Iterable[Path | None]) -> None:
    """Raises if `output` is one of `inputs`, under whatever name."""
    written = _identity(output, 1)
    if written and any(_identity(path, 0) == written for path in inputs if path is not None):
        name = "standard output" if output == "-" else output
        raise InputError("the output would overwrite an input; choose another name", name)


def refuse_shared_output(outputs: Mapping[str, Path | None]) -> None:
    """Raises if two of a command's outputs, given by what it calls them, are one file."""
    seen: dict[object, str] = {}
    for name, path in outputs.items():
        if path is None:
            continue
        identity = "-" if is_standard_output(path) else None
        for key in filter(None, [identity, _identity(path, 1)]):
            if (first := seen.setdefault(key, name)) != name:
                cause = f"{first} and {name} name one file; give each its own"
                raise InputError(cause, None if path == "-" else path)


def refuse_shared_pipe(inputs: Iterable[Path | None]) -> None:
    """Raises if more than one of the inputs is standard input."""
    if sum(path is not None and os.fspath(path) == "-" for path in inputs) > 1:
        raise InputError("standard input can be read only once; name files for the other inputs")


def _identity(path: Path, standard: int) -> tuple[int, int] | str | None:
    """Equal for all names of a file. None for a pipe or a device, where nothing can be lost."""
    place = canonical(path)
    if is_remote(place):
        return place
    try:
        found = os.stat(standard if place == "-" else place)
    except (OSError, ValueError):  # It is not there yet.
        return None if place == "-" else place
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None
