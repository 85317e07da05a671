"""Passes files through a function that returns its arguments, to test reading and writing alone."""

import json

import numpy as np
import scipy.sparse

from support import graph, values

MATRIX = "tensor<?x?xf64>"
CSR = "!sparse.csr<?x?xf64>"


def identity(*types):
    arguments = graph.named("x", types)
    return graph.function("main", arguments, [], arguments)


def input_flags(source):
    """A source is a file, a literal, or a tuple of a file and the flags that describe it."""
    name, *flags = source if isinstance(source, tuple) else [source]
    return [f"--input={name}", *flags]


def convert(sparse_run, jobs):
    """Runs `(source, type, output)` jobs in one process, and returns the outputs' paths."""
    flags = [flag for source, _, _ in jobs for flag in input_flags(source)]
    flags += [f"--output={output}" for _, _, output in jobs]
    sparse_run(identity(*(type_ for _, type_, _ in jobs)), *flags)
    return [sparse_run.folder / output for _, _, output in jobs]


def read_all(sparse_run, jobs):
    """Returns what is read for each `(source, type)`: an array or a `Sparse`."""
    jobs = [
        (source, type_, f"read{i}.{'npy' if type_.startswith('tensor') else 'npz'}")
        for i, (source, type_) in enumerate(jobs)
    ]
    return [values.load(path) for path in convert(sparse_run, jobs)]


def read_texts(sparse_run, jobs):
    """A job is a file's name, its text, a type and flags."""
    for name, text, *_ in jobs:
        (sparse_run.folder / name).write_text(text)
    return read_all(sparse_run, [((name, *flags), type_) for name, _, type_, *flags in jobs])


def refusals(sparse_run, *cases):
    """A case is a file's text, a type, a part of the message that it must get, and flags."""
    for text, type_, message, *flags in cases:
        (sparse_run.folder / "bad.txt").write_text(text)
        assert message in refusal(sparse_run, ("bad.txt", *flags), type_), text


def refusal(sparse_run, source, type_):
    """The one line that reading fails with."""
    message = sparse_run.error(identity(type_), *input_flags(source))
    assert message.count("\n") == 1, message
    return message


def safetensors(header, data):
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def from_scipy(matrix):
    """Canonical, with stored zeros kept."""
    matrix = scipy.sparse.coo_array(matrix, copy=True)
    matrix.has_canonical_format = False
    matrix.sum_duplicates()
    return values.Sparse(np.array(matrix.coords, np.int64), matrix.data, matrix.shape)


def assert_same(got, want, label=""):
    assert got.shape == want.shape, label
    if isinstance(want, values.Sparse):
        np.testing.assert_array_equal(got.coords, want.coords, err_msg=str(label))
        got, want = got.values, want.values
    np.testing.assert_array_equal(got, want, err_msg=str(label))
