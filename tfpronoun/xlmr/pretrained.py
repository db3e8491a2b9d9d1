"""Finds or downloads the files of `masked-lm`. Nothing here imports TensorFlow."""

import hashlib
import json
import os
from collections.abc import Iterator
from typing import cast

from tfpronoun.artifacts import names
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.artifacts.job import SIDES, Job
from tfpronoun.core.config import MASKED_LM, MaskedConfig, MaskedModelConfig
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.core.io.manifests import read_json
from tfpronoun.core.tasks import Task
from tfpronoun.xlmr.releases import BASE, LARGE, RELEASES, Release

CONFIG, VOCABULARY, WEIGHTS = FILES = (
    "config.json",
    "sentencepiece.bpe.model",
    "model.safetensors",
)
_END_BYTES = 1 << 22


def untuned_job(name: str, task: Task | None) -> Job:
    """For one of `names.UNTUNED`, or that and `:FOLDER`."""
    if task is None:
        raise InputError("it needs to be told the task; add --task", name)
    stem, _, folder = name.partition(":")
    settings = ["model.tuned_layers=0", "search.aim=none"]
    source = folder
    if release := {names.BASE: BASE, names.LARGE: LARGE}.get(stem):
        source = folder or release.name
    if source:
        settings.append(f"model.pretrained={json.dumps(source, ensure_ascii=False)}")
    config = cast(MaskedConfig, load_config(MASKED_LM, settings))
    if release and folder:
        _check_shape(find(config.model), release)
    return Job(name, task, config, vocabularies(config.model), {}, False)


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


def find_base() -> str:
    """The local folder of XLM-RoBERTa base."""
    return _checked(next(_folders(BASE.name)))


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
    if (release := RELEASES.get(config.pretrained)) and os.getenv(release.variable):
        cause = f"{job.folder} was tuned on other weights than these, from {release.variable}"
        advice = f"take {WEIGHTS} of {release.name} (revision {release.revision[:7]}) unchanged"
        raise InputError(f"{cause}; {advice}", folder)
    cause = f"it was tuned on other weights than {config.pretrained} now has"
    raise InputError(f"{cause}; name their folder as `pretrained` in its job.json", job.folder)


def _folders(name: str) -> Iterator[str]:
    """The user's folder; or the hub model's cached revisions, and then the pinned one."""
    if (release := RELEASES.get(name)) and (copy := os.getenv(release.variable)):
        try:
            _check_shape(_checked(copy := os.path.expanduser(copy)), release)
        except InputError as error:
            raise InputError(f"{error.cause}, as {release.variable}", error.path) from None
        yield copy
        return
    is_on_hub = (
        name.count("/") == 1 and name[0].isalnum() and not os.path.exists(name.split("/")[0])
    )
    if not is_on_hub:
        yield name
        return
    from tfpronoun.xlmr import hub

    yield from (cached := hub.cached(name, FILES))
    if not any(hub.is_wanted(name, folder) for folder in cached):
        yield hub.download(name, FILES)


def _checked(folder: str) -> str:
    for file in FILES:
        if not os.path.isfile(os.path.join(folder, file)):
            raise InputError(f"it has no {file}; give a folder with {', '.join(FILES)}", folder)
    _check_kind(os.path.join(folder, CONFIG))
    return folder


def _check_shape(folder: str, release: Release) -> None:
    """A release's name never stands for another model."""
    described = read_json(os.path.join(folder, CONFIG))
    layers, width = described.get("num_hidden_layers"), described.get("hidden_size")
    if (layers, width) != release.shape:
        cause = f"this model has {layers} layers of width {width}, so it is not {release.name}"
        raise InputError(f"{cause}; give a folder with that model", folder)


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
