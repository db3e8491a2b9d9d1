"""Runs an export as the server does: through the C API, with no TensorFlow Python imported.

As in the stock server, ICU's data file is empty.

Standard input lists requests: `feeds` (tensor name: strings) and `fetches` (key: tensor name).
"""

import ctypes
import importlib.util
import json
import mmap
import pathlib
import sys
from ctypes import POINTER, c_char_p, c_float, c_int, c_int64, c_size_t, c_void_p

STRING, STRING_BYTES = 7, 24
NUMBERS = {1: c_float, 3: c_int}
ICU_DATA = b"\xda\x27\x14\0\0\0\0\0\x02\0CmnD"
"""Follows the header's length, at the start of a package of ICU's data."""


class Port(ctypes.Structure):
    _fields_ = (("operation", c_void_p), ("index", c_int))


def package(name):
    return pathlib.Path(importlib.util.find_spec(name).origin).parent


ctypes.CDLL(package("tensorflow") / "libtensorflow_framework.so.2", ctypes.RTLD_GLOBAL)
library = ctypes.CDLL(package("tensorflow") / "libtensorflow_cc.so.2", ctypes.RTLD_GLOBAL)


def call(name, *arguments, returns=c_void_p):
    function = getattr(library, f"TF_{name}")
    function.restype = returns
    result = function(*arguments)
    return c_void_p(result) if returns is c_void_p else result


def checked(name, *arguments):
    status = call("NewStatus")
    result = call(name, *arguments, status)
    if call("GetCode", status, returns=c_int):
        sys.exit(call("Message", status, returns=c_char_p).decode())
    return result


def ports(graph, names):
    pairs = [name.encode().split(b":") for name in names]
    found = [Port(call("GraphOperationByName", graph, op), int(index)) for op, index in pairs]
    return (Port * len(found))(*found)


def string_at(tensor, index):
    return c_void_p(call("TensorData", tensor).value + index * STRING_BYTES)


def to_tensor(strings):
    size = c_size_t(len(strings) * STRING_BYTES)
    tensor = call("AllocateTensor", STRING, (c_int64 * 1)(len(strings)), 1, size)
    for index, text in enumerate(map(str.encode, strings)):
        call("StringInit", string_at(tensor, index))
        call("StringCopy", string_at(tensor, index), text, c_size_t(len(text)))
    return tensor


def to_flat_list(tensor):
    count = call("TensorElementCount", tensor, returns=c_int64)
    if number := NUMBERS.get(call("TensorType", tensor, returns=c_int)):
        return ctypes.cast(call("TensorData", tensor), POINTER(number))[:count]
    return [
        ctypes.string_at(
            call("StringGetDataPointer", string), call("StringGetSize", string, returns=c_size_t)
        ).decode()
        for string in (string_at(tensor, index) for index in range(count))
    ]


def empty_icu_data():
    """The wheels' libraries hold ICU's data. In this process's memory, it gets no entries."""
    libc = ctypes.CDLL(None)
    libc.memmem.restype = c_void_p
    emptied = 0
    for line in pathlib.Path("/proc/self/maps").read_text().splitlines():
        span, access, *_ = line.split()
        if access[:2] != "r-" or not line.endswith(("libtensorflow_cc.so.2", "_normalize_ops.so")):
            continue
        start, end = (int(address, 16) for address in span.split("-"))
        while found := libc.memmem(
            c_void_p(start), c_size_t(end - start), ICU_DATA, c_size_t(len(ICU_DATA))
        ):
            start = found + len(ICU_DATA)
            count = found - 2 + ctypes.c_uint16.from_address(found - 2).value  # After the header.
            page = c_void_p(count - count % mmap.PAGESIZE)
            rights = mmap.PROT_READ | mmap.PROT_WRITE | ("x" in access) * mmap.PROT_EXEC
            assert libc.mprotect(page, c_size_t(mmap.PAGESIZE), rights) == 0
            c_int.from_address(count).value = 0
            emptied += 1
    assert emptied, "ICU's data was not found"


for name in ("_normalize_ops.so", "_sentencepiece_tokenizer.so"):  # Those that the server links.
    checked("LoadLibrary", bytes(package("tensorflow_text") / "python" / "ops" / name))
empty_icu_data()
graph = call("NewGraph")
tags = (c_char_p * 1)(b"serve")
model = (sys.argv[1].encode(), tags, 1, graph, None)
session = checked("LoadSessionFromSavedModel", call("NewSessionOptions"), None, *model)
answers = []
for request in json.load(sys.stdin):
    feeds, fetches = request["feeds"], request["fetches"]
    inputs = (c_void_p * len(feeds))(*map(to_tensor, feeds.values()))
    outputs = (c_void_p * len(fetches))()
    checked(
        "SessionRun",
        *(session, None, ports(graph, feeds), inputs, len(feeds)),
        *(ports(graph, fetches.values()), outputs, len(fetches), None, 0, None),
    )
    answers.append({k: to_flat_list(c_void_p(x)) for k, x in zip(fetches, outputs, strict=True)})
assert "tensorflow" not in sys.modules
json.dump(answers, sys.stdout)
