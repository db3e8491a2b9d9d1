"""A pretrained model's files from Hugging Face, at a fixed revision."""

import logging as python_logging
import os
import textwrap

import huggingface_hub as hub
from absl import logging

from tfpronoun.core.errors import InputError, RunError, TemporaryError
from tfpronoun.xlmr.releases import RELEASES


def cached(name: str, files: tuple[str, ...]) -> list[str]:
    """The cache's folders that have all these files, the pinned revision's first.

    The other is `main`, which earlier releases downloaded: a job may have been tuned on it.
    """
    folders = []
    for revision in (_revision(name), "main"):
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
    return name not in RELEASES or os.path.basename(folder) == _revision(name)


def download(name: str, files: tuple[str, ...]) -> str:
    """Gives the files' folder in the cache."""
    revision, size = _revision(name), RELEASES[name].size if name in RELEASES else "size unknown"
    cache = hub.constants.HF_HUB_CACHE
    logging.warning("downloading %s (%s) from Hugging Face into %s, once", name, size, cache)
    python_logging.getLogger("httpx2").setLevel(python_logging.WARNING)  # It logs each request.
    try:
        paths = [hub.hf_hub_download(name, file, revision=revision) for file in files]
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        detail = textwrap.shorten(str(error), 240, placeholder=" …")
        use = "name that folder in its place"
        if name in RELEASES:
            use = f"run the same command with {RELEASES[name].variable}=FOLDER in the environment"
        raise (TemporaryError if _may_pass(error) else RunError)(
            f"{name} could not be downloaded ({detail}); try again, or put its files "
            f"{', '.join(files)} (revision {revision[:7]}) in a folder, and {use}"
        ) from error
    return os.path.dirname(paths[0])


def _may_pass(error: BaseException) -> bool:
    """Whether it is the network or a busy server, and not offline mode, a refusal or the disk."""
    if isinstance(error, hub.errors.LocalEntryNotFoundError):
        return error.__cause__ is not None and _may_pass(error.__cause__)
    if isinstance(error, hub.errors.HfHubHTTPError):
        return error.response.status_code in (408, 429) or error.response.status_code >= 500
    if isinstance(error, hub.errors.OfflineModeIsEnabled | ValueError):
        return False
    # What is no OSError comes from the HTTP library.
    return isinstance(error, ConnectionError | TimeoutError) or not isinstance(error, OSError)


def _revision(name: str) -> str:
    return RELEASES[name].revision if name in RELEASES else "main"
