"""Chooses the distribution strategy, and lets its workers agree."""

import contextlib
from collections.abc import Iterator

import tensorflow as tf
from absl import logging

from tfpronoun.core.errors import RunError
from trainer.roles import is_chief, read_cluster

_LOST_PEER = (
    tf.errors.UnavailableError,
    tf.errors.AbortedError,
    tf.errors.CancelledError,
    tf.errors.DeadlineExceededError,
    tf.errors.FailedPreconditionError,
)


class Cluster:
    """This process's place among the workers, and the strategy that they share."""

    def __init__(self, strategy: tf.distribute.Strategy) -> None:
        self.strategy = strategy
        self.is_chief = is_chief()
        self.has_gpu = bool(tf.config.list_logical_devices("GPU"))
        self.has_peers = isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy)
        self._gather = tf.function(self._gather_graph, autograph=False)

    @classmethod
    @contextlib.contextmanager
    def join(cls) -> Iterator["Cluster"]:
        """Must precede every TensorFlow op. A lost worker or a full device is a `RunError`."""
        cluster = cls(_choose_strategy())
        try:
            yield cluster
        except tf.errors.ResourceExhaustedError as error:
            cause = "the device is out of memory; raise train.accumulate and start again"
            raise RunError(cause) from error
        except _LOST_PEER as error:
            if not cluster.has_peers:
                raise
            detail = " ".join(error.message.split())[-300:]
            cause = f"another worker seems lost; start all workers again to go on ({detail})"
            raise RunError(cause) from error

    def maximum(self, *values: float) -> list[float]:
        """Each value's maximum over the workers, all of which must call this."""
        if not self.has_peers:
            return list(values)
        return list(self._gather(tf.constant([values], tf.float64)).numpy().max(axis=0).tolist())

    def _gather_graph(self, values: tf.Tensor) -> tf.Tensor:
        return self.strategy.gather(self.strategy.run(lambda: tf.identity(values)), axis=0)

    @contextlib.contextmanager
    def chief_first(self) -> Iterator[None]:
        """No worker leaves the block before the chief has, and all fail if the chief does."""
        try:
            yield
        except Exception:
            self.maximum(True)
            raise
        if self.maximum(False)[0]:
            raise RunError("the chief failed; its log says why")


def _choose_strategy() -> tf.distribute.Strategy:
    if found := read_cluster():
        addresses, role, index = found
        logging.info("waiting for all %d workers", sum(map(len, addresses.values())))
        resolver = tf.distribute.cluster_resolver.SimpleClusterResolver(
            tf.train.ClusterSpec(addresses),
            task_type=role,
            task_id=index,
            num_accelerators={"GPU": len(tf.config.get_visible_devices("GPU"))},
            rpc_layer="grpc",
        )
        strategy = tf.distribute.MultiWorkerMirroredStrategy(resolver)
        logging.info("MultiWorkerMirroredStrategy: %d replicas", strategy.num_replicas_in_sync)
        return strategy
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    names = [device.name for device in devices]
    if len(names) == 1:
        logging.info("one device: %s", names[0])
        return tf.distribute.get_strategy()
    logging.info("MirroredStrategy: %s", ", ".join(names))
    return tf.distribute.MirroredStrategy(names)
