"""Places a traced graph on a GPU that is not there, by TensorFlow's kernel registry.

An op runs on the GPU unless it is pinned to the CPU or has no kernel for its types. A kernel names
the arguments that it keeps in host memory. A crossing is a tensor made in one memory and read in
the other, or a kernel that reads the size of its own result back. The graph optimiser is not run.
"""

import contextlib
import functools
from typing import NamedTuple
from unittest import mock

import tensorflow as tf
from tensorflow.python.framework import kernels, op_def_registry

HOST, DEVICE = "host", "device"
_NO_NUMBERS = {tf.string.as_datatype_enum, tf.resource.as_datatype_enum}  # Always on the host.
_READS_BACK = {"Where", "Unique", "DynamicPartition", "SegmentMax", "SegmentMin", "SegmentSum"}
_READS_SHAPE = {"Shape", "ShapeN", "Size", "Rank"}  # The placer puts these with their input.


class Loop(NamedTuple):
    """One `While`, without the loops inside it."""

    name: str
    ops: set
    crossings: list
    """Those of one turn, with its condition's, and with the worse branch of each `If`."""
    inner: list


class Tensor(NamedTuple):
    name: str
    dtype: int
    memory: str


@contextlib.contextmanager
def gpu_visible():
    """Makes our code and Keras trace what they would on a machine with a GPU."""

    def with_gpu(name, gpu):
        real = getattr(tf.config, name)
        return mock.patch.object(
            tf.config, name, lambda kind=None: [gpu] if kind == "GPU" else real(kind)
        )

    with (
        with_gpu("get_visible_devices", tf.config.PhysicalDevice("/physical_device:GPU:0", "GPU")),
        with_gpu("list_logical_devices", tf.config.LogicalDevice("/device:GPU:0", "GPU")),
    ):
        yield


def has_gpu_kernels():
    """Whether this build of TensorFlow can answer at all."""
    return any(kernel.device_type == "GPU" for kernel in _kernels("MatMul"))


