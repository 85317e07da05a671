"""What is kept between calls stays near the largest call's need, and can be given back."""

import pytest
from support.python_graphs import LOOP, PRODUCT

import sparse_mlir

MIB = 1 << 20

# Without optimising, it needs three times `%size` floats.
SIZED = """
!t = tensor<?xf32>
func.func @main(%size: tensor<i64>) -> tensor<f32> {
  %x = sparse.iota %size : (tensor<i64>) -> !t
  %y = sparse.concat %x, %x : !t
  %largest = sparse.max %y : (!t) -> tensor<f32>
  return %largest : tensor<f32>
}"""

MEASURE = """
        import numpy, random, resource, sparse_mlir
        def resident():
            with open("/proc/self/statm") as counts:
                return int(counts.read().split()[1]) * resource.getpagesize()
"""


@pytest.mark.parametrize("order", ["sorted", "shuffled"])
def test_cache_stays_near_the_largest_calls_need(run_python, order):
    printed = run_python(f"""{MEASURE}
        main = sparse_mlir.compile({SIZED!r}, threads=1, optimize=False).main
        sizes = [int(1.06**step * 2**19) for step in range(48)]
        if {order!r} == "shuffled":
            random.Random(0).shuffle(sizes)
        main(1)
        start = resident()
        assert all(main(size) == size - 1 for size in sizes)
        held = resident() - start
        sparse_mlir.empty_cache()
        print(held, resident() - start, 3 * 4 * max(sizes))""")
    held, left, need = map(int, printed.split())
    assert need / 2 < held < 1.75 * need
    assert left < need / 20


def test_kept_results_do_not_pin_larger_blocks(run_python):
    printed = run_python(f"""{MEASURE}
        main = sparse_mlir.compile({LOOP!r}, threads=1).main
        large, small = numpy.ones(1 << 23, "f"), numpy.ones(1 << 21, "f")
        main(small[:1], 1)
        start, kept = resident(), []
        for _ in range(12):
            main(large, 1)
            kept.append(main(small, 1))
        print(resident() - start, large.nbytes + 12 * small.nbytes)""")
    held, need = map(int, printed.split())
    assert held < 1.75 * need


def test_empty_cache_frees_plans_and_patterns_but_no_result(run_python):
    printed = run_python(f"""{MEASURE}
        import scipy.sparse
        main = sparse_mlir.compile({PRODUCT!r}, threads=1).main
        a = scipy.sparse.diags_array([1.0] * 8, offsets=range(8), shape=(1 << 18, 1 << 19)).tocsc()
        x = numpy.ones((1 << 19, 1))
        main([[1]], [[1]])
        start = resident()
        y = main(a, x)
        held = resident() - start
        sparse_mlir.empty_cache()
        print(held, resident() - start - y.nbytes)
        assert (y == 8).all() and (main(a, x) == 8).all()""")
    held, left = map(int, printed.split())
    assert left < held / 10


def test_memory_limit_refuses_a_call_until_it_is_lifted(run_python, device):
    printed = run_python(f"""
        import sparse_mlir
        main = sparse_mlir.compile({SIZED!r}, {device!r}, optimize=False).main
        sparse_mlir.set_memory_limit({8 * MIB}, {device!r})
        assert main(1000) == 999
        try:
            main(1 << 22)
        except sparse_mlir.Error as error:
            print(error)
        sparse_mlir.set_memory_limit(None, {device!r})
        sparse_mlir.empty_cache()
        assert main(1 << 22) == (1 << 22) - 1""")
    assert "out of memory" in printed
    assert "limit of 8" in printed


def test_bad_limits():
    with pytest.raises(ValueError, match="positive"):
        sparse_mlir.set_memory_limit(-1)
    with pytest.raises(TypeError):
        sparse_mlir.set_memory_limit("1G")
    with pytest.raises(sparse_mlir.Error, match="unknown device"):
        sparse_mlir.set_memory_limit(MIB, "tpu")
