"""Copies a job into the package: what `load` needs of it, with its weights in half precision."""

import argparse
import dataclasses
import json
import zipfile

import numpy as np

from tfpronoun.artifacts.checkpoint_file import WEIGHTS, write_checkpoint
from tfpronoun.artifacts.job import Job


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pack_model", description=__doc__)
    parser.add_argument("job")
    parser.add_argument("folder", help="such as tfpronoun/trained/en-fr-small")
    flags = parser.parse_args()
    job = Job.open(flags.job)
    packed, best = dataclasses.replace(job, folder=flags.folder), job.checkpoint("best")
    with np.load(best) as stored, zipfile.ZipFile(best) as archive:
        arrays = {x: stored[x].astype(np.float16) for x in stored if x.startswith(WEIGHTS)}
        progress = json.loads(archive.read("header.json"))["progress"]
    write_checkpoint(packed.checkpoint("best"), arrays, progress)
    packed.write()


if __name__ == "__main__":
    main()
