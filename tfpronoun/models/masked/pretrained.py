"""Finds or downloads the files of `masked-lm`. Nothing here imports TensorFlow."""

import hashlib
import json
import os
from typing import cast

from absl import logging

from tfpronoun.artifacts.config_file import load_config
from tfpronoun.artifacts.job import SIDES, Job
from tfpronoun.core.config import MASKED_LM, MaskedConfig, MaskedModelConfig
from tfpronoun.core.errors import InputError, RunError
from tfpronoun.core.tasks import Task
from tfpronoun.io import storage
from tfpronoun.io.manifests import read_json
from tfpronoun.process import extras

CONFIG, VOCABULARY, WEIGHTS = FILES = (
    "config.json",
    "sentencepiece.bpe.model",
    "model.safetensors",
)
_END_BYTES = 1 << 22
_SIZES = {"FacebookAI/xlm-roberta-base": "1.1 GB", "FacebookAI/xlm-roberta-large": "2.3 GB"}


def untuned_job(name: str, task: Task | None) -> Job:
    """For `masked-lm` or `masked-lm:FOLDER`."""
    if task is None:
        raise InputError("it needs to be told the task; add --task", name)
    folder = name.partition(":")[2]
    settings = [f"model.pretrained={json.dumps(folder, ensure_ascii=False)}"] if folder else []
    config = load_config(MASKED_LM, [*settings, "model.tuned_layers=0", "search.aim=none"])
    return Job(name, task, config, vocabularies(cast(MaskedConfig, config).model), {}, False)


def vocabularies(config: MaskedModelConfig) -> dict[str, bytes]:
    """Its SentencePiece model, for each side."""
    return dict.fromkeys(SIDES, storage.read_bytes(os.path.join(find(config), VOCABULARY)))


def find(config: MaskedModelConfig) -> str:
    """The local folder with the model's three files. Only a first use needs the network."""
    for module in ("keras_hub", "huggingface_hub", "safetensors"):
        extras.require(module, MASKED_LM, f"{MASKED_LM} needs {module}")
    name = config.pretrained
    is_on_hub = (
        name.count("/") == 1 and name[0].isalnum() and not os.path.exists(name.split("/")[0])
    )
    folder = _download(name) if is_on_hub else name
    for file in FILES:
        if not os.path.isfile(os.path.join(folder, file)):
            raise InputError(f"it has no {file}; give a folder with {', '.join(FILES)}", folder)
    _check_kind(os.path.join(folder, CONFIG))
    return folder


def describe(config: MaskedModelConfig) -> dict[str, str]:
    """Tells these weights from others by their file's two ends: all of it would take seconds."""
    with open(os.path.join(find(config), WEIGHTS), "rb") as stream:
        digest = hashlib.sha256(stream.read(_END_BYTES))
        stream.seek(max(0, os.fstat(stream.fileno()).st_size - _END_BYTES))
        digest.update(stream.read())
    return {
        "name": os.path.basename(os.path.normpath(config.pretrained)),
        "content": digest.hexdigest(),
    }


def find_for(job: Job, config: MaskedModelConfig) -> str:
    """As `find`, and refuses other weights than those that the job was tuned on."""
    if any(e["content"] != describe(config)["content"] for e in job.data.get("pretrained", ())):
        cause = f"it was tuned on other weights than {config.pretrained} now has"
        raise InputError(f"{cause}; name their folder as `pretrained` in its job.json", job.folder)
    return find(config)


def _download(name: str) -> str:
    import huggingface_hub as hub

    try:
        cached = [hub.try_to_load_from_cache(name, file) for file in FILES]
    except ValueError:
        raise InputError("no such folder, and no name of a model on Hugging Face", name) from None
    if all(isinstance(path, str) for path in cached):
        return os.path.dirname(str(cached[0]))
    size = _SIZES.get(name, "size unknown")
    logging.warning(
        "downloading %s (%s) from Hugging Face into %s, once",
        name,
        size,
        hub.constants.HF_HUB_CACHE,
    )
    try:
        return os.path.dirname([hub.hf_hub_download(name, file) for file in FILES][-1])
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        detail = " ".join(str(error).split())[:160]
        raise RunError(
            f"{name} could not be downloaded ({detail}); try again, or put {', '.join(FILES)} "
            f"in a folder and give --model {MASKED_LM}:FOLDER"
        ) from error


def _check_kind(path: str) -> None:
    """KerasHub would also take a Keras config, which can name classes to run."""
    described = read_json(path)
    is_ours = isinstance(described, dict) and described.get("model_type") == "xlm-roberta"
    if not is_ours or {"class_name", "registered_name"} & described.keys():
        raise InputError("this is not an XLM-RoBERTa model in Hugging Face's format", path)
