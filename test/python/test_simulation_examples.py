"""The examples that solve PDEs, against SciPy and against an exact solution."""

import runpy

import numpy as np
import pytest
import scipy.optimize
from numpy.testing import assert_allclose
from support.tool import CHECKOUT

from sparse_mlir import jit, value_and_grad

HEAT = CHECKOUT / "examples" / "newton" / "heat.py"
BEAM = CHECKOUT / "examples" / "topology" / "beam.py"


def run_example(path, monkeypatch, capsys, *arguments):
    """The lines that it prints."""
    monkeypatch.setattr("sys.argv", [str(path), *map(str, arguments)])
    runpy.run_path(str(path), run_name="__main__")
    return capsys.readouterr().out.splitlines()


def exact_temperature(points, a):
    """Kirchhoff's `w = u + a u^3 / 3` solves Poisson's equation. Gives u and du/da."""
    w = 30 / np.pi**2 * np.sin(np.pi * points).prod(axis=1)
    u = 2 / np.sqrt(a) * np.sinh(np.arcsinh(1.5 * np.sqrt(a) * w) / 3)
    return u, -(u**3) / 3 / (1 + a * u**2)


def test_heat_converges_to_the_exact_solution_and_its_derivative(device):
    heat = runpy.run_path(str(HEAT))

    def both(a, mesh):
        u = heat["temperature"](a, mesh)
        return u.mean(), u

    solve, errors = value_and_grad(jit(both, device=device)), []
    for side in (12, 24):
        mesh = heat["make_mesh"](side)
        (_, u), slope = solve(0.7, mesh)
        want, want_slope = exact_temperature(mesh.points, 0.7)
        errors.append([np.abs(u - want).max(), abs(slope - want_slope.mean())])
    assert (np.array(errors[1]) < [1e-2, 1e-3]).all()
    assert (np.divide(*errors) > 3).all()
    ahead, behind = (solve(0.7 + step, mesh)[0][0] for step in (1e-5, -1e-5))
    assert slope == pytest.approx((ahead - behind) / 2e-5, rel=1e-7)


def test_heat_recovers_the_material(device, monkeypatch, capsys):
    points = np.argwhere(np.ones((25, 25))) / 24
    mean = exact_temperature(points, 2.0)[0].mean()
    flags = "--side=24", f"--mean={mean}", f"--device={device}"
    last = run_example(HEAT, monkeypatch, capsys, *flags)[-1]
    assert float(last.split()[2].rstrip(":")) == pytest.approx(2, rel=0.03)


def square_element(nu=0.3):
    """In closed form, for corners that run anticlockwise from the lower left."""
    k = np.array([12, 3, -6, -3, -6, -3, 0, 3]) + nu * np.array([-4, 3, -2, 9, 2, -3, 4, -9])
    rows = "01234567 10765432 27056341 36507214 45670123 54321076 63412705 72143650"
    return k[[list(map(int, row)) for row in rows.split()]] / 24 / (1 - nu**2)


def optimise_by_hand(width, height, fraction, radius, steps):
    """With the textbook's sensitivities. Gives the compliances and the last densities."""
    cells = np.argwhere(np.ones((height, width)))
    corners = (cells[:, None] + [[1, 0], [1, 1], [0, 1], [0, 0]]) @ [width + 1, 1]
    unknowns = np.stack([2 * corners, 2 * corners + 1], axis=-1).reshape(-1, 8)
    size = unknowns.max() + 1
    free = np.setdiff1d(np.arange(size), [*range(0, size, 2 * (width + 1)), size - 1])
    blur = np.maximum(0, radius - np.linalg.norm(cells[:, None] - cells, axis=2))
    blur /= blur.sum(axis=1, keepdims=True)
    element, design, compliances = square_element(), np.full(len(cells), fraction), []
    for _ in range(steps):
        density, k, u = blur @ design, np.zeros((size, size)), np.zeros(size)
        for own, scale in zip(unknowns, 1e-9 + (1 - 1e-9) * density**3, strict=True):
            k[np.ix_(own, own)] += scale * element
        u[free] = np.linalg.solve(k[np.ix_(free, free)], -1.0 * (free == 1))
        compliances.append(-u[1])
        energy = np.einsum("ei,ij,ej->e", u[unknowns], element, u[unknowns])
        gain = design * np.sqrt((3 * density**2 * energy) @ blur / blur.sum(axis=0))
        low, high = np.maximum(design - 0.2, 0), np.minimum(design + 0.2, 1)

        def excess(factor, gain=gain, low=low, high=high):
            return (blur @ np.clip(factor * gain, low, high)).mean() - fraction

        design = np.clip(scipy.optimize.brentq(excess, 0, 1e3, xtol=1e-15) * gain, low, high)
    return compliances, (blur @ design).reshape(height, width)


def test_beam_takes_the_steps_of_the_textbook(device, monkeypatch, capsys, tmp_path):
    image = pytest.importorskip("PIL.Image")
    flags = "--size", 24, 8, "--radius=1.5", "--steps=20", f"--device={device}"
    lines = run_example(BEAM, monkeypatch, capsys, tmp_path / "beam.png", *flags)
    compliances, density = optimise_by_hand(24, 8, 0.5, 1.5, 20)
    assert_allclose([float(line.split()[-1]) for line in lines], compliances, rtol=1e-6)
    assert compliances[-1] < compliances[0] / 3
    with image.open(tmp_path / "beam.png") as picture:
        right_half = np.asarray(picture)[::20, 480::20]
    assert_allclose(1 - right_half / 255, density, atol=0.003)
