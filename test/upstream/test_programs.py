"""Named ops, the ops of tensor and sparse_tensor, and whole programs, against NumPy."""

import numpy as np
import pytest
import scipy.special
from support.compare import assert_close, expect
from support.tool import run_tool
from support.values import Sparse

from upstream.notation import ENCODINGS, dense, random_sparse

RNG = np.random.default_rng(17)
A = random_sparse(RNG, 4, 6, density=0.2)
X = RNG.standard_normal((4, 6))
W = RNG.standard_normal((6, 3))


def test_named_ops(sparse_run):
    graph = """
    func.func @main(%x: tensor<4x6xf64>, %w: tensor<6x3xf64>)
        -> (tensor<4x3xf64>, tensor<3x4xf64>, tensor<4xf64>, tensor<4xi64>, tensor<4x3xf64>) {
      %zero = arith.constant 0.0 : f64
      %e = tensor.empty() : tensor<4x3xf64>
      %zeros = linalg.fill ins(%zero : f64) outs(%e : tensor<4x3xf64>) -> tensor<4x3xf64>
      %p = linalg.matmul ins(%x, %w : tensor<4x6xf64>, tensor<6x3xf64>)
          outs(%zeros : tensor<4x3xf64>) -> tensor<4x3xf64>
      %m = linalg.map {math.tanh} ins(%p : tensor<4x3xf64>) outs(%e : tensor<4x3xf64>)
      %f = tensor.empty() : tensor<3x4xf64>
      %t = linalg.transpose ins(%m : tensor<4x3xf64>) outs(%f : tensor<3x4xf64>)
          permutation = [1, 0]
      %places = tensor.generate {
      ^bb0(%i: index, %j: index):
        %k = arith.index_cast %j : index to i64
        tensor.yield %k : i64
      } : tensor<4x6xi64>
      %low = arith.constant dense<-9.0> : tensor<4xf64>
      %none = arith.constant dense<-1> : tensor<4xi64>
      %top, %at = linalg.reduce ins(%x, %places : tensor<4x6xf64>, tensor<4x6xi64>)
          outs(%low, %none : tensor<4xf64>, tensor<4xi64>) dimensions = [1]
          (%v: f64, %place: i64, %best: f64, %where: i64) {
        %wins = arith.cmpf ogt, %v, %best : f64
        %0 = arith.maximumf %v, %best : f64
        %1 = arith.select %wins, %place, %where : i64
        linalg.yield %0, %1 : f64, i64
      }
      %s = linalg.softmax dimension(1) ins(%p : tensor<4x3xf64>) outs(%e : tensor<4x3xf64>)
          -> tensor<4x3xf64>
      return %p, %t, %top, %at, %s
          : tensor<4x3xf64>, tensor<3x4xf64>, tensor<4xf64>, tensor<4xi64>, tensor<4x3xf64>
    }"""
    p = X @ W
    wanted = p, np.tanh(p).T, X.max(1), X.argmax(1), scipy.special.softmax(p, 1)
    expect(*wanted, atol=1e-12)(sparse_run.evaluate(graph, [X, W], [".npy"] * 5))


@pytest.mark.parametrize("encoding", ["", ", #csc"])
def test_tensor_ops(sparse_run, encoding):
    graph = """
    !m = tensor<?x?xf64@>
    func.func @main(%x: !m, %i: index) -> (!m, !m, !m, !m, !m, !m) {
      %zero = arith.constant 0.0 : f64
      %seven = arith.constant 7.0 : f64
      %part = tensor.extract_slice %x[%i, 0] [%i, 3] [1, 2] : !m to tensor<?x3xf64@>
      %0 = tensor.cast %part : tensor<?x3xf64@> to !m
      %1 = tensor.insert_slice %part into %x[0, 1] [%i, 3] [%i, 1] : tensor<?x3xf64@> into !m
      %2 = tensor.insert %seven into %x[%i, %i] : !m
      %3 = tensor.pad %x low[%i, 0] high[0, %i] {
      ^bb0(%r: index, %c: index):
        tensor.yield %zero : f64
      } : !m to !m
      %4 = tensor.concat dim(1) %x, %2 : (!m, !m) -> !m
      %shape = arith.constant dense<[3, 8]> : tensor<2xi32>
      %5 = tensor.reshape %x(%shape) : (!m, tensor<2xi32>) -> !m
      return %0, %1, %2, %3, %4, %5 : !m, !m, !m, !m, !m, !m
    }""".replace("@>", f"{encoding}>")
    given = random_sparse(np.random.default_rng(1), 4, 6, density=0.6) if encoding else X
    x = dense(given)
    with_part, with_seven = x.copy(), x.copy()
    with_part[0:4:2, 1:4] = x[2:4, 0:6:2]
    with_seven[2, 2] = 7
    wanted = [x[2:4, 0:6:2], with_part, with_seven, np.pad(x, [(2, 0), (0, 2)])]
    wanted += [np.hstack([x, with_seven]), x.reshape(3, 8)]
    if encoding:
        wanted = [Sparse.at(want != 0, want) for want in wanted]
    suffixes = [".npz" if encoding else ".npy"] * 6
    expect(*wanted)(sparse_run.evaluate(ENCODINGS + graph, [given, np.int64(2)], suffixes))


