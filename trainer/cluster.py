"""Chooses the distribution strategy, and lets its workers agree."""

import contextlib
import itertools
from collections.abc import Iterator

import tensorflow as tf
from absl import logging

from tfpronoun.core.errors import RunError, TemporaryError
from tfpronoun.core.process import devices
from trainer.roles import is_chief, read_cluster

_HOSTS = 1 << 30
"""The key of the group of all workers' CPUs. A strategy numbers its own groups from 1."""
_EXCHANGES = itertools.count(1)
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

    @classmethod
    @contextlib.contextmanager
    def join(cls) -> Iterator["Cluster"]:
        """Must precede every TensorFlow op. A lost worker or a full device is a `RunError`."""
        try:
            yield cls(_choose_strategy())
        except tf.errors.ResourceExhaustedError as error:
            cause = "the device is out of memory; raise train.accumulate and start again"
            raise RunError(cause) from error
        except _LOST_PEER as error:
            if not read_cluster():
                raise
            detail = " ".join(error.message.split())[-300:]
            cause = f"another worker seems lost; start all workers again to go on ({detail})"
            raise TemporaryError(cause) from error

    def maximum(self, *values: float) -> list[float]:
        """Each value's maximum over the workers, all of which must call this.

        It runs between the hosts' CPUs, and never through NCCL: a worker may wait here for as
        long as the chief validates, and NCCL would keep its GPU spinning and not see a lost peer.
        """
        if not self.has_peers:
            return list(values)
        workers = self.strategy.num_replicas_in_sync // len(self.strategy.extended.worker_devices)
        with tf.device("CPU:0"):
            most = tf.raw_ops.CollectiveReduceV2(
                input=tf.constant([float(value) for value in values], tf.float64),
                group_size=workers,
                group_key=_HOSTS,
                instance_key=next(_EXCHANGES),
                ordering_token=[],
                merge_op="Max",
                final_op="Id",
                communication_hint="ring",
            )
        return list(most.numpy().tolist())

    @contextlib.contextmanager
    def chief_first(self) -> Iterator[None]:
        """No worker leaves the block before the chief has, and all fail if the chief does."""
        try:
            yield
        except Exception as error:
            self.maximum(True, isinstance(error, (TemporaryError, *_LOST_PEER)))
            raise
        has_failed, may_pass = self.maximum(False, False)
        if has_failed:
            raise (TemporaryError if may_pass else RunError)("the chief failed; its log says why")


def _choose_strategy() -> tf.distribute.Strategy:
    logging.info("computing on %s", devices.describe())
    if found := read_cluster():
        addresses, role, index = found
        logging.info("waiting for all %d workers", sum(map(len, addresses.values())))
        gpus = len(tf.config.get_visible_devices("GPU"))
        resolver = tf.distribute.cluster_resolver.SimpleClusterResolver(
            tf.train.ClusterSpec(addresses),
            task_type=role,
            task_id=index,
            num_accelerators={"GPU": gpus},
            rpc_layer="grpc",
        )
        ways = tf.distribute.experimental.CommunicationImplementation
        way = ways.NCCL if gpus else ways.RING
        options = tf.distribute.experimental.CommunicationOptions(implementation=way)
        strategy = tf.distribute.MultiWorkerMirroredStrategy(resolver, options)
        replicas = strategy.num_replicas_in_sync
        logging.info("MultiWorkerMirroredStrategy: %d replicas, summed by %s", replicas, way.name)
        return strategy
    own = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    names = [device.name for device in own]
    if len(names) == 1:
        logging.info("one device: %s", names[0])
        return tf.distribute.get_strategy()
    logging.info("MirroredStrategy: %s", ", ".join(names))
    return tf.distribute.MirroredStrategy(names)
