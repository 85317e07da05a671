"""Options and fixtures for the tests that judge sparse-run from outside."""

import os
from pathlib import Path

import pytest
from support.tool import CHECKOUT, SparseRun, list_devices


def pytest_addoption(parser):
    parser.addoption(
        "--device",
        action="append",
        default=[],
        help="test this device alone, such as cpu or cuda; may be repeated",
    )
    parser.addoption(
        "--fuzz-count", type=int, default=64, help="how many random graphs to run on each device"
    )
    parser.addoption("--fuzz-seed", type=int, default=0, help="the seed of the first random graph")
    parser.addoption("--huge", action="store_true", help="also test more than 2^31 stored entries")


def pytest_configure(config):
    # Parallel workers, which start after this, each keep NumPy to one thread.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("SPARSE_VERIFY", "1")
    config.addinivalue_line(
        "markers", "sanitize: a short selection that reaches every kernel, for compute-sanitizer"
    )


def pytest_generate_tests(metafunc):
    """A test that takes `device` runs once on each."""
    if "device" in metafunc.fixturenames:
        metafunc.parametrize("device", chosen_devices(metafunc.config))


def pytest_collection_modifyitems(config, items):
    """Tests that take no `device` run on the CPU, so they go when the CPU is left out."""
    if "cpu" not in chosen_devices(config):
        config.hook.pytest_deselected(items=[i for i in items if "device" not in i.fixturenames])
        items[:] = [item for item in items if "device" in item.fixturenames]


def chosen_devices(config):
    # A device that is asked for is not looked for: if it is missing, its tests fail.
    return config.getoption("--device") or list_devices()


@pytest.fixture
def sparse_run(request, tmp_path):
    """Runs the tool in `tmp_path`: on the test's `device`, if it takes one."""
    on_device = "device" in request.fixturenames
    return SparseRun(tmp_path, request.getfixturevalue("device") if on_device else None)


@pytest.fixture(scope="session")
def data_dir():
    """The folder of real matrices and graphs."""
    path = Path(os.environ.get("SPARSE_DATA", CHECKOUT.parent / "shared" / "data"))
    if not path.is_dir():
        assert "SPARSE_DATA" not in os.environ, f"SPARSE_DATA names no folder: {path}"
        pytest.skip(f"no data at {path}; set SPARSE_DATA")
    return path.resolve()
