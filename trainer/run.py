"""`train`: takes the job directory, checks all input, and only then starts TensorFlow."""

import contextlib
import dataclasses
import os
from collections.abc import Sequence

from absl import logging

from export.versions import check_destination, export
from tfpronoun.artifacts import names
from tfpronoun.artifacts.config_file import load_config, origin_of
from tfpronoun.artifacts.job import Job
from tfpronoun.artifacts.teacher_scores import TeacherScores
from tfpronoun.core.errors import RunError
from tfpronoun.core.io import storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.process import devices, runtime
from tfpronoun.core.tasks import Task, require_classes
from tfpronoun.data.tasks import load_task
from tfpronoun.predictors.families import family_of
from trainer import jobdir
from trainer.corpus import Corpus
from trainer.progress import Outcome
from trainer.roles import is_chief


def train(
    *,
    config: Path,
    task: Task | Path,
    train: Sequence[Path],
    dev: Sequence[Path],
    job_dir: Path,
    settings: Sequence[str] = (),
    train_doc_ids: Sequence[Path] = (),
    dev_doc_ids: Sequence[Path] = (),
    init_from: Path | None = None,
    teacher: Path | None = None,
    export_dir: Path | None = None,
    tensorboard_dir: Path | None = None,
    profile: tuple[int, int] | None = None,
) -> Outcome:
    """Trains a model in `job_dir`, or goes on with the run that is there.

    The arguments are the flags of `tfpronoun train`; `settings` are those of `--set`.
    """
    init_from = init_from and names.folder_of(init_from)
    folder, task = os.fspath(job_dir), load_task(task)
    wanted = load_config(config, settings)
    for doubt in wanted.train.doubts():
        logging.warning("%s", doubt)
    if teacher is not None:
        require_classes(task)
    if wanted.train.require_gpu:  # Before any download or data: the machine is paid for.
        _require_gpu()
    chief = is_chief()
    if export_dir is not None:
        check_destination(export_dir)
    with contextlib.ExitStack() as stack:
        if chief:
            stack.enter_context(jobdir.claim(folder))
        origin = origin_of(config, settings)
        settings = [*jobdir.kept_settings(folder, origin), *settings]
        wanted = family_of(wanted).pinned(load_config(config, settings))

        def opened(paths: Sequence[Path]) -> list[Path]:
            return [stack.enter_context(storage.rereadable(p)) for p in storage.listed(paths)]

        corpora = {
            "train": Corpus(task, opened(train), doc_ids=opened(train_doc_ids)),
            "dev": Corpus(task, opened(dev), doc_ids=opened(dev_doc_ids)),
        }
        if teacher is not None:
            scores = TeacherScores.read(teacher, task)
            corpora["train"] = dataclasses.replace(corpora["train"], teacher=scores)
        plan = jobdir.plan(folder, task, wanted, corpora, init_from)
        plan = dataclasses.replace(plan, origin=origin)
        if plan.whole_text and task.classes:
            logging.warning(
                "a pronoun task's files are tokenised, so this model will read and write tokenised "
                "text; for text as it is, prepare and train with --task translate:%s-%s",
                *(task.source_language, task.target_language),
            )

        runtime.start_tensorflow()
        runtime.divide_cores(wanted.train.lanes)
        from tfpronoun.layers.registry import variant_names
        from trainer.cluster import Cluster
        from trainer.course import job_course
        from trainer.loop import Trainer
        from trainer.staging import set_up
        from trainer.vocabulary import notice_unknown

        load_config(config, settings, variant_names())  # The variants are known only now.
        cluster = stack.enter_context(Cluster.join())
        with cluster.chief_first():
            if chief:
                if export_dir is not None:
                    storage.make_folder(export_dir)  # If this fails, it had better be now.
                if init_from and not storage.exists(plan.checkpoint("last")):
                    notice_unknown(plan, corpora["train"])
                set_up(plan, corpora["train"])
        logs = os.fspath(tensorboard_dir or storage.join(folder, "tensorboard"))
        course = job_course(Job.open(folder), cluster, corpora["dev"], init_from)
        outcome = Trainer(course, cluster, logs, profile).run()
        with cluster.chief_first():
            if chief and export_dir is not None and not outcome.signal:
                logging.info("exported %s", export(names.as_path(folder), export_dir))
        return outcome


def _require_gpu() -> None:
    runtime.start_tensorflow()
    if not devices.gpus():
        raise RunError(f"train.require_gpu is set, but no GPU is visible: {devices.why_no_gpu()}")
