"""Runs a SavedModel as TensorFlow Serving does: in a session, by the signatures' tensor names.

Only the wanted signatures are built. That starts several seconds sooner than
`tf.saved_model.load`, and runs no Python that the folder could name.
"""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from typing import Any

import tensorflow as tf
import tensorflow_text  # noqa: F401  It registers the text ops.
from google.protobuf.message import DecodeError
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

from tfpronoun.artifacts import exports, ops
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.predictors.signature import Arrays, Function, Texts, require

_INITIALIZER = "__saved_model_init_op"


class SavedGraph:
    """The graph of one version of an export, read but not yet run."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        stored = storage.read_bytes(storage.join(folder, exports.GRAPH))
        with self._reading():
            self._model = SavedModel.FromString(stored).meta_graphs[0]
        self.definitions = self._model.signature_def
        self.signatures = sorted(set(self.definitions) - {_INITIALIZER})

    def nodes(self) -> list[Any]:
        """Every node, with those inside functions."""
        return _nodes(self._model.graph_def)

    def function(self, name: str) -> Function:
        """One signature, in a session of its own."""
        require(name, self.signatures)
        return self.functions([name])[name]

    def functions(self, names: Sequence[str]) -> dict[str, Function]:
        """The signatures share one session, and so one copy of the weights."""
        saver = self._model.saver_def
        with self._reading():
            (initializer,) = (x.name for x in self.definitions[_INITIALIZER].outputs.values())
            ends = [initializer, saver.restore_op_name]
            ends += [x.name for name in names for x in self.definitions[name].outputs.values()]
            needed = _needed_for(self._model.graph_def, ends)
            if foreign := {node.op for node in _nodes(needed)} - (ops.ALLOWED - ops.SAVING):
                cause = f"the graph has ops that no export has ({' '.join(sorted(foreign))[:200]})"
                raise InputError(f"{cause}, so it is not run; or upgrade tfpronoun", self._folder)
            with tf.Graph().as_default() as graph:
                tf.graph_util.import_graph_def(needed, name="")
            session = tf.compat.v1.Session(graph=graph, config=_session_config())
            variables = storage.join(self._folder, "variables", "variables")
            session.run(saver.restore_op_name, {saver.filename_tensor_name: variables})
            session.run(initializer)
        return {
            name: functools.partial(self._call, session, self.definitions[name]) for name in names
        }

    def _call(self, session: Any, definition: Any, columns: Texts) -> Arrays:
        if set(columns) != set(definition.inputs):
            cause = f"the graph's inputs are not those in {exports.METADATA}; copy it again"
            raise InputError(cause, self._folder)
        fetches = {key: definition.outputs[key].name for key in sorted(definition.outputs)}
        return session.run(fetches, {definition.inputs[key].name: x for key, x in columns.items()})

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (ValueError, LookupError, DecodeError, tf.errors.OpError) as error:
            detail = " ".join(str(error).split())[:200]
            cause = f"the SavedModel is cut off or damaged ({detail}); copy it again"
            raise InputError(cause, self._folder) from None


def _nodes(graph: Any) -> list[Any]:
    return [*graph.node, *(node for f in graph.library.function for node in f.node_def)]


def _session_config() -> Any:
    config = tf.compat.v1.ConfigProto(allow_soft_placement=True)
    config.intra_op_parallelism_threads = tf.config.threading.get_intra_op_parallelism_threads()
    # These passes take two seconds before the first answer, and find little in this graph.
    passes = config.graph_options.rewrite_options
    passes.meta_optimizer_iterations = passes.ONE
    passes.constant_folding = passes.arithmetic_optimization = passes.OFF
    return config


def _needed_for(graph: Any, tensors: Sequence[str]) -> Any:
    """The nodes that these tensors depend on, and the functions that those call."""
    # TensorFlow's `extract_sub_graph` keeps every function, those that write files too.
    nodes = {node.name: node for node in graph.node}
    library = {function.signature.name: function for function in graph.library.function}
    needed = tf.compat.v1.GraphDef(versions=graph.versions)
    names, callers = list(tensors), []
    while names:
        if node := nodes.pop(names.pop().lstrip("^").partition(":")[0], None):
            needed.node.append(node)
            names += node.input
            callers.append(node)
    while callers:
        for attribute in callers.pop().attr.values():
            if function := library.pop(attribute.func.name, None):
                needed.library.function.append(function)
                callers += function.node_def
    return needed
