"""`selfcheck` passes a right update, and names the part of a wrong one."""

import dataclasses

import numpy as np
import pytest

from tfpronoun.workflows.demo import selfcheck, update
from trainer.step import TrainStep

SMALL = "model.variant=baseline"


@pytest.fixture(scope="module")
def reference():
    return update.take_update("CPU:0", SMALL)


def faults(found, reference):
    passed, detail = update.compare(found, reference)
    return [] if passed else [fault.split()[0] for fault in detail.split("; ")]


@pytest.mark.slow
def test_another_precision_and_optimizer_pass(reference):
    found = update.take_update(
        "CPU:0", SMALL, "train.precision=bfloat16", "train.optimizer=adadelta"
    )
    assert found.loss != reference.loss
    assert faults(found, reference) == []


@pytest.mark.slow
def test_a_step_that_clips_wrongly_with_a_faulty_optimizer_fails(reference, monkeypatch):
    class Faulty(TrainStep):
        def __init__(self, model, config, *arguments, **options):
            super().__init__(model, dataclasses.replace(config, clip_norm=9), *arguments, **options)
            apply = self.optimizer.apply
            self.optimizer.apply = lambda gradients, rate, count: apply(gradients, rate, count + 1)

    monkeypatch.setattr(update, "TrainStep", Faulty)
    assert faults(update.take_update("CPU:0", SMALL), reference) == ["clipping", "weights"]


@pytest.mark.parametrize("factor", [-1, 0.9, np.nan])
@pytest.mark.parametrize(
    ("field", "part"),
    [("clipped", "gradients"), ("slot_changes", "slots"), ("weight_changes", "weights")],
)
def test_any_one_wrong_tensor_fails(reference, monkeypatch, field, part, factor):
    """A gradient of the wrong sign leaves the loss and the norm as they were."""
    right = reference.weight_changes, reference.slot_changes
    monkeypatch.setattr(update, "_optimize_on_cpu", lambda _: right)
    assert faults(reference, reference) == []
    arrays = getattr(reference, field)
    for name, array in arrays.items():
        found = dataclasses.replace(reference, **{field: arrays | {name: array * factor}})
        assert part in faults(found, reference), name


def test_a_wrong_update_fails_the_command(reference, monkeypatch):
    wrong = dataclasses.replace(reference, loss=2 * reference.loss)
    monkeypatch.setattr(selfcheck, "_reference", lambda: reference)
    monkeypatch.setattr(
        selfcheck, "take_update", lambda _, setting: wrong if "xla" in setting else reference
    )
    monkeypatch.setattr(selfcheck, "_train_and_export", lambda: (True, ""))
    verdicts = selfcheck.run_checks(allow_cpu=True)
    assert [(name, detail) for verdict, name, detail in verdicts if verdict == "FAILED"] == [
        ("an update with train.xla=true", "loss off by 100.00% (over 2.0%)")
    ]
