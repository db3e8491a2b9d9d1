"""The demo: a model with context against one without, on a generated corpus."""

import dataclasses
import shlex

from absl import logging

from tfpronoun.core.io import storage
from tfpronoun.data.taskfile import Line, read_task_file, with_context
from tfpronoun.data.tasks import load_task
from tfpronoun.evaluation.evaluate import evaluate
from tfpronoun.evaluation.scores import Scores
from tfpronoun.languages import writing
from tfpronoun.predictors.loading import load
from tfpronoun.workflows.demo.corpus import FILES, TASK, CorpusPaths, needs_context, write_corpus
from tfpronoun.workflows.predict import predict_file
from trainer import ownership
from trainer.run import train

_VARIANTS = ("baseline", "dgcm")
_YOUR_DATA = """\
With your own parallel documents:
  tfpronoun prepare --task en-fr-2015 --source text.en --target text.fr \\
      --doc-ids text.doc-ids --output all.tsv
  tfpronoun split --input all.tsv --output-dir data
  tfpronoun train --config cpu --task en-fr-2015 \\
      --train data/train.tsv --dev data/dev.tsv --job-dir job
  tfpronoun predict --model job --input data/test.tsv --output predicted.tsv
  tfpronoun evaluate --task en-fr-2015 --gold data/test.tsv --predictions predicted.tsv"""


@dataclasses.dataclass(frozen=True)
class Trial:
    """One variant's results on the test sentences."""

    scores: Scores
    context_accuracy: float
    """In percent, on the pronouns that depend on the previous sentence."""
    lines: list[Line]


def demo(output: storage.Path = "tfpronoun-demo") -> str:
    """Runs the demo in a folder, which it leaves behind, and gives the report."""
    _check_folder(output)
    corpus = write_corpus(storage.join(output, "data"))
    trials = {variant: try_variant(variant, corpus, output) for variant in _VARIANTS}
    table = [f"{'':<10}{'pronouns that need context':>28}{'all pronouns':>15}{'macro recall':>15}"]
    table += [
        f"{name:<10}{t.context_accuracy:>27.1f}%{t.scores.accuracy:>14.1f}%"
        f"{t.scores.official:>15.1f}"
        for name, t in trials.items()
    ]
    model, test = (shlex.quote(path) for path in (storage.join(output, "dgcm"), corpus.test))
    sections = [
        "SYNTHETIC corpus, scored on sentences that neither model saw.\n"
        "Chance is 50% where context is needed. Real text is far harder.",
        "\n".join(table),
        *_examples(corpus, trials),
        f"The corpus, both models and their predictions are in {output}. Try:\n"
        f"  tfpronoun predict --model {model} --input {test} --format text\n"
        f"  tensorboard --logdir {shlex.quote(str(output))}",
        _YOUR_DATA,
    ]
    return "\n\n".join(sections)


def _check_folder(output: storage.Path) -> None:
    """Only the files of an earlier demo may be replaced."""
    for name, mark in FILES.items():
        ownership.check_output(storage.join(output, "data", name), mark)
    for job in (storage.join(output, variant) for variant in _VARIANTS):
        ownership.check_job_dir(job)
        ownership.check_output(f"{job}-predictions.tsv", FILES["synthetic-test.tsv"])


def try_variant(variant: str, corpus: CorpusPaths, folder: storage.Path, *settings: str) -> Trial:
    """Trains a variant in `folder`, unless that is done, and tests it."""
    logging.info("== training %s on the synthetic corpus", variant)
    job, predictions = (storage.join(folder, variant + end) for end in ("", "-predictions.tsv"))
    outcome = train(
        config="tiny",
        settings=[f"model.variant={variant}", *settings],
        task=TASK,
        train=[corpus.train],
        dev=[corpus.dev],
        job_dir=job,
    )
    if outcome.signal:
        raise KeyboardInterrupt
    predict_file(load(job), corpus.test, predictions)
    lines = list(read_task_file(predictions))
    hits = [
        right == given
        for gold, line in zip(read_task_file(corpus.test), lines, strict=True)
        if needs_context(gold)
        for right, given in zip(gold.classes, line.classes, strict=True)
    ]
    return Trial(evaluate(TASK, corpus.test, predictions), 100 * sum(hits) / len(hits), lines)


def _examples(corpus: CorpusPaths, trials: dict[str, Trial]) -> list[str]:
    """The first test sentence that occurs after nouns of both genders, whoever gets it right."""
    language = load_task(TASK).target_language
    rows = list(enumerate(with_context(read_task_file(corpus.test))))
    first = next(line for _, (line, _) in rows if needs_context(line))
    shown = []
    for index, (gold, example) in rows:
        if gold.source == first.source:
            english = writing.detokenize(f"{example.context} {example.source}", "en")
            before = writing.detokenize(example.target_context, language)
            parts = [english]
            for name, trial in trials.items():
                classes = trial.lines[index].classes
                verdict = "right" if classes == gold.classes else "WRONG"
                french = writing.finish(gold.target, classes, language)
                parts.append(f"  {name:<9}{verdict}  {before} {french}")
            shown.append("\n".join(parts))
    return shown
