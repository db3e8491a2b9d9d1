import fcntl
import os
import re
import shutil

import pytest

import tfpronoun
from tests import runs
from tfpronoun.core.process import runtime
from tfpronoun.workflows.demo.corpus import CorpusPaths, write_corpus

# The models here are so small that splitting an op between cores only makes the workers wait.
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
runtime.collect_garbage_rarely()

NOT_IN_CI = re.compile(r"\.\./shared|firefox|needs a GPU|tensorflow_model_server|pipeline for es")
"""The reasons for which CI may skip a test. No registry that it reaches has the last two."""


def pytest_collection_modifyitems(items):
    """Modules that need a trained model go first, so that one worker trains and none waits."""
    first = {item.path for item in items if "trained" in item.fixturenames}
    items.sort(key=lambda item: item.path not in first)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


def fail_if_skipped_in_ci(report):
    if os.getenv("CI") and report.skipped and not hasattr(report, "wasxfail"):
        *_, reason = report.longrepr
        if not NOT_IN_CI.search(reason):
            report.outcome, report.longrepr = "failed", f"{reason}; CI may not skip this test"
    return report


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
def corpus(once):
    folder = once("corpus", write_corpus)
    return CorpusPaths(
        *(str(folder / f"synthetic-{part}.tsv") for part in ("train", "dev", "test"))
    )


@pytest.fixture(scope="session")
def trained(once, corpus):
    """`trained(variant)` is a job of `tiny`, with `VARIANT-predictions.tsv` beside it."""
    from tfpronoun.workflows.demo.run import try_variant

    def job(variant):
        steps = 100 if variant == "baseline" else 600  # It cannot learn what needs context.
        settings = (f"train.max_steps={steps}", f"train.validate_every={steps}")
        return once(variant, lambda to: try_variant(variant, corpus, to, *settings)) / variant

    return job


@pytest.fixture(scope="session")
def with_head(once, corpus):
    """A job whose decoder and class head have taken a few steps."""
    head = ("model.head=12", "model.target_context=true")
    return once("with-head", lambda job: runs.train(corpus, job, *head, **runs.WITH_HEAD))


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
