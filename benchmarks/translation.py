"""BLEU and chrF of the config `translate`, beside those of OpenNMT-tf's GRU model.

    python -m benchmarks.translation --task translate:en-fr --minutes 15 --output run \\
        --train train.en train.fr --dev dev.en dev.fr --test test.en test.fr

Each trains alone for the same time, on the same lines and subwords, with the same widths, batch
size, dropout and schedule, and translates with a beam of 5. Ours spends some of its time on
validation, and keeps its best checkpoint; the peer spends none, and keeps its last. Run again with
the same --output, only the peer trains.
"""

import argparse
import dataclasses
import json
import os
import pathlib
import subprocess
import sys

import tfpronoun
from benchmarks.speed import contest
from tfpronoun.artifacts.job import Job
from tfpronoun.core.example import Example
from tfpronoun.core.io import files
from tfpronoun.predictors.documents import Beam
from trainer import bleu
from trainer.corpus import Corpus

_PARTS = ("train", "dev", "test")
_PEER_END = 2


def train_ours(flags: argparse.Namespace) -> Job:
    """In a process of its own, as a user would."""
    folder = flags.output
    words = ["--config", "translate", "--task", flags.task, "--job-dir", folder / "job"]
    words += ["--train", folder / "train.tsv", "--dev", folder / "dev.tsv"]
    for setting in (f"train.max_minutes={flags.minutes}", *flags.set):
        words += ["--set", setting]
    subprocess.run([sys.executable, "-m", "tfpronoun", "train", *words], check=True)
    return Job.open(folder / "job")


def run_peer(job: Job, python: str, sources: list[str], flags: argparse.Namespace) -> list[str]:
    """The peer sees only ids: those of the job's own shards, and of the test's sources."""
    import tensorflow as tf

    from tfpronoun.predictors.families import family_of
    from trainer import shards

    reader, folder = family_of(job.config).reader(job), flags.output
    records = (r for entry in enumerate(shards.checksums(job)) for r in shards.read(job, *entry))
    test = reader.encode("source", tf.constant(sources)).to_list()
    lines = {
        "train": [[[*x[:-1].tolist(), _PEER_END] for x in (r.source, r.plain)] for r in records],
        "test": [[*row[:-1], _PEER_END] for row in test],
    }
    (folder / "peer-input.json").write_text(json.dumps(lines))
    spec = dataclasses.asdict(job.config.train) | {
        "learning_rate": flags.peer_rate or job.config.train.learning_rate,
        "model": dataclasses.asdict(job.config.model),
        "vocabulary": {"source": reader.source.size, "target": reader.target.size},
        "narrow": flags.narrow,
        "input": str(folder / "peer-input.json"),
        "output": str(folder / "peer-output.json"),
    }
    command = [python, "-m", "benchmarks.translation_peer", json.dumps(spec)]
    environment = os.environ | contest._KEEP_FREED_MEMORY
    subprocess.run(command, cwd=contest.ROOT, env=environment, check=True)
    tokens = tf.ragged.constant(json.loads((folder / "peer-output.json").read_text()), tf.int32, 1)
    return [text.decode() for text in reader.target.decode(tokens.to_tensor()).numpy()]


def report(language: str, references: list[str], systems: dict[str, list[str]]) -> None:
    """Each score with its 95% interval, from 1,000 resamplings of the test's lines."""
    print(f"{len(references):,} test lines")
    for metric in bleu.metrics(language, references).values():
        for name, translations in systems.items():
            score = metric.corpus_score(translations, None, n_bootstrap=1000)
            print(f"{name:<10}  {score.format(width=1)}")
        print(f"signature   {metric.get_signature()}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--task", required=True, metavar="translate:SOURCE-TARGET")
    for part in _PARTS:
        parser.add_argument(f"--{part}", nargs=2, required=True, metavar=("SOURCE", "TARGET"))
    parser.add_argument("--minutes", type=float, default=15, help="for each model (default: 15)")
    parser.add_argument("--output", type=pathlib.Path, required=True, metavar="DIR")
    parser.add_argument("--set", action="append", default=[], help="a config key, for both models")
    parser.add_argument("--peer-venv", type=pathlib.Path, default=contest.ROOT / ".venv-peer")
    parser.add_argument("--peer-rate", type=float, help="its learning rate (default: ours)")
    parser.add_argument("--narrow", action="store_true", help="give the peer our output layer")
    flags = parser.parse_args()
    flags.output = flags.output.absolute()
    flags.output.mkdir(parents=True, exist_ok=True)
    python = contest.install_peer(flags.peer_venv.absolute())
    for part in _PARTS:
        source, target = getattr(flags, part)
        output = flags.output / f"{part}.tsv"
        tfpronoun.prepare(task=flags.task, source=source, target=target, output=output)

    job = train_ours(flags)
    test = [e for *_, e in Corpus(job.task, [flags.output / "test.tsv"]) if e.source and e.target]
    asked = [Example(example.source, "", example.context) for example in test]
    systems = {"tfpronoun": [x[0].text for x in Beam().search(tfpronoun.load(job.folder), asked)]}
    systems["OpenNMT-tf"] = run_peer(job, python, [example.source for example in test], flags)
    for name, translations in systems.items():
        with files.write_lines(flags.output / f"{name}.txt") as write:
            for translation in translations:
                write(translation)
    report(job.task.target_language, [example.target for example in test], systems)


if __name__ == "__main__":
    main()
