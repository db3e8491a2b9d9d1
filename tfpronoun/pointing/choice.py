"""Which pointer a job has, and which pretrained model that one reads."""

from typing import NamedTuple

from tfpronoun.artifacts import judge_files
from tfpronoun.artifacts.job import Job
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.pointing import runtime
from tfpronoun.xlmr import releases
from tfpronoun.xlmr.weights import Weights


class Choice(NamedTuple):
    """The pointer's arrays."""

    arrays: runtime.Arrays
    reads_base: bool
    """Whether XLM-RoBERTa base must be opened beside the job's own model."""


def pointer_of(job: Job, weights: Weights) -> Choice | None:
    """The job's own. Without one, the base and the large model have the package's."""
    shape = depth, width = len(weights.layers), weights.table.shape[1]
    names = list(runtime.shapes(0, 0, 0))
    if path := judge_files.own_file(job, judge_files.POINTER):
        arrays = judge_files.read_pointer(path, names)
        wanted = runtime.shapes(
            arrays["bias"].size, width, runtime.count_looks(depth, weights.heads)
        )
        if {name: array.shape for name, array in arrays.items()} != wanted:
            raise InputError("it was trained over another pretrained model; train it again", path)
        return Choice(arrays, reads_base=False)
    if shape not in (releases.BASE.shape, releases.LARGE.shape):
        return None
    arrays = judge_files.read_pointer(storage.join(judge_files.SHIPPED, judge_files.POINTER), names)
    return Choice(arrays, reads_base=shape != releases.BASE.shape)
