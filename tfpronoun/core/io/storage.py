"""Bytes in and out: every file is read and written through this module.

A path with a scheme (`gs://…`) goes through `tf.io.gfile`. A local one does not, so that commands
which need no model start without TensorFlow. Nor does it go through fsspec, which cannot read a
pipe, and needs a second cloud client for `gs://`.
"""

import contextlib
import errno
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

from tfpronoun.core.errors import InputError, RunError, TemporaryError
from tfpronoun.core.io import model_files, places, staging
from tfpronoun.core.io.model_files import Kind
from tfpronoun.core.io.places import Path as Path
from tfpronoun.core.io.places import canonical as canonical
from tfpronoun.core.io.places import is_remote as is_remote
from tfpronoun.core.io.places import refuse_shared_pipe as refuse_shared_pipe
from tfpronoun.core.io.staging import together as together
from tfpronoun.core.limits import MAX_YAML_CHARACTERS
from tfpronoun.core.process import runtime, terminal

join = os.path.join
"""It keeps the `//` of a scheme, which pathlib does not."""


def listed(paths: Path | Sequence[Path]) -> list[Any]:
    """One path or pattern may stand for a list of one."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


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
    except (
        tf.errors.AbortedError,
        tf.errors.DeadlineExceededError,
        tf.errors.InternalError,
        tf.errors.UnavailableError,
        tf.errors.UnknownError,
    ) as error:
        raise TemporaryError(f"{path}: {error.message}") from error
    except tf.errors.OpError as error:
        raise RunError(f"{path}: {error.message}") from error


def _local(path: Path) -> Path:
    """What is read under a name is what would be written under it, also for `new/../x`."""
    return canonical(path) if os.fspath(path) and not os.path.exists(path) else path


def exists(path: Path) -> bool:
    """Whether there is such a file or folder."""
    if not is_remote(path):
        return os.path.exists(_local(path))
    with _gfile(path) as gfile:
        return bool(gfile.exists(path))


def list_folder(path: Path) -> list[str]:
    """The names in a folder, sorted; none if there is no such folder."""
    if not is_remote(path):
        with _reading(path):
            return sorted(os.listdir(folder)) if os.path.isdir(folder := _local(path)) else []
    with _gfile(path) as gfile:
        return sorted(n.strip("/") for n in gfile.listdir(path)) if gfile.isdir(path) else []


def make_folder(path: Path) -> None:
    """Makes a folder and those above it, if they are not there."""
    if is_remote(path):
        with _gfile(path) as gfile:
            gfile.makedirs(path)
    else:
        with staging.writing(path):
            os.makedirs(path, exist_ok=True)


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
        if error.errno in staging.TEMPORARY:
            raise TemporaryError(f"{path}: cannot be read: {error.strerror}") from error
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
            stream = open(path.copy if isinstance(path, _Copy) else _local(path), "rb")  # noqa: SIM115
        model_files.note_links(path)
        with stream:
            yield stream


def read_bytes(path: Path) -> bytes:
    """For a model's files, none of which is a device or a pipe that never ends."""
    if not is_remote(path) and exists(path) and not os.path.isfile(_local(path)):
        raise InputError("this is not a plain file; copy the folder again", path)
    with open_input(path) as stream:
        return stream.read()


@contextlib.contextmanager
def open_output(path: Path, *, own: Kind | None = None) -> Iterator[IO[bytes]]:
    """Opens a file that appears whole when the block ends, or never. `-` is standard output.

    Inside `together`, it appears when that ends. A pipe, a device or an open descriptor is written
    as the data comes. A model's file is refused, unless the caller writes that kind as its `own`.
    """
    _spare_models(path, own)
    if path == "-":
        sys.stdout.flush()
        yield terminal.guarded(sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    place = canonical(path)
    with staging.writing(path), staging.group() as outputs:
        if is_remote(path):  # A bucket shows an object only when its upload is complete.
            local = outputs.cleanup.enter_context(tempfile.NamedTemporaryFile())  # noqa: SIM115
            yield local
            local.flush()
            outputs.uploads.append(lambda: _upload(local.name, place))
        elif places.is_descriptor(place) or (os.path.exists(place) and not os.path.isfile(place)):
            sys.stdout.flush()
            number = places.own_descriptor(place)  # To open it anew would lose its position.
            with open(place, "ab") if number is None else open(number, "wb", closefd=False) as out:
                yield terminal.guarded(out)
        else:
            with staging.new_file(path, place, outputs) as stream:
                yield stream
                _spare_models(path, own)  # A model that was loaded meanwhile may link to it.


def refuse_overwrite(output: Path, inputs: Iterable[Path | None], own: Kind | None = None) -> None:
    """Raises if `output` is one of `inputs`; and, before any work, if `open_output` would."""
    places.refuse_overwrite(output, inputs)
    _spare_models(output, own)


def _spare_models(output: Path, own: Kind | None) -> None:
    path = "/dev/stdout" if output == "-" else output
    if places.is_descriptor(place := canonical(path)):  # It may be redirected to a file.
        path = place = os.path.realpath(place)
    kind = model_files.by_place(path, exists)
    if not kind and (exists(place) if is_remote(place) else os.path.isfile(place)):
        with contextlib.suppress(InputError), open_input(place) as stream:
            kind = model_files.by_keys(place, stream.read(MAX_YAML_CHARACTERS))
    if kind not in (None, own):
        cause = f"the output would overwrite {model_files.NAMES[kind]}"
        name = "standard output" if output == "-" else output
        raise InputError(f"{cause}; choose another name", name)


def _upload(local: str, path: str) -> None:
    with _gfile(path) as gfile:
        gfile.makedirs(os.path.dirname(path))
        gfile.copy(local, path, overwrite=True)


def write_bytes(path: Path, data: bytes, *, own: Kind | None = None) -> None:
    """Writes a file through `open_output`."""
    with open_output(path, own=own) as stream:
        stream.write(data)


def publish_folder(local: str, path: str, last: str) -> bool:
    """Copies a local export to `path`, where it appears whole. False if `path` is taken.

    A bucket cannot rename a folder in one step. There the file `last`, without which no reader
    takes the folder for complete, is written after all others.
    """
    if is_remote(path) or path.startswith("/gcs/"):  # Vertex AI mounts buckets there.
        if exists(path):
            return False
        found = [join(top, name) for top, _, names in os.walk(local) for name in names]
        for name in sorted((os.path.relpath(file, local) for file in found), key=last.__eq__):
            with (
                open_input(join(local, name)) as source,
                open_output(join(path, name), own="export") as copy,
            ):
                shutil.copyfileobj(source, copy)
        return True
    with staging.writing(path), staging.group() as outputs:
        partial = staging.hidden_beside(place := canonical(path), outputs)
        os.mkdir(partial)  # With the user's permissions, which `local` may not have.
        mode = os.stat(partial).st_mode
        shutil.copytree(local, partial, dirs_exist_ok=True)
        os.chmod(partial, mode)
        try:
            os.replace(partial, place)
        except OSError as error:
            if error.errno in (errno.ENOTEMPTY, errno.EEXIST) and os.path.isdir(place):
                return False
            raise
    return True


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