@pytest.mark.parametrize(
    ("encoding", "block"), [("csc", (1, 1)), ("rows", (1, 6)), ("columns", (4, 1)), ("bsr", (2, 3))]
)
def test_dense_levels_store_their_zeros(sparse_run, encoding, block):
    graph = f"""{ENCODINGS}
    func.func @main(%x: tensor<?x?xf64>) -> (tensor<?x?xf64, #coo>, index) {{
      %a = sparse_tensor.convert %x : tensor<?x?xf64> to tensor<?x?xf64, #{encoding}>
      %n = sparse_tensor.number_of_entries %a : tensor<?x?xf64, #{encoding}>
      %b = sparse_tensor.convert %a : tensor<?x?xf64, #{encoding}> to tensor<?x?xf64, #coo>
      return %b, %n : tensor<?x?xf64, #coo>, index
    }}"""
    x = np.zeros((4, 6))
    x[0, 1], x[3, 4], x[3, 5] = 1, 2, 3
    blocks = x.reshape(4 // block[0], block[0], 6 // block[1], block[1]).any((1, 3))
    pattern = np.kron(blocks, np.ones(block, bool))
    got = sparse_run.evaluate(graph, [x], [".npz", ".npy"])
    expect(Sparse.at(pattern, x), np.array(pattern.sum()))(got)


def test_assemble_reads_the_levels_in_their_order(sparse_run):
    graph = f"""{ENCODINGS}
    func.func @main(%starts: tensor<?xindex>, %rows: tensor<?xindex>, %values: tensor<?xf64>)
        -> tensor<4x6xf64, #csc> {{
      %a = sparse_tensor.assemble (%starts, %rows), %values
          : (tensor<?xindex>, tensor<?xindex>), tensor<?xf64> to tensor<4x6xf64, #csc>
      return %a : tensor<4x6xf64, #csc>
    }}"""
    columns, rows = np.nonzero(A.mask.T)
    starts = np.searchsorted(columns, np.arange(7))
    expect(A)(sparse_run.evaluate(graph, [starts, rows, dense(A)[rows, columns]], [".npz"]))


def test_entries_come_in_the_order_of_the_levels(sparse_run):
    graph = f"""{ENCODINGS}
    !a = tensor<?x?xf64, #csc>
    func.func @main(%a: !a) -> (tensor<?xf64>, tensor<?xindex>, f64) {{
      %0 = sparse_tensor.values %a : !a to memref<?xf64>
      %values = bufferization.to_tensor %0 : memref<?xf64> to tensor<?xf64>
      %1 = sparse_tensor.coordinates %a {{level = 1 : index}} : !a to memref<?xindex>
      %rows = bufferization.to_tensor %1 : memref<?xindex> to tensor<?xindex>
      %zero = arith.constant 0.0 : f64
      %last = sparse_tensor.foreach in %a init(%zero) : !a, f64 -> f64 do {{
      ^bb0(%i: index, %j: index, %v: f64, %before: f64):
        %k = arith.index_cast %i : index to i64
        %row = arith.sitofp %k : i64 to f64
        %s = math.sin %before : f64
        %term = arith.mulf %v, %row : f64
        %next = arith.addf %s, %term : f64
        sparse_tensor.yield %next : f64
      }}
      return %values, %rows, %last : tensor<?xf64>, tensor<?xindex>, f64
    }}"""
    columns, rows = np.nonzero(A.mask.T)
    values, last = dense(A)[rows, columns], 0
    for row, value in zip(rows, values, strict=True):
        last = np.sin(last) + value * row
    expect(values, rows, np.array(last), atol=1e-12)(sparse_run.evaluate(graph, [A], [".npy"] * 3))


STEPS = f"""{ENCODINGS}
!a = tensor<?x?xf64, #csc>
func.func private @loss(%a: !a, %x: tensor<?x?xf64>) -> tensor<f64> {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %b = scf.for %i = %c0 to %c3 step %c1 iter_args(%b = %a) -> !a {{
    %s = math.sin %b : !a
    %next = arith.addf %s, %a : !a
    scf.yield %next : !a
  }}
  %p = sparse.multiply %b, %x : (!a, tensor<?x?xf64>) -> !a
  %total = sparse.sum %p : (!a) -> tensor<f64>
  return %total : tensor<f64>
}}
func.func @main(%a: !a, %x: tensor<?x?xf64>) -> (tensor<f64>, !a) {{
  %loss, %da = sparse.grad @loss(%a, %x) : (!a, tensor<?x?xf64>) -> (tensor<f64>, !a)
  return %loss, %da : tensor<f64>, !a
}}"""


@pytest.mark.parametrize("stage", [None, "--sparse-import", "--sparse-lower"])
def test_our_ops_mix_with_upstreams(sparse_run, stage):
    graph = run_tool("sparse-opt", stage, stdin=STEPS).stdout if stage else STEPS
    b, slope = dense(A), 1
    for _ in range(3):
        b, slope = np.sin(b) + dense(A), np.cos(b) * slope + 1
    got = sparse_run.evaluate(graph, [A, X], [".npy", ".npz"])
    expect(np.array((b * X).sum()), Sparse.at(A.mask, slope * X), atol=1e-12)(got)


def test_a_lookup_in_a_loop_nest_is_checked(sparse_run):
    graph = """func.func @main(%x: tensor<4x6xf64>, %at: tensor<4xi64>) -> tensor<4xf64> {
      %picked = tensor.generate {
      ^bb0(%i: index):
        %k = tensor.extract %at[%i] : tensor<4xi64>
        %j = arith.index_cast %k : i64 to index
        %v = tensor.extract %x[%i, %j] : tensor<4x6xf64>
        tensor.yield %v : f64
      } : tensor<4xf64>
      return %picked : tensor<4xf64>
    }"""
    at = np.array([5, 0, 2, 2])
    assert_close(sparse_run.evaluate(graph, [X, at], [".npy"])[0], X[np.arange(4), at])
    message = sparse_run.error(graph, *sparse_run.input_flags([X, at + 1]))
    assert "graph.mlir:6" in message
    assert "tensor.extract" in message
