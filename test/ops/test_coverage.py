"""The table misses no op, and none of the inputs that libraries tend to forget."""

import re

import numpy as np
from support.tool import CHECKOUT
from support.values import Sparse

from ops.instance import Instance
from ops.table import RECORDS

# What no reference can judge, and where it is tested instead.
ELSEWHERE = {
    "dropout": "ops/test_random.py",
    "fold_seed": "ops/test_random.py",
    "random_normal": "ops/test_random.py",
    "random_uniform": "ops/test_random.py",
    "pattern": "ops/instance.py",
    "grad": "cases/test_control_flow.py",
    "vjp": "ops/gradient.py",
    "jvp": "ops/tangent.py",
    "jacobian": "jacobian/test_every_op.py",
    "print": "cases/test_effects.py",
    "expect_close": "cases/test_effects.py",
}
# They take no batch of CSR matrices.
UNBATCHED = {"eye", "eigsh", "knn_graph", "radius_graph", "sample_neighbors", "window_mask"}


def names_with(holds):
    """The ops for which `holds` is true of an operand or a result of some small sample."""
    names = set()
    for op in RECORDS:
        for sample in op.samples:
            if op.name not in names and not sample.is_large:
                element = next(each for each in op.types if each in sample.types)
                instance = Instance(op, sample, element, static=0)
                if any(map(holds, [*instance.inputs, *instance.expected()])):
                    names.add(op.name)
    return names


def is_sparse(value):
    return isinstance(value, Sparse)


def is_uneven_batch(value):
    if not is_sparse(value) or value.layout != "csr" or value.sparse_rank < 3:
        return False
    return len(np.unique(value.mask.sum((-2, -1)))) > 1


def test_every_op_is_tested():
    reference = (CHECKOUT / "docs" / "ops.md").read_text()
    names = set(re.findall(r"^\| `(\w+)", reference, re.MULTILINE))
    assert names == {op.name for op in RECORDS} | set(ELSEWHERE)
    for name, path in ELSEWHERE.items():
        assert re.search(rf'(sparse\.|"){name}\b', (CHECKOUT / "test" / path).read_text())


def test_lit_has_a_refusal_of_every_op():
    text = "".join(path.read_text() for path in CHECKOUT.glob("test/lit/Dialect/invalid-*.mlir"))
    refused = set(re.findall(r"expected-error @\+1.*\n.*?sparse\.(\w+)", text))
    assert {op.name for op in RECORDS} | set(ELSEWHERE) <= refused


def test_every_op_meets_a_dimension_of_zero():
    assert {op.name for op in RECORDS} - names_with(lambda value: 0 in value.shape) == set()


def test_every_sparse_op_meets_no_entries():
    blank = names_with(lambda value: is_sparse(value) and value.nnz == 0 and 0 not in value.shape)
    # `eye` takes no such value, and the others refuse it as singular.
    assert names_with(is_sparse) - blank == {"eye", "factor", "logdet", "solve"}


def test_every_sparse_op_meets_an_uneven_batch():
    assert names_with(is_sparse) - names_with(is_uneven_batch) - UNBATCHED == set()
