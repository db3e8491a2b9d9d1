"""Bytes in and out: the only module that touches a file system.

A path with a scheme (`gs://…`) goes through `tf.io.gfile`. A local one does not, so that commands
which need no model start without TensorFlow. No file-system library gives that together with
files that appear whole or not at all.
"""

import contextlib
import errno
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

from tfpronoun.core.errors import InputError, RunError
from tfpronoun.process import runtime

Path = str | os.PathLike[str]
join = os.path.join
"""It keeps the `//` of a scheme, which pathlib does not."""

_PARTIAL = re.compile(r"\..+\.[0-9a-f]{8}\.partial")


def listed(paths: Path | Sequence[Path]) -> list[Any]:
    """One path or pattern may stand for a list of one."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def is_remote(path: Path) -> bool:
    """Whether the path has a scheme, such as `gs://`."""
    return re.match(r"[a-z][a-z0-9]+://", os.fspath(path)) is not None


@contextlib.contextmanager
def _gfile(path: Path) -> Iterator[Any]:
    """`tf.io.gfile`, with its failures on `path` as errors that name it."""
    runtime.start_tensorflow()
    import tensorflow as tf

    try:
        yield tf.io.gfile
    except tf.errors.NotFoundError:
        raise InputError("no such file; check the path", path) from None
    except tf.errors.UnimplementedError:
        raise InputError(
            "paths of this kind are not supported; give a local or gs:// path", path
        ) from None
    except (tf.errors.PermissionDeniedError, tf.errors.UnauthenticatedError) as error:
        raise InputError(f"{error.message}; check the credentials", path) from None
    except tf.errors.OpError as error:
        raise RunError(f"{path}: {error.message}") from error


def canonical(path: Path) -> str:
    """One name for all the ways to write a path."""
    return os.fspath(path) if path == "-" or is_remote(path) else os.path.realpath(path)


def exists(path: Path) -> bool:
    """Whether there is such a file or folder."""
    if not is_remote(path):
        return os.path.exists(path)
    with _gfile(path) as gfile:
        return bool(gfile.exists(path))


def list_folder(path: Path) -> list[str]:
    """The names in a folder, sorted; none if there is no such folder."""
    if not is_remote(path):
        with _reading(path):
            return sorted(os.listdir(path)) if os.path.isdir(path) else []
    with _gfile(path) as gfile:
        return sorted(n.strip("/") for n in gfile.listdir(path)) if gfile.isdir(path) else []


def make_folder(path: Path) -> None:
    """Makes a folder and those above it, if they are not there."""
    if is_remote(path):
        with _gfile(path) as gfile:
            gfile.makedirs(path)
    else:
        with _writing(path):
            os.makedirs(path, exist_ok=True)


def remove(path: Path) -> None:
    """Removes a file or a folder, if it is there."""
    if is_remote(path):
        with _gfile(path) as gfile:
            if gfile.exists(path):
                (gfile.rmtree if gfile.isdir(path) else gfile.remove)(path)
    elif os.path.isdir(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.remove(path)


@contextlib.contextmanager
def _in_place_of(path: str) -> Iterator[str]:
    """A hidden name beside `path`. What the block writes there then becomes `path`, or goes."""
    folder, name = os.path.split(path)
    os.makedirs(folder or ".", exist_ok=True)
    partial = join(folder, f".{name[:100]}.{os.urandom(4).hex()}.partial")
    try:
        yield partial
        os.replace(partial, path)
    finally:
        remove(partial)


def remove_partial_files(folder: Path) -> None:
    """Removes what a killed writer left in a folder."""
    for name in filter(_PARTIAL.fullmatch, list_folder(folder)):
        remove(join(folder, name))


class Reader(io.RawIOBase):
    """Makes a stream of a function that reads bytes, and counts them."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read, self.count = read, 0

    def readable(self) -> bool:
        """Always."""
        return True

    def readinto(self, buffer: Any) -> int:
        """Reads once, and gives the number of bytes."""
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError("no such file; check the path", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}; check the path", path) from None


@contextlib.contextmanager
def open_input(path: Path) -> Iterator[IO[bytes]]:
    """Opens a file, or standard input for `-`."""
    if path == "-":
        yield sys.stdin.buffer
    elif is_remote(path):
        with _gfile(path) as gfile:
            file = gfile.GFile(path, "rb")
            file.size()  # GFile opens lazily: make a missing file fail here.
        yield io.BufferedReader(Reader(_gfile(path)(file.read)), 1 << 20)
    else:
        with _reading(path):
            stream = open(path.copy if isinstance(path, _Copy) else path, "rb")  # noqa: SIM115
        with stream:
            yield stream


