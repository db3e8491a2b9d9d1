"""Train a model. If you run the same command again, it goes on where it stopped."""

import argparse
import os

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import encoding_flag
from tfpronoun.core.process import command


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags, for `tfpronoun train` too."""
    files: dict = {"nargs": "+", "action": "extend", "required": True, "metavar": "FILE"}
    configs = "tiny, cpu, pronouns, paper, translate, masked-lm, or a YAML file"
    parser.add_argument("--config", required=True, metavar="NAME|FILE", help=configs)
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="changes one key of the config, such as model.variant=ccm; may be repeated",
    )
    tasks = "a task's name, a task's YAML file, or two languages as in translate:en-it"
    parser.add_argument("--task", required=True, help=tasks)
    parser.add_argument("--train", **files, help="task files to learn from")
    parser.add_argument("--dev", **files, help="task files on which the best checkpoint is chosen")
    for role in ("train", "dev"):
        parser.add_argument(
            f"--{role}-doc-ids",
            nargs="+",
            action="extend",
            default=[],
            metavar="FILE",
            help=f"document ids, one file for each of --{role} (default: those in it or beside it)",
        )
    parser.add_argument(
        "--job-dir",
        "--job_dir",
        metavar="DIR",
        help="where the model is kept (default: $AIP_CHECKPOINT_DIR, else $AIP_MODEL_DIR)",
    )
    parser.add_argument(
        "--init-from", metavar="JOB_DIR", help="start from that job's vocabulary and best weights"
    )
    parser.add_argument("--teacher", metavar="FILE", help="probabilities from `tfpronoun teach`")
    parser.add_argument(
        "--export-dir",
        metavar="DIR",
        help="export the best checkpoint there at the end (default: $AIP_MODEL_DIR, else nowhere)",
    )
    parser.add_argument(
        "--tensorboard-dir",
        metavar="DIR",
        help="default: $AIP_TENSORBOARD_LOG_DIR, else tensorboard/ in the job directory",
    )
    parser.add_argument(
        "--profile", type=_steps, metavar="FIRST,LAST", help="profile these steps for TensorBoard"
    )


def _steps(text: str) -> tuple[int, int]:
    first, _, last = text.partition(",")
    if not (first.isdecimal() and last.isdecimal() and 0 < int(first) <= int(last)):
        raise argparse.ArgumentTypeError(f"expected two step numbers such as 20,25, not {text!r}")
    return int(first), int(last)


def run(flags: argparse.Namespace) -> int:
    """Trains, and gives the exit status. Vertex AI's variables stand in for missing folders."""
    from trainer.run import train

    job_dir = flags.job_dir or os.getenv("AIP_CHECKPOINT_DIR") or os.getenv("AIP_MODEL_DIR")
    if not job_dir:
        raise InputError("no job directory; give --job-dir, or set AIP_CHECKPOINT_DIR")
    outcome = train(
        config=flags.config,
        settings=flags.set,
        task=flags.task,
        train=flags.train,
        dev=flags.dev,
        train_doc_ids=flags.train_doc_ids,
        dev_doc_ids=flags.dev_doc_ids,
        job_dir=job_dir,
        init_from=flags.init_from,
        teacher=flags.teacher,
        export_dir=flags.export_dir or os.getenv("AIP_MODEL_DIR") or None,
        tensorboard_dir=flags.tensorboard_dir or os.getenv("AIP_TENSORBOARD_LOG_DIR"),
        profile=flags.profile,
    )
    return 128 + outcome.signal if outcome.signal else 0


if __name__ == "__main__":
    command.run("python -m trainer.task", __doc__, *encoding_flag.added(add_flags, run))
