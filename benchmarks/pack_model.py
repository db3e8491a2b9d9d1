"""Copies a job into the package: what `load` needs of it, with its weights in half precision.

A `masked-lm` job is packed without its vocabulary, which is the pretrained model's.
"""

import argparse
import dataclasses
import json
import os
import shutil
import zipfile

import numpy as np

from tfpronoun.artifacts.checkpoint_file import WEIGHTS, write_checkpoint
from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import MaskedConfig
from tfpronoun.core.errors import InputError
from tfpronoun.xlmr import pretrained as pretrained_files

MOST_BYTES = 5_000_000
"""Of a packed `masked-lm` job."""
_HEADERS = 100_000


def pack(folder: str, output: str, pretrained: str | None = None) -> None:
    """`pretrained` is another name for the weights that the job was tuned on."""
    job = Job.open(folder)
    if os.path.exists(os.path.join(output, "checkpoints", "last.npz")):
        raise InputError("this is a job that can be resumed; pack into another folder", output)
    packed, best = dataclasses.replace(job, folder=output), job.checkpoint("best")
    if not os.path.exists(best):
        raise InputError("it has no best checkpoint; train it to its end first", folder)
    with np.load(best) as stored, zipfile.ZipFile(best) as archive:
        arrays = {x: stored[x].astype(np.float16) for x in stored if x.startswith(WEIGHTS)}
        progress = json.loads(archive.read("header.json"))["progress"]
    if isinstance(job.config, MaskedConfig):
        if (size := sum(x.nbytes for x in arrays.values()) + _HEADERS) > MOST_BYTES:
            cause = f"it would take {size / 1e6:.1f} MB, of at most {MOST_BYTES / 1e6:g}"
            raise InputError(f"{cause}; train it with a low model.rank", folder)
        name = pretrained or job.config.model.pretrained
        if os.path.isabs(name):
            cause = f"it names a folder of this machine, {name}"
            raise InputError(f"{cause}; give the name on Hugging Face with --pretrained", folder)
        model = dataclasses.replace(job.config.model, pretrained=name)
        config = dataclasses.replace(job.config, model=model)
        packed = dataclasses.replace(packed, config=config).without_vocabularies()
        pretrained_files.vocabulary_of(packed)  # Refuses other weights, and another vocabulary.
        shutil.rmtree(os.path.join(output, "vocabulary"), ignore_errors=True)
    write_checkpoint(packed.checkpoint("best"), arrays, progress)
    packed.write()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pack_model", description=__doc__)
    parser.add_argument("job")
    parser.add_argument("folder", help="such as tfpronoun/trained/en-fr-small")
    parser.add_argument("--pretrained", help="the name on Hugging Face, if tuned from a folder")
    flags = parser.parse_args()
    try:
        pack(flags.job, flags.folder, flags.pretrained)
    except InputError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
