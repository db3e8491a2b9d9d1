"""Finds or downloads the files of `masked-lm`. Nothing here imports TensorFlow."""

import hashlib
import json
import os
from collections.abc import Iterator
from typing import cast

from absl import logging

from tfpronoun.artifacts import names
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.artifacts.job import SIDES, Job
from tfpronoun.core.config import MASKED_LM, MaskedConfig, MaskedModelConfig
from tfpronoun.core.errors import InputError, RunError
from tfpronoun.core.tasks import Task
from tfpronoun.io import storage
from tfpronoun.io.manifests import read_json

CONFIG, VOCABULARY, WEIGHTS = FILES = (
    "config.json",
    "sentencepiece.bpe.model",
    "model.safetensors",
)
_LARGE = "FacebookAI/xlm-roberta-large"
_END_BYTES = 1 << 22


def untuned_job(name: str, task: Task | None) -> Job:
    """For one of `names.UNTUNED`, or that and `:FOLDER`."""
    if task is None:
        raise InputError("it needs to be told the task; add --task", name)
    stem, _, folder = name.partition(":")
    settings = ["model.tuned_layers=0", "search.aim=none"]
    if stem != MASKED_LM:
        settings.append("model.context_sentences=1")
    if source := folder or (_LARGE if stem == names.LARGE else None):
        settings.append(f"model.pretrained={json.dumps(source, ensure_ascii=False)}")
    config = cast(MaskedConfig, load_config(MASKED_LM, settings))
    try:
        return Job(name, task, config, vocabularies(config.model), {}, False)
    except RunError as error:
        if source != _LARGE or folder:
            raise
        logging.warning("%s. Going on with %s", error, names.BASE)
        return untuned_job(names.BASE, task)


def vocabularies(config: MaskedModelConfig) -> dict[str, bytes]:
    """Its SentencePiece model, for each side."""
    return dict.fromkeys(SIDES, storage.read_bytes(os.path.join(find(config), VOCABULARY)))


def vocabulary_of(job: Job) -> bytes:
    """The job's own SentencePiece model, or for a packed job the pretrained model's."""
    if job.vocabularies:
        return job.vocabularies["source"]
    path = os.path.join(find_for(job, cast(MaskedConfig, job.config).model), VOCABULARY)
    if not job.is_borrowed(stored := storage.read_bytes(path)):
        raise InputError(f"{job.folder} was tuned with another vocabulary; get it again", path)
    return stored


def find(config: MaskedModelConfig) -> str:
    """The local folder with the model's three files. Only a first use needs the network."""
    return _checked(next(_folders(config.pretrained)))


def describe(config: MaskedModelConfig) -> dict[str, str]:
    """What a job records of the weights that it is tuned on."""
    return {
        "name": os.path.basename(os.path.normpath(config.pretrained)),
        "content": _digest(find(config)),
    }


def find_for(job: Job, config: MaskedModelConfig) -> str:
    """As `find`, and refuses other weights than those that the job was tuned on."""
    for folder in map(_checked, _folders(config.pretrained)):
        if all(entry["content"] == _digest(folder) for entry in job.data.get("pretrained", ())):
            return folder
    cause = f"it was tuned on other weights than {config.pretrained} now has"
    raise InputError(f"{cause}; name their folder as `pretrained` in its job.json", job.folder)


def _folders(name: str) -> Iterator[str]:
    """The folder of that name; or the hub model's cached revisions, and then the pinned one."""
    is_on_hub = (
        name.count("/") == 1 and name[0].isalnum() and not os.path.exists(name.split("/")[0])
    )
    if not is_on_hub:
        yield name
        return
    from tfpronoun.models.masked import hub

    yield from (cached := hub.cached(name, FILES))
    if not any(hub.is_wanted(name, folder) for folder in cached):
        yield hub.download(name, FILES)


def _checked(folder: str) -> str:
    for file in FILES:
        if not os.path.isfile(os.path.join(folder, file)):
            raise InputError(f"it has no {file}; give a folder with {', '.join(FILES)}", folder)
    _check_kind(os.path.join(folder, CONFIG))
    return folder


def _digest(folder: str) -> str:
    """Tells these weights from others by their file's two ends: all of it would take seconds."""
    with open(os.path.join(folder, WEIGHTS), "rb") as stream:
        digest = hashlib.sha256(stream.read(_END_BYTES))
        stream.seek(max(0, os.fstat(stream.fileno()).st_size - _END_BYTES))
        digest.update(stream.read())
    return digest.hexdigest()


def _check_kind(path: str) -> None:
    described = read_json(path)
    if not isinstance(described, dict) or described.get("model_type") != "xlm-roberta":
        raise InputError("this is not an XLM-RoBERTa model in Hugging Face's format", path)
