"""What tests share."""

import functools
import pathlib
import subprocess
import sys

import pytest

import tfpronoun

ROOT = pathlib.Path(__file__).parent.parent
PACKAGE = pathlib.Path(tfpronoun.__file__).parent  # The installed one, which may not be the clone.
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(
    not (SHARED / "discomt2015").is_dir(),
    reason="the official DiscoMT 2015 files may not be redistributed and are not in ../shared",
)


@functools.cache
def loaded(model):
    """Tracing a model's signatures takes seconds, so tests share them."""
    return tfpronoun.load(model)


def cli(*arguments, module="tfpronoun", **options):
    """Runs a command in a process of its own."""
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
