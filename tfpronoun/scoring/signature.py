"""A line that says how scores were made, as sacreBLEU's does. Compare only scores that share it."""

import dataclasses
import hashlib
import json

from tfpronoun.checking.checker import Checker
from tfpronoun.checking.judgement import Judgement
from tfpronoun.core.tasks import Task
from tfpronoun.core.version import __version__
from tfpronoun.scoring.sampling import Sampling
from tfpronoun.scoring.texts import Texts


def signature(task: Task, model: str, checker: Checker, texts: Texts, sampling: Sampling) -> str:
    """`judge` is a digest of the checker's fitted numbers."""
    judgement = Judgement.of(checker.predictor)
    fitted = json.dumps(dataclasses.asdict(judgement.weighing), sort_keys=True)
    fields = {
        "task": task.name,
        "model": model,
        "judge": hashlib.sha256(fitted.encode()).hexdigest()[:8],
        "nouns": "yes" if judgement.finder else "no",
        "nrefs": int(texts.reference is not None),
        "docs": "yes" if texts.doc_ids else "no",
        "unit": sampling.unit,
        "bs": sampling.samples,
        "seed": sampling.seed,
        "version": __version__,
    }
    return "|".join(f"{key}:{value}" for key, value in fields.items())
