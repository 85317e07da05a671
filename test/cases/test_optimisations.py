"""Graphs that the compiler rewrites, large and long enough for the fast paths of what it makes."""

import numpy as np
import pytest
from ops.operands import hub_rows
from support.jobs import OPTIMISED, UNOPTIMISED, Mode, run_jobs
from support.values import Sparse

from cases.notation import graph_case


def normal(rng, *shape):
    return rng.standard_normal(shape, np.float32)


def rounded_case(text, inputs, wanted, atol):
    """`wanted` is in 64 bits."""
    return graph_case(text, inputs, [x.astype(np.float32) for x in wanted], rtol=1e-5, atol=atol)


def layers(rng):
    """A bias and an activation after a product, and transposes before one."""
    mask = hub_rows(rng, (150, 4000))
    a = Sparse.at(mask, normal(rng, 150, 4000) / 16, "csr")
    for width in (1, 7, 16, 64, 260):
        x, bias = normal(rng, 4000, width), normal(rng, width)
        product = a.to_dense().astype(np.float64) @ x
        for type_, left in [("!csr", a), ("!matrix", a.to_dense())]:
            text = f"""
            func.func @main(%a: {type_}, %x: !matrix, %bias: !vector) -> !matrix {{
              %product = sparse.matmul %a, %x : ({type_}, !matrix) -> !matrix
              %sum = sparse.add %product, %bias : (!matrix, !vector) -> !matrix
              %y = sparse.relu %sum : !matrix
              return %y : !matrix
            }}"""
            yield rounded_case(text, [left, x, bias], [np.maximum(product + bias, 0)], 1e-4)
            yield rounded_case(text, [left, x, bias[:1]], [np.maximum(product + bias[0], 0)], 1e-4)
        text = """
        func.func @main(%a: !matrix, %x: !matrix) -> !matrix {
          %at = sparse.transpose %a : !matrix
          %xt = sparse.transpose %x : !matrix
          %y = sparse.matmul %xt, %at : !matrix
          return %y : !matrix
        }"""
        yield rounded_case(text, [a.to_dense(), x], [product.T], 1e-4)


def chains(rng):
    """Several results of one chain, some of them summed, with sizes of 1 found at run time."""
    text = """
    func.func @main(%x: !matrix, %y: !matrix, %z: !matrix) -> (!matrix, !vector, !vector, !scalar) {
      %product = sparse.multiply %x, %y : !matrix
      %sum = sparse.add %product, %z : !matrix
      %bent = sparse.tanh %sum : !matrix
      %squares = sparse.square %bent : !matrix
      %rows = sparse.sum %squares {axes = [1]} : (!matrix) -> !vector
      %columns = sparse.sum %squares {axes = [0]} : (!matrix) -> !vector
      %mean = sparse.mean %squares : (!matrix) -> !scalar
      return %bent, %rows, %columns, %mean : !matrix, !vector, !vector, !scalar
    }"""
    for n, m in [(1031, 101), (40_001, 3), (3, 40_001), (512, 256)]:
        for shapes in [[(n, m)] * 3, [(n, 1), (1, m), (1, 1)], [(1, m), (1, m), (n, m)]]:
            x, y, z = (normal(rng, *shape) for shape in shapes)
            bent = np.tanh(x.astype(np.float64) * y + z)
            wanted = [bent, np.sum(bent**2, 1), np.sum(bent**2, 0), np.array(np.mean(bent**2))]
            yield rounded_case(text, [x, y, z], wanted, 1e-5)


def siblings(rng):
    """Chains that share only their input, whose width may turn out to be 1."""
    text = """
    func.func @main(%x: !matrix, %a: !vector, %b: !vector) -> (!vector, !vector, !matrix, !matrix) {
      %xa = sparse.multiply %x, %a : (!matrix, !vector) -> !matrix
      %xb = sparse.multiply %x, %b : (!matrix, !vector) -> !matrix
      %first = sparse.sum %xa {axes = [AXIS]} : (!matrix) -> !vector
      %second = sparse.sum %xb {axes = [AXIS]} : (!matrix) -> !vector
      %bent = sparse.tanh %x : !matrix
      %wave = sparse.sin %x : !matrix
      return %first, %second, %bent, %wave : !vector, !vector, !matrix, !matrix
    }"""
    for width, *lengths in [(32, 32, 32), (101, 101, 1), (1, 40, 3)]:
        x, (a, b) = normal(rng, 1031, width), (normal(rng, length) for length in lengths)
        wide = x.astype(np.float64)
        for axis in (0, 1):
            wanted = [(wide * a).sum(axis), (wide * b).sum(axis), np.tanh(wide), np.sin(wide)]
            yield rounded_case(text.replace("AXIS", str(axis)), [x, a, b], wanted, 1e-4)


