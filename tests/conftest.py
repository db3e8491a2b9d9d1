import fcntl
import os
import shutil

import pytest

import tfpronoun
from tests.helpers import cli
from tfpronoun.core.process import runtime
from tfpronoun.workflows.demo.corpus import CorpusPaths, write_corpus

# The models here are so small that splitting an op between cores only makes the workers wait.
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
runtime.collect_garbage_rarely()


def pytest_collection_modifyitems(items):
    """Modules that need the demo's models go first, so that one worker trains and none waits."""
    first = {item.path for item in items if {"demo", "trained"} & set(item.fixturenames)}
    items.sort(key=lambda item: item.path not in first)


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """`once(name, make)` gives a folder that `make` has filled, once for all of xdist's workers."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root

    def build(name, make):
        with open(root / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (root / f"{name}.done").exists():
                shutil.rmtree(root / name, ignore_errors=True)  # What a failed attempt left.
                (root / name).mkdir()
                make(root / name)
                (root / f"{name}.done").touch()
        return root / name

    return build


@pytest.fixture(scope="session")
def demo(once):
    """The demo's folder, with what it printed in stdout.txt and stderr.txt."""

    def run(folder):
        result = cli("demo", "--output", folder, cwd=folder)
        assert result.returncode == 0, result.stderr
        (folder / "stdout.txt").write_text(result.stdout, encoding="utf-8")
        (folder / "stderr.txt").write_text(result.stderr, encoding="utf-8")

    return once("demo", run)


@pytest.fixture(scope="session")
def corpus(once):
    folder = once("corpus", write_corpus)
    return CorpusPaths(
        *(str(folder / f"synthetic-{part}.tsv") for part in ("train", "dev", "test"))
    )


@pytest.fixture(scope="session")
def trained(once, corpus, request):
    """`trained(variant)` is a job directory of the `tiny` config on the synthetic corpus."""
    from tfpronoun.workflows.demo.run import try_variant

    def job(variant):
        if variant in ("baseline", "dgcm"):
            return request.getfixturevalue("demo") / variant
        settings = ("train.validate_every=600",)
        return (
            once(variant, lambda folder: try_variant(variant, corpus, folder, *settings)) / variant
        )

    return job


@pytest.fixture(scope="session")
def exported(once, trained):
    """`exported(variant)` is a folder with version 1, moved after its job directory was deleted."""

    def folder(variant):
        def make(root):
            job = shutil.copytree(trained(variant), root / "job")
            tfpronoun.export(job, root / "elsewhere")
            shutil.rmtree(job)
            (root / "elsewhere").rename(root / "export")

        return once(f"exported-{variant}", make) / "export"

    return folder
