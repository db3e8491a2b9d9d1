"""What differs between families of models. TensorFlow is imported only by what builds."""

import abc
from typing import TYPE_CHECKING, Any

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import SearchConfig

if TYPE_CHECKING:
    from tfpronoun.models.pipeline import Pipeline
    from tfpronoun.recurrent.text.reader import Reader


class Family(abc.ABC):
    """A `config` below is of the family's own class."""

    small_ops = True
    """Whether its ops are too small to be worth dividing between cores."""

    @abc.abstractmethod
    def reader(self, job: Job) -> "Reader":
        """The job's path from text to ids."""

    @abc.abstractmethod
    def pipeline(self, job: Job, search: SearchConfig) -> "Pipeline":
        """The job's model with its first weights."""

    def pinned(self, config: Any) -> Any:
        """The config as a job stores it, so that the job can be loaded from anywhere."""
        return config

    def vocabularies(self, config: Any) -> dict[str, bytes]:
        """Those that it comes with. Without any, the trainer learns them by `config.text`."""
        return {}

    def sources(self, config: Any) -> dict[str, list[dict[str, str]]]:
        """What a job is made from besides its text, as entries of `Job.data`."""
        return {}