def training_loop(rng):
    """Sixty steps on a sparse matrix's values: a steady loop whose scalars change each time."""
    text = """
    func.func private @loss(%a: !csr, %x: !matrix, %target: !matrix) -> !scalar {
      %y = sparse.matmul %a, %x : (!csr, !matrix) -> !matrix
      %error = sparse.subtract %y, %target : !matrix
      %squares = sparse.square %error : !matrix
      %loss = sparse.sum %squares : (!matrix) -> !scalar
      return %loss : !scalar
    }
    func.func @main(%start: !csr, %x: !matrix, %target: !matrix) -> (!csr, !csr) {
      %c1 = arith.constant 1 : index
      %c61 = arith.constant 61 : index
      %zeros = sparse.full_like %start, 0 : !csr
      %end, %last_m, %last_v = scf.for %i = %c1 to %c61 step %c1
          iter_args(%a = %start, %m = %zeros, %v = %zeros) -> (!csr, !csr, !csr) {
        %loss, %da = sparse.grad @loss(%a, %x, %target) {wrt = [0]}
            : (!csr, !matrix, !matrix) -> (!scalar, !csr)
        %old_m = sparse.multiply %m, 0.5 : !csr
        %new_m = sparse.add %old_m, %da : !csr
        %squares = sparse.square %da : !csr
        %new_v = sparse.add %v, %squares : !csr
        %padded = sparse.add %new_v, 1.0 : !csr
        %root = sparse.sqrt %padded : !csr
        %direction = sparse.divide %new_m, %root : !csr
        %t = sparse.cast %i : (index) -> !scalar
        %rate = sparse.divide 0.125, %t : !scalar
        %step = sparse.multiply %direction, %rate : (!csr, !scalar) -> !csr
        %next = sparse.subtract %a, %step : !csr
        scf.yield %next, %new_m, %new_v : !csr, !csr, !csr
      }
      return %end, %start : !csr, !csr
    }"""
    mask = rng.random((300, 200)) < 0.05
    start = Sparse.at(mask, normal(rng, 300, 200), "csr")
    x, target = normal(rng, 200, 16), normal(rng, 300, 16)
    a, m, v = start.to_dense().astype(np.float64), 0, 0
    for t in range(1, 61):
        da = mask * (2 * (a @ x - target) @ x.T)
        m, v = m / 2 + da, v + da**2
        a -= 0.125 / t * m / np.sqrt(v + 1)
    yield rounded_case(text, [start, x, target], [Sparse.at(mask, a, "csr"), start], 1e-4)


def unsteady_loop(rng):
    """Long steady stretches, between which a branch, an index and a pattern change."""
    text = """
    func.func @main(%start: !csr, %b: !csr, %x: !vector, %index: tensor<?xi64>) -> !vector {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c17 = arith.constant 17 : index
      %c90 = arith.constant 90 : index
      %y, %end, %last = scf.for %i = %c0 to %c90 step %c1
          iter_args(%h = %x, %a = %start, %order = %index) -> (!vector, !csr, tensor<?xi64>) {
        %product = sparse.matmul %a, %h : (!csr, !vector) -> !vector
        %bent = sparse.sin %product : !vector
        %taken = sparse.gather %h, %order : (!vector, tensor<?xi64>) -> !vector
        %next = sparse.add %taken, %bent : !vector
        %phase = arith.remui %i, %c17 : index
        %changes = arith.cmpi eq, %phase, %c1 : index
        %next_a, %next_order = scf.if %changes -> (!csr, tensor<?xi64>) {
          %flipped = sparse.transpose %a : !csr
          %grown = sparse.add %flipped, %b : !csr
          %shuffled = sparse.gather %order, %index : tensor<?xi64>
          scf.yield %grown, %shuffled : !csr, tensor<?xi64>
        } else {
          scf.yield %a, %order : !csr, tensor<?xi64>
        }
        scf.yield %next, %next_a, %next_order : !vector, !csr, tensor<?xi64>
      }
      return %y : !vector
    }"""
    start, b = (
        Sparse.at(rng.random((99, 99)) < 0.1, normal(rng, 99, 99) / 512, "csr") for _ in "ab"
    )
    x, index = normal(rng, 99), rng.permutation(99)
    h, a, order = x.astype(np.float64), start.to_dense(), index
    for i in range(90):
        h = h[order] + np.sin(a @ h)
        if i % 17 == 1:
            a, order = a.T + b.to_dense(), order[index]
    yield rounded_case(text, [start, b, x, index], [h], 1e-4)


@pytest.mark.sanitize
@pytest.mark.parametrize("mode", [OPTIMISED, UNOPTIMISED], ids=lambda mode: mode.name)
def test_rewritten_graphs(sparse_run, device, mode):
    rng = np.random.default_rng(0)
    cases = layers, chains, training_loop, unsteady_loop, siblings
    jobs = [job for case in cases for job in case(rng)]
    run_jobs(sparse_run, jobs, mode)


def test_what_is_only_masked_is_never_formed(sparse_run, device):
    """A dense matrix of this size would take 40 GB, forwards or backwards."""
    text = """
    func.func private @loss(%u: !matrix, %v: !matrix, %bias: !vector, %a: !csr) -> !scalar {
      %vt = sparse.transpose %v : !matrix
      %scores = sparse.matmul %u, %vt : !matrix
      %biased = sparse.add %scores, %bias : (!matrix, !vector) -> !matrix
      %seen = sparse.mask_as %biased, %a : (!matrix, !csr) -> !csr
      %filled = sparse.to_dense %seen : (!csr) -> !matrix
      %y = sparse.matmul %filled, %v : !matrix
      %loss = sparse.mean %y : (!matrix) -> !scalar
      return %loss : !scalar
    }
    func.func @main(%u: !matrix, %v: !matrix, %bias: !vector, %a: !csr) -> (!matrix, !vector) {
      %loss, %du, %dbias = sparse.grad @loss(%u, %v, %bias, %a) {wrt = [0, 2]}
          : (!matrix, !matrix, !vector, !csr) -> (!scalar, !matrix, !vector)
      return %du, %dbias : !matrix, !vector
    }"""
    size, rng = 100_000, np.random.default_rng(0)
    columns = rng.permutation(size)
    a = Sparse(np.array([np.arange(size), columns]), normal(rng, size), (size, size), "csr")
    u, v, bias = normal(rng, size, 4), normal(rng, size, 4), normal(rng, size)
    dbias = v.sum(1, np.float64) / v.size
    job = rounded_case(text, [u, v, bias, a], [(dbias[:, None] * v)[columns], dbias], 1e-11)
    run_jobs(sparse_run, [job], Mode("limited", ("--memory-limit=200M",)))