class Placement:
    """Where the ops of a concrete function would run."""

    def __init__(self, function):
        library = function.graph.as_graph_def().library.function
        self._library = {each.signature.name: each for each in library}
        self.without_kernel = set()
        """The ops on numbers that would fall back to the CPU, though not pinned to it."""
        self.whole = Loop("the graph", set(), [], [])
        top = function.function_def
        inputs = [_passed(arg.name, arg.type) for arg in top.signature.input_arg]
        self._run(top, inputs, self.whole, pinned=False)

    def loops(self, within=None):
        """Every loop, each before those inside it."""
        for loop in (within or self.whole).inner:
            yield loop
            yield from self.loops(loop)

    def _run(self, function, inputs, loop, pinned):
        """Notes in `loop` what the function's results and side effects need, and gives them."""
        nodes = {node.name: node for node in function.node_def}
        given = dict(zip((arg.name for arg in function.signature.input_arg), inputs, strict=True))
        needed, waiting = {}, [*function.ret.values(), *function.control_ret.values()]
        while waiting:  # Depth first, so that a node is placed after its inputs.
            name = waiting[-1].lstrip("^").partition(":")[0]
            if name in given or name in needed:
                waiting.pop()
                continue
            sources = {x.lstrip("^").partition(":")[0] for x in nodes[name].input}
            if missing := sorted(sources - given.keys() - needed.keys()):
                waiting += missing
                continue
            node = needed[name] = nodes[name]
            read = [given[x] for x in node.input if not x.startswith("^")]
            outputs = _arguments(node, op_def_registry.get(node.op).output_arg)
            made = self._place(node, read, outputs, loop, pinned or "CPU" in node.device)
            for (arg, index, _), tensor in zip(outputs, made, strict=True):
                given[f"{name}:{arg}:{index}"] = tensor
        return [given[function.ret[arg.name]] for arg in function.signature.output_arg]

    def _place(self, node, inputs, outputs, loop, pinned):
        if node.op in ("Identity", "IdentityN", "StopGradient"):  # The optimiser drops these.
            return inputs
        if node.op.endswith("PartitionedCall"):
            return self._run(self._function(node, "f"), inputs, loop, pinned)
        names = [f"{node.name}:{index} ({node.op})" for index in range(len(outputs))]
        if node.op.endswith(("While", "If")):
            place = self._while if node.op.endswith("While") else self._if
            place(node, inputs, loop, pinned)
            return [_passed(n, x[2], pinned) for n, x in zip(names, outputs, strict=True)]
        loop.ops.add(node.op)
        on_cpu = pinned or (node.op in _READS_SHAPE and inputs[0].memory == HOST)
        kernel = None if on_cpu else _gpu_kernel(node)
        arguments = _arguments(node, op_def_registry.get(node.op).input_arg)
        if not (on_cpu or kernel or _NO_NUMBERS & {x[2] for x in arguments + outputs}):
            types = sorted({tf.as_dtype(x[2]).name for x in arguments})
            self.without_kernel.add(f"{node.op} of {', '.join(types)}")

        def memory(arg, _, dtype):
            on_host = kernel is None or arg in kernel.host_memory_arg or dtype in _NO_NUMBERS
            return HOST if on_host else DEVICE

        for tensor, argument in zip(inputs, arguments, strict=True):
            _read(tensor, memory(*argument), loop)
        if node.op in _READS_BACK and memory(*outputs[0]) == DEVICE:
            loop.crossings.append(f"the size of {names[0]} to the host")
        return [Tensor(n, x[2], memory(*x)) for n, x in zip(names, outputs, strict=True)]

    def _while(self, node, inputs, outer, pinned):
        loop = Loop(node.name, set(), [], [])
        outer.inner.append(loop)
        values = _hand_over(inputs, outer, pinned)
        (goes_on,) = self._run(self._function(node, "cond"), values, loop, pinned)
        _read(goes_on, HOST, loop)
        _hand_over(self._run(self._function(node, "body"), values, loop, pinned), loop, pinned)

    def _if(self, node, inputs, loop, pinned):
        _read(inputs[0], HOST, loop)
        values, branches = _hand_over(inputs[1:], loop, pinned), []
        for name in ("then_branch", "else_branch"):
            branch = loop._replace(crossings=[])
            results = self._run(self._function(node, name), values, branch, pinned)
            _hand_over(results, branch, pinned)
            branches.append(branch.crossings)
        loop.crossings.extend(max(branches, key=len))

    def _function(self, node, attribute):
        return self._library[node.attr[attribute].func.name]


def _passed(name, dtype, pinned=False):
    """A value as the GPU's `Switch` and `Merge` hold it: only int32 numbers stay on the host."""
    on_host = pinned or dtype in _NO_NUMBERS or dtype == tf.int32.as_datatype_enum
    return Tensor(name, dtype, HOST if on_host else DEVICE)


def _hand_over(tensors, loop, pinned):
    passed = [_passed(f"{x.name}, passed on", x.dtype, pinned) for x in tensors]
    for tensor, target in zip(tensors, passed, strict=True):
        _read(tensor, target.memory, loop)
    return passed


def _read(tensor, memory, loop):
    """One copy serves all the readers."""
    crossing = f"{tensor.name} to the {memory}"
    if tensor.memory != memory and crossing not in loop.crossings:
        loop.crossings.append(crossing)


def _arguments(node, definitions):
    """(argument, index within it, type) for each tensor."""
    found = []
    for arg in definitions:
        types = [arg.type or (node.attr[arg.type_attr].type if arg.type_attr else None)]
        if arg.type_list_attr:
            types = node.attr[arg.type_list_attr].list.type
        elif arg.number_attr:
            types *= node.attr[arg.number_attr].i
        found += [(arg.name, index, dtype) for index, dtype in enumerate(types)]
    return found


@functools.cache
def _kernels(op):
    return kernels.get_registered_kernels_for_op(op).kernel


def _gpu_kernel(node):
    def allows(constraint):
        value, allowed = node.attr[constraint.name], constraint.allowed_values.list
        if not allowed.type:
            return value.s in allowed.s
        return set(value.list.type or [value.type]) <= set(allowed.type)

    for device in ("GPU", "DEFAULT"):
        for kernel in _kernels(node.op):
            fits = kernel.device_type == device and not kernel.label
            if fits and all(map(allows, kernel.constraint)):
                return kernel
    return None
