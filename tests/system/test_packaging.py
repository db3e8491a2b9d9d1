"""What Vertex AI does: install a source distribution, and run `python -m trainer.task`."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from packaging.requirements import Requirement

from tests import runs
from tests.helpers import ROOT, cli
from tfpronoun.artifacts.config_file import built_in_configs, load_config
from tfpronoun.cli.main import COMMANDS
from tfpronoun.core.process import command
from trainer import task


@pytest.mark.slow
def test_the_source_distribution_trains_under_vertex_variables_a_time_limit_and_the_profiler(
    corpus, tmp_path
):
    def run(*arguments, **options):
        result = subprocess.run(
            [sys.executable, *arguments], capture_output=True, text=True, **options
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    for name in ("tfpronoun", "trainer", "export"):
        shutil.copytree(ROOT / name, tmp_path / "source" / name)
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    run("-m", "build", "--sdist", "--no-isolation", "--outdir", tmp_path, tmp_path / "source")
    site, offline = tmp_path / "site", ["--no-deps", "--no-index", "--no-build-isolation"]
    run("-m", "pip", "install", *offline, "--target", site, next(tmp_path.glob("*.tar.gz")))
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = run(
        "-c", "import trainer, tfpronoun; print(trainer.__file__, tfpronoun.__file__)", **outside
    )
    assert where.count(str(site)) == 2
    outside["env"] |= {"AIP_CHECKPOINT_DIR": "job", "AIP_TENSORBOARD_LOG_DIR": "logs"}
    flags = runs.flags(corpus, None, max_minutes=1e-5, variant="baseline")
    result = cli(*flags, "--profile", "1,1", module="trainer.task", **outside)
    assert result.returncode == 0, result.stderr
    assert "reached train.max_minutes at step 1;" in result.stderr
    assert runs.progress(tmp_path / "job", "best")["step"] == 1
    assert list((tmp_path / "logs").glob("events.out.tfevents.*"))
    assert list((tmp_path / "logs").rglob("*.xplane.pb"))
    assert list((site / "tfpronoun" / "core" / "pages").glob("*.html"))


@pytest.mark.parametrize("name", built_in_configs())
def test_the_vertex_job_has_flags_that_the_trainer_takes_with_every_config(name):
    spec = yaml.safe_load((ROOT / "configs" / "vertex-job.yaml").read_text())
    arguments, seen = spec["workerPoolSpecs"][0]["containerSpec"]["args"], []
    arguments[arguments.index("--config=paper")] = f"--config={name}"
    with pytest.raises(SystemExit, match="0"):  # Only parsed: no path is opened.
        command.run("trainer", "", task.add_flags, seen.append, arguments)
    train = load_config(seen[0].config, seen[0].set).train
    assert (train.precision, train.require_gpu) == (
        "float32" if name == "masked-lm" else "auto",
        True,
    )
    assert int(spec["scheduling"]["timeout"].removesuffix("s")) > 0


def test_the_image_pins_each_cuda_wheel_and_can_tune_the_masked_model():
    assert '--constraint constraints.txt ".[gpu]"' in (ROOT / "Dockerfile").read_text()
    pins = dict(re.findall(r"(?m)^(nvidia-\S+)==(\S+)", (ROOT / "constraints.txt").read_text()))
    needs = map(Requirement, importlib.metadata.requires("tensorflow"))
    wheels = {need.name: need.specifier for need in needs if need.name.startswith("nvidia-")}
    assert pins.keys() == wheels.keys()
    assert all(pins[name] in versions for name, versions in wheels.items())
    assert pins["nvidia-cudnn-cu12"].startswith("9.10."), "docs/cloud.md lists this one's cards"


HELP = """
import contextlib, sys
from tfpronoun.cli.main import COMMANDS, main
for name in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([name, "--help"])
sys.exit("tensorflow" in sys.modules)
"""


def test_help_needs_no_tensorflow():
    shown = subprocess.check_output([sys.executable, "-P", "-c", HELP], text=True)
    assert re.findall(r"(?m)^usage: tfpronoun (\w+)", shown) == list(COMMANDS)
