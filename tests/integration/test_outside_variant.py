"""The variant of docs/layers.md, done as written."""

import contextlib
import shlex
import sys
import tomllib

import pytest

import tfpronoun
from tests import runs
from tests.manual import blocks
from tfpronoun import layers
from tfpronoun.layers import registry


@contextlib.contextmanager
def installed(folder):
    """What pip leaves of the page's package, importable inside the block alone."""
    project = tomllib.loads(blocks("layers.md", "toml")[0])["project"]
    (folder / "single_gate-1.dist-info").mkdir(parents=True)
    (folder / "single_gate.py").write_text(blocks("layers.md", "python")[-1])
    (folder / "single_gate-1.dist-info/METADATA").write_text(f"Name: {project['name']}\n")
    ((group, entries),) = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {value}" for name, value in entries.items())]
    (folder / "single_gate-1.dist-info/entry_points.txt").write_text("\n".join(lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setattr(registry, "_VARIANTS", dict(registry._VARIANTS))
        yield
    del sys.modules["single_gate"]


def test_the_manuals_variant_is_found_only_where_it_is_installed(tmp_path):
    with installed(tmp_path):
        assert "single-gate" in registry.variant_names()
        assert registry.find_variant("single-gate").gates == ("gate",)
    with pytest.raises(tfpronoun.InputError, match="'single-gate' is not installed"):
        registry.find_variant("single-gate")


@pytest.mark.slow
def test_the_manuals_variant_trains_resumes_predicts_and_exports(corpus, tmp_path):
    job, example = tmp_path / "job", tfpronoun.Example("it ran", "REPLACE court", "the cow")
    (setting,) = (word for word in shlex.split(blocks("layers.md", "sh")[0]) if "=" in word)
    with installed(tmp_path / "site"):
        runs.train(corpus, job, setting, max_steps=2)
        gate = "model/decoder/variant/gate/context"
        before = runs.arrays(job)[gate]
        assert runs.train(corpus, job, setting, max_steps=4).steps == 4
        assert (runs.arrays(job)[gate] != before).any()
        ((expected,),) = tfpronoun.load(job).explain([example])
        tfpronoun.export(job, tmp_path / "export")

    (job / "single_gate.py").write_text("raise SystemExit")
    with pytest.raises(tfpronoun.InputError, match="job: the variant 'single-gate' is not instal"):
        tfpronoun.load(job)
    ((found,),) = tfpronoun.load(tmp_path / "export").explain([example])
    assert found.probabilities == pytest.approx(expected.probabilities, abs=1e-5)
    assert list(found.gates) == ["gate"]


@pytest.mark.parametrize("name", ["dgcm", "masked-lm"])
def test_a_name_cannot_be_taken_twice(name):
    with pytest.raises(ValueError, match="already"):
        layers.register_variant(name)(layers.Baseline)