def read_bytes(path: Path) -> bytes:
    """For a model's files, none of which is a device or a pipe that never ends."""
    if not is_remote(path) and os.path.exists(path) and not os.path.isfile(path):
        raise InputError("this is not a plain file; copy the folder again", path)
    with open_input(path) as stream:
        return stream.read()


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"cannot be written: {error.strerror or error}"
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise RunError(f"{path}: {cause}; what was there before is unchanged") from error
        raise InputError(f"{cause}; choose another path", path) from error


@contextlib.contextmanager
def open_output(path: Path) -> Iterator[IO[bytes]]:
    """Opens a file that appears whole when the block ends, or never. `-` is standard output."""
    if path == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _writing(path):
        if is_remote(path):  # A bucket shows an object only when its upload is complete.
            with tempfile.NamedTemporaryFile() as local:
                yield local
                local.flush()
                with _gfile(path) as gfile:
                    gfile.makedirs(os.path.dirname(path))
                    gfile.copy(local.name, path, overwrite=True)
        elif os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device.
            with open(path, "wb") as stream:
                yield stream
        else:
            with _in_place_of(os.path.realpath(path)) as partial, open(partial, "xb") as stream:
                if os.path.exists(path):
                    shutil.copymode(path, partial)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())


def write_bytes(path: Path, data: bytes) -> None:
    """Writes a file through `open_output`."""
    with open_output(path) as stream:
        stream.write(data)


def publish_folder(local: str, path: str, last: str) -> bool:
    """Copies a local folder to `path`, where it appears whole. False if `path` is taken.

    A bucket cannot rename a folder in one step. There the file `last`, without which no reader
    takes the folder for complete, is written after all others.
    """
    if is_remote(path) or path.startswith("/gcs/"):  # Vertex AI mounts buckets there.
        if exists(path):
            return False
        found = [join(top, name) for top, _, names in os.walk(local) for name in names]
        for name in sorted((os.path.relpath(file, local) for file in found), key=last.__eq__):
            with open_input(join(local, name)) as source, open_output(join(path, name)) as copy:
                shutil.copyfileobj(source, copy)
        return True
    with _writing(path):
        try:
            with _in_place_of(path) as partial:
                os.mkdir(partial)  # With the user's permissions, which `local` may not have.
                mode = os.stat(partial).st_mode
                shutil.copytree(local, partial, dirs_exist_ok=True)
                os.chmod(partial, mode)
        except OSError as error:
            if error.errno in (errno.ENOTEMPTY, errno.EEXIST) and os.path.isdir(path):
                return False
            raise
    return True


def refuse_overwrite(output: Path, inputs: Iterable[Path | None]) -> None:
    """Raises if `output` is one of `inputs`, under whatever name."""
    if output != "-" and any(_is_same(path, output) for path in inputs if path is not None):
        raise InputError("the output would overwrite an input; choose another name", output)


def _is_same(path: Path, output: Path) -> bool:
    try:
        found = os.fstat(0) if path == "-" else os.stat(path)
        return os.path.isfile(output) and os.path.samestat(found, os.stat(output))
    except (OSError, ValueError):  # In a bucket, or not there yet.
        return os.fspath(path) == os.fspath(output)


def refuse_shared_pipe(inputs: Iterable[Path | None]) -> None:
    """Raises if more than one of the inputs is standard input."""
    if sum(path is not None and os.fspath(path) == "-" for path in inputs) > 1:
        raise InputError("standard input can be read only once; name files for the other inputs")


@contextlib.contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """`path` itself or, for a pipe, a stand-in under the same name that can be read repeatedly."""
    if path != "-" and (is_remote(path) or os.path.isfile(path)):
        yield path
        return
    with tempfile.NamedTemporaryFile() as copy, open_input(path) as stream:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        yield _Copy(path, copy.name)


class _Copy(os.PathLike[str]):
    """Named as the pipe was, for messages; `open_input` reads the copy."""

    def __init__(self, name: Path, copy: str) -> None:
        self.name, self.copy = os.fspath(name), copy

    def __fspath__(self) -> str:
        return self.name

    __str__ = __fspath__
