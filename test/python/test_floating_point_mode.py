"""Results do not depend on how the caller has set up floating point."""

import platform

import pytest

SCRIPT = """
import contextlib, ctypes, struct, sys
import numpy as np, scipy.sparse
import sparse_mlir

GRAPH = '''
!v = tensor<?xf32>
!a = !sparse.coo<?x?xf32>
func.func @main(%x: !v, %y: !v, %a: !a) -> (!v, tensor<f32>, !v) {
  %p = sparse.multiply %x, %y : !v
  %s = sparse.sum %y : (!v) -> tensor<f32>
  %v = sparse.values %a : (!a) -> !v
  return %p, %s, %v : !v, tensor<f32>, !v
}'''
libm = ctypes.CDLL("libm.so.6")

def control():
    state = ctypes.create_string_buffer(32)
    libm.fegetenv(state)
    return state, struct.unpack_from("I", state, 28)[0] & ~0x3F

@contextlib.contextmanager
def mode(bits):
    '''Sets these bits of the register MXCSR.'''
    state, before = control()
    struct.pack_into("I", state, 28, before | bits)
    libm.fesetenv(state)
    yield
    assert control()[1] == before | bits, "the caller's mode was lost"
    struct.pack_into("I", state, 28, before)
    libm.fesetenv(state)

random = np.random.default_rng(0)
x, y = random.random((2, 1 << 20), np.float32)
x[::2] *= np.float32(1e-38)
# Repeated entries, which are added up.
data = np.array([1e-40, 1e-40, 1, 1e-9], np.float32)
a = scipy.sparse.coo_array((data, ([0, 0, 1, 1], [0, 0, 0, 0])))
product, entries = x * y, data[::2] + data[1::2]

sums = set()
for threads in (1, 4):
    # The helpers start in the first call, under either mode.
    for modes in ([int(sys.argv[1]), 0], [0, int(sys.argv[1])]):
        with mode(modes[0]):
            main = sparse_mlir.compile(GRAPH, threads=threads).main
        for bits in modes * 2:
            with mode(bits):
                p, s, v = main(x, y, a)
            assert p.tobytes() == product.tobytes() and v.tobytes() == entries.tobytes()
            sums.add(s.tobytes())
assert len(sums) == 1
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="sets a register of x86")
@pytest.mark.parametrize("bits", [0x8040, 0x4000], ids=["flush to zero", "round upwards"])
def test_the_same_bits_in_any_mode(run_python, bits):
    run_python(SCRIPT, bits)


def test_a_bad_variable_is_an_error(run_python):
    script = """
        import os
        os.environ["SPARSE_DISABLE"] = "fusee"
        import sparse_mlir
        try:
            sparse_mlir.compile("func.func @main() { return }")
        except sparse_mlir.Error as error:
            print(error)
    """
    assert "found 'fusee'" in run_python(script)
