"""Trains the pointer that finds antecedents. Run again with the same flags, it goes on."""

import argparse
import dataclasses
import functools
import zlib

from tfpronoun.artifacts.job import MANIFEST
from tfpronoun.core.config import TrainConfig
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import schema, storage
from tfpronoun.core.process import command, runtime
from tfpronoun.xlmr import pretrained
from tfpronoun.xlmr.encoder import Encoder
from trainer import jobdir
from trainer.pointer.examples import read_examples


@dataclasses.dataclass(frozen=True)
class _Recipe:
    units: int = dataclasses.field(metadata={"ge": 1})
    train: TrainConfig


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    parser.add_argument("--config", required=True, help="such as configs/recipes/pointer.yaml")
    parser.add_argument("--train", nargs="+", required=True, help="files of pronouns to learn from")
    parser.add_argument("--dev", required=True, help="one on which the best checkpoint is chosen")
    parser.add_argument("--job-dir", required=True, help="the result is its checkpoints/best.npz")
    parser.add_argument("--pretrained", help="a folder (default: XLM-RoBERTa base)")


def _check_folder(folder: str) -> None:
    """A run's first file is in `states`."""
    if (names := storage.list_folder(folder)) and ("states" not in names or MANIFEST in names):
        raise InputError("this holds something else than a pointer's run; use a new folder", folder)


def run(flags: argparse.Namespace) -> int:
    """Trains, and gives the exit status."""
    recipe, folder = schema.build(_Recipe, schema.read_document(flags.config)), flags.job_dir
    with jobdir.claim(folder, _check_folder):
        encoder = Encoder(flags.pretrained or pretrained.find_base())
        cache = (
            f"{folder}/states/{zlib.crc32(encoder.weights.layers[0]['key_weight'].tobytes()):08x}"
        )
        train = [one for path in flags.train for one in read_examples(path, encoder, cache)]
        dev = read_examples(flags.dev, encoder, cache)
        runtime.start_tensorflow()
        import keras

        from trainer.cluster import Cluster
        from trainer.course import Course
        from trainer.loop import Trainer
        from trainer.pointer.course import PointerNetwork, PointerValidation, stream

        with Cluster.join() as cluster:
            keras.utils.set_random_seed(recipe.train.seed)
            with cluster.strategy.scope():
                model = PointerNetwork(recipe.units, train)
            settings = {"model.variant": "pointer", **schema.flatten(recipe)}
            batches = functools.partial(stream, train, recipe.train)
            validation = PointerValidation(model.pointer, dev)
            course = Course(folder, recipe.train, settings, model, batches, validation)
            outcome = Trainer(course, cluster, storage.join(folder, "tensorboard")).run()
    return 128 + outcome.signal if outcome.signal else 0


if __name__ == "__main__":
    command.run("python -m trainer.pointer", __doc__, add_flags, run)
