"""A pretrained model's files from Hugging Face, at a fixed revision."""

import logging as python_logging
import os
from typing import NamedTuple

import huggingface_hub as hub
from absl import logging
from huggingface_hub.utils import tqdm

from tfpronoun.core.config import MASKED_LM
from tfpronoun.core.errors import InputError, RunError


class _Release(NamedTuple):
    revision: str
    size: str


_PINNED = {
    "FacebookAI/xlm-roberta-base": _Release("e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", "1.1 GB"),
    "FacebookAI/xlm-roberta-large": _Release("c23d21b0620b635a76227c604d44e43a9f0ee389", "2.3 GB"),
}
_UNPINNED = _Release("main", "size unknown")


class _Bar(tqdm):
    """The hub's client draws a second bar for the bytes in transit, unless the first takes them."""

    def update_transfer(self, count: int) -> None:
        """Only the bytes that have been written are shown."""

    def set_transfer_postfix_str(self, text: str, refresh: bool = False) -> None:
        """And only their speed."""


def cached(name: str, files: tuple[str, ...]) -> list[str]:
    """The cache's folders that have all these files, the pinned revision's first.

    The other is `main`, which earlier releases downloaded: a job may have been tuned on it.
    """
    folders = []
    for revision in (_PINNED.get(name, _UNPINNED).revision, "main"):
        try:
            paths = [hub.try_to_load_from_cache(name, file, revision=revision) for file in files]
        except ValueError:
            cause = "no such folder, and no name of a model on Hugging Face"
            raise InputError(cause, name) from None
        if all(isinstance(path, str) for path in paths):
            folders.append(os.path.dirname(str(paths[0])))
    return list(dict.fromkeys(folders))


def is_wanted(name: str, folder: str) -> bool:
    """Whether a folder of the cache has what `download` would fetch."""
    return name not in _PINNED or os.path.basename(folder) == _PINNED[name].revision


def download(name: str, files: tuple[str, ...]) -> str:
    """Gives the files' folder in the cache. The last file is the large one, and has the bar."""
    revision, size = _PINNED.get(name, _UNPINNED)
    cache = hub.constants.HF_HUB_CACHE
    logging.warning("downloading %s (%s) from Hugging Face into %s, once", name, size, cache)
    python_logging.getLogger("httpx2").setLevel(python_logging.WARNING)  # It logs each request.
    try:
        with hub.utils.disable_progress_bars():
            for file in files[:-1]:
                hub.hf_hub_download(name, file, revision=revision)
        path = hub.hf_hub_download(name, files[-1], revision=revision, tqdm_class=_Bar)
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        detail = " ".join(str(error).split())[:160]
        raise RunError(
            f"{name} could not be downloaded ({detail}); try again, or put {', '.join(files)} "
            f"in a folder and give --model {MASKED_LM}:FOLDER"
        ) from error
    return os.path.dirname(path)
