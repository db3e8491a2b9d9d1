"""Local files appear whole or not at all: each is written under a hidden name, and then renamed.

fsspec's transactions cannot do this. They write in /tmp, from where a move to another disk is a
copy that can be cut off; they make a private file readable by all; and they undo nothing.
"""

import contextlib
import contextvars
import dataclasses
import errno
import glob
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from typing import IO

from tfpronoun.core.errors import InputError, RunError, TemporaryError
from tfpronoun.core.io.places import Path
from tfpronoun.core.process import stopping

PARTIAL = re.compile(r"\..+\.[0-9a-f]{8}\.partial")
TEMPORARY = (errno.EIO, errno.ETIMEDOUT, errno.ENOTCONN, errno.ESTALE)
"""How a mounted bucket or a network's file system fails, for a while."""
_KEPT = 50
"""So many characters of a name leave room for our additions, at four bytes each."""


@dataclasses.dataclass
class Group:
    """Outputs that appear together."""

    cleanup: contextlib.ExitStack
    uploads: list[Callable[[], object]] = dataclasses.field(default_factory=list)
    files: list[tuple[Path, str, str]] = dataclasses.field(default_factory=list)
    """Of each finished file: the user's name for it, its hidden name, and its place."""
    salt: int = dataclasses.field(default_factory=lambda: int.from_bytes(os.urandom(4)))


_GROUP: contextvars.ContextVar[Group | None] = contextvars.ContextVar("group", default=None)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's errors into ours, which name `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"cannot be written: {error.strerror or error}"
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, *TEMPORARY):
            kind = TemporaryError if error.errno in TEMPORARY else RunError
            raise kind(f"{path}: {cause}; what was there before is unchanged") from error
        raise InputError(f"{cause}; choose another path", path) from error


@contextlib.contextmanager
def together() -> Iterator[None]:
    """The files that the block writes all appear when it ends, or none does."""
    with group() as shared:
        token = _GROUP.set(shared)
        try:
            yield
        finally:
            _GROUP.reset(token)


@contextlib.contextmanager
def group() -> Iterator[Group]:
    """That of the `together` around it, or else one that ends with this block."""
    if shared := _GROUP.get():
        yield shared
        return
    with contextlib.ExitStack() as cleanup:
        yield (own := Group(cleanup))
        for upload in own.uploads:
            upload()
        _replace_all(own.files)


def hidden_beside(place: str, outputs: Group) -> str:
    """A name to write to first. Whatever has it when the group ends is removed.

    Where the file system takes two of a group's names for one, it does so with these too.
    """
    folder, name = os.path.split(place)
    os.makedirs(folder, exist_ok=True)
    mark = zlib.crc32(os.fsencode(name[_KEPT:].casefold()), outputs.salt)
    partial = os.path.join(folder, f".{name[:_KEPT]}.{mark:08x}.partial")
    outputs.cleanup.callback(_remove, partial)
    return partial


@contextlib.contextmanager
def new_file(path: Path, place: str, outputs: Group) -> Iterator[IO[bytes]]:
    """Opens what becomes the file at `place`, which the user calls `path`, when the group ends."""
    partial = hidden_beside(place, outputs)
    if os.path.lexists(partial):
        raise InputError("another output is this same file; give each its own", path)
    with open(partial, "xb") as stream:
        if os.path.exists(place):
            shutil.copymode(place, partial)
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
    outputs.files.append((path, partial, place))


def remove_partial_files(folder: str, name: str = "*") -> None:
    """Removes what a killed writer left of the files that match `name`. A bucket has none."""
    for found in filter(PARTIAL.fullmatch, glob.glob(f".{name}.*.partial", root_dir=folder)):
        _remove(os.path.join(folder, found))


def _remove(path: str) -> None:
    if os.path.isdir(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.remove(path)


def _replace_all(files: list[tuple[Path, str, str]]) -> None:
    """Several old files step aside before a new one comes, so not even SIGKILL leaves a mix."""
    aside = [
        (path, place, partial.removesuffix("partial") + "old")
        for path, partial, place in files
        if len(files) > 1 and os.path.isfile(place)
    ]
    with stopping.postponed():
        with contextlib.ExitStack() as undo:
            for path, before, after in aside + files:
                with writing(path):
                    os.replace(before, after)
                undo.callback(os.replace, after, before)
            undo.pop_all()
        for _, _, old in aside:
            os.remove(old)
