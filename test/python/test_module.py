"""Compiling, errors, threads, forks and signals."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal
from support.python_graphs import GATHER, LOOP, PRODUCT, unary
from support.tool import CHECKOUT

import sparse_mlir
from sparse_mlir import Error, Pattern


def test_graph_from_a_file(tmp_path):
    path = tmp_path / "graph.mlir"
    path.write_text(unary("exp", "tensor<f64>"))
    for graph in (path, str(path), path.read_bytes()):
        assert sparse_mlir.compile(graph).main(1) == pytest.approx(np.e)
    with pytest.raises(FileNotFoundError):
        sparse_mlir.compile("missing.mlir")


def test_module_survives_pickling(compile_graph):
    module = compile_graph(GATHER)
    assert list(pickle.loads(pickle.dumps(module)).main([1, 2], [1])) == [2]


def test_compile_error_quotes_its_line():
    with pytest.raises(Error, match=r"<graph>:2:.*is unknown.*\n  2 \| %y = sparse.tahn %x"):
        sparse_mlir.compile(unary("tahn", "tensor<f32>"))
    with pytest.raises(Error, match="no public function"):
        sparse_mlir.compile("module {}")


def test_run_error_quotes_its_line_and_leaves_the_function_usable(compile_graph, device):
    main = compile_graph(GATHER).main
    with pytest.raises(Error, match=r"<graph>:3:.*index 7 .*\n  3 \| %y = sparse.gather"):
        main([1, 2], [0, 7])
    assert list(main([1, 2], [1])) == [2]


def test_misuse(compile_graph):
    with pytest.raises(TypeError, match="takes 2 arguments, not 1"):
        compile_graph(GATHER).main(1)
    with pytest.raises(AttributeError, match=r"no public function @mian, only \['main'\]"):
        compile_graph(GATHER).mian()
    with pytest.raises(Error, match="unknown device 'tpu'"):
        sparse_mlir.compile(GATHER, "tpu")
    with pytest.raises(Error, match="cannot use the device 'cuda:99'"):
        sparse_mlir.compile(GATHER, "cuda:99")
    with pytest.raises(ValueError, match="threads"):
        sparse_mlir.compile(GATHER, threads=0)
    with pytest.raises(ValueError, match="precision must be 'full' or 'tf32', but is 'high'"):
        sparse_mlir.compile(GATHER, precision="high")


@pytest.mark.parametrize("precision", ["full", "tf32"])
def test_only_a_gpu_rounds_and_only_if_asked(device, precision):
    """TF32 has 11 bits, and so takes this number for 1."""
    x, identity = np.full((512, 512), 1 + 2.0**-14, np.float32), np.eye(512, dtype=np.float32)
    wanted = 1 if precision == "tf32" and device != "cpu" else x
    product = sparse_mlir.jit(lambda a, b: a @ b, device=device, precision=precision)
    module = sparse_mlir.compile(product.lower(x, x), device, precision=precision)
    for function in (product, module.main, pickle.loads(pickle.dumps(module)).main):
        assert (function(x, identity) == wanted).all()


def test_threads_share_a_function_and_a_pattern(compile_graph, device):
    main = compile_graph(PRODUCT).main
    a = scipy.sparse.random_array((2000, 2000), density=0.01, format="csr", rng=0).sign()
    shared = Pattern(a).with_values(a.data)

    def work(seed):
        x = np.random.default_rng(seed).integers(9, size=(2000, 8))
        own = a[seed:]
        assert_array_equal(main(shared, x), a @ x)
        assert_array_equal(main(own, x), own @ x)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(24)))


def test_another_thread_can_interrupt_an_endless_loop(run_python, device):
    # The timer could not fire if the call held the GIL.
    printed = run_python(f"""
        import os, signal, threading, sparse_mlir
        signal.signal(signal.SIGINT, signal.default_int_handler)
        main = sparse_mlir.compile({LOOP!r}, {device!r}).main
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            main([1], 2**62)
        except KeyboardInterrupt:
            print(main([1], 3))""")
    assert printed == "[4.]\n"


def test_forked_workers(run_python, device):
    # The parent's thread pool is in use, by another thread, at the moment of each fork.
    printed = run_python(f"""
        import multiprocessing, threading, numpy, sparse_mlir
        main = sparse_mlir.compile({LOOP!r}, {device!r}, threads=2).main
        def work(count):
            try:
                return float(main(numpy.ones(1 << 18), count).mean())
            except sparse_mlir.Error as error:
                return str(error)
        def keep_busy():
            while not done.is_set():
                work(5)
        work(1)
        done = threading.Event()
        threading.Thread(target=keep_busy).start()
        with multiprocessing.get_context("fork").Pool(3) as pool:
            done.set()
            print(pool.map(work, [1, 2, 3]))""")
    assert "[2.0, 3.0, 4.0]" in printed if device == "cpu" else "'spawn'" in printed


def test_gcn_example_learns(run_python, device):
    example = CHECKOUT / "examples" / "gcn"
    run_python(example / "make_communities.py", "data", "--nodes=1200")
    printed = run_python(example / "train.py", "data", f"--device={device}")
    assert float(printed.split()[-1]) > 0.85
