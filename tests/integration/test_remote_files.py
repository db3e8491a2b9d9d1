"""Files whose path has a scheme."""

import pytest

from tests.unit.test_files import LINES
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files, storage


def test_a_path_with_a_scheme_goes_through_tensorflow():
    folder = "ram://test-files"  # TensorFlow's file system in this process's memory.
    path = storage.join(folder, "out.gz")
    with files.write_lines(path) as write:
        for line in LINES:
            write(line)
    assert storage.list_folder(folder) == ["out.gz"]
    assert list(files.read_lines(path)) == LINES
    missing = storage.join(folder, "other")
    assert storage.exists(path) and not storage.exists(missing)
    with pytest.raises(InputError, match="no such file"):
        files.read_text(missing, 100)
