"""Ranks that each read a part of a file get what one process gets."""

import numpy as np
import scipy.sparse
from support import values
from support.files import CSR, assert_same, from_scipy

BYTES = "!sparse.csr<?x?xi8>"


def split_identity(*types):
    names = [f"%x{i}" for i in range(len(types))]
    arguments = (f"%x{i}: {type_} {{sparse.shard = 0}}" for i, type_ in enumerate(types))
    listed = ", ".join(types)
    return (
        f"func.func @main({', '.join(arguments)}) -> ({listed}) {{\n"
        f"return {', '.join(names)} : {listed}\n}}\n"
    )


def long_lower_triangle():
    """Long enough that each rank reads a part."""
    return np.tril(np.random.default_rng(0).integers(1, 64, (350, 350)), -1)


def rows_of(*matrices, base=0):
    """The entries of one matrix after those of the other."""
    return "".join(
        f"{i + base} {j + base} {matrix[i, j]}\n"
        for matrix in matrices
        for i, j in np.argwhere(matrix)
    )


def test_repeats_may_lie_in_different_parts(on_ranks, tmp_path):
    lower = long_lower_triangle()
    head = f"%%MatrixMarket matrix coordinate real symmetric\n350 350 {350 * 349}\n"
    (tmp_path / "both.mtx").write_text(head + rows_of(lower, lower.T, base=1))
    (tmp_path / "both.txt").write_text(rows_of(lower, lower.T))
    (tmp_path / "twice.txt").write_text("source target weight\n" + rows_of(lower, lower))
    once = scipy.sparse.coo_array(lower)
    twice = scipy.sparse.coo_array((np.tile(once.data, 2), np.tile(once.coords, 2)), lower.shape)
    scipy.sparse.save_npz(tmp_path / "twice.npz", twice)
    on_ranks(3)(
        split_identity(CSR, CSR, BYTES, BYTES),
        *("--input=both.mtx", "--input=both.txt", "--symmetric"),
        *("--input=twice.txt", "--input=twice.npz"),
        *(f"--output={i}.npz" for i in range(4)),
    )
    for i, want in enumerate([lower + lower.T] * 2 + [2 * lower] * 2):
        assert_same(values.load(tmp_path / f"{i}.npz"), from_scipy(want), i)


def test_faults_across_parts_name_both_lines(on_ranks, tmp_path):
    lower = long_lower_triangle()
    last = np.count_nonzero(lower) + 1
    for row, flags, message in [
        (
            "0 1 99\n",
            ["--symmetric"],
            f"not match the {lower[1, 0]} of its mirror image on line 1,",
        ),
        ("1 0 127\n", [], f"repeats that of line 1, and the sum {lower[1, 0] + 127} does not fit"),
    ]:
        (tmp_path / "a.txt").write_text(rows_of(lower) + row)
        found = on_ranks(2).error(split_identity(BYTES), "--input=a.txt", *flags)
        assert message in found.partition(f"a.txt:{last}: ")[2]
