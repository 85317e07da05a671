"""The rows of the benchmark, with their workloads and targets on each device."""

import fnmatch
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from bench.case import Case
from bench.cases import (
    attention,
    continuum,
    convolution,
    dense,
    elementwise,
    embeddings,
    jacobians,
    layers,
    products,
    sampling,
    search,
    selection,
    solvers,
    spgemm,
    structure,
    tiles,
    training,
    unet,
    upstream,
)
from bench.layer_graphs import NINE
from bench.workloads import Workload, largest_graphs, real_files

T = TypeVar("T")

#: The target for the geometric mean of the nine layers.
MEAN_OF_LAYERS = {"cpu": 2, "cuda": 3}
#: The memory that the layers' graphs are sized for. On the CPU it is time that sets this.
LAYER_GB = {"cpu": 3, "cuda": 48}
ROUNDED_STEPS = ("gcn_bf16", "gcn_tf32", "gat_bf16", "gat_tf32")


@dataclass(frozen=True)
class Target:
    #: The least ratio over the fastest peer, the fastest eager one and the fastest compiled one.
    fastest: float | None = None
    eager: float | None = None
    compiled: float | None = None
    #: A time within this factor of the floor is enough by itself.
    floor: float = 1.2
    limit_ms: float | None = None
    #: The least ratio of cold times, if that is more than the usual allowance.
    cold: float | None = None
    #: The most memory, over that of the peer that takes least.
    memory: float | None = None


def gain(ratio: float) -> Target:
    """From 3x on a target is over eager PyTorch or PyG, and no other peer may be faster."""
    return Target(fastest=1, eager=ratio) if ratio >= 3 else Target(fastest=ratio)


#: `both` is warm, with a bound on the cold time too.
Timing = Literal["cold", "warm", "both", "compile"]


@dataclass(frozen=True)
class Row:
    name: str
    build: Callable[[Workload], Case]
    timing: Timing
    target: Target
    workloads: tuple[str, ...]

    @property
    def is_real(self) -> bool:
        """Then each workload must meet the target, and not only their mean."""
        return self.name.startswith("real/")

    @property
    def is_extra(self) -> bool:
        """Then it runs only when named."""
        return self.name.startswith(("extra/", "upstream/"))

    @property
    def is_training(self) -> bool:
        return self.name.partition("_")[0] in ("gcn", "gat")

    @property
    def is_layer(self) -> bool:
        return self.name.startswith("edges/")

    @property
    def races_compiled(self) -> bool:
        """Whether `torch.compile` is a peer even if nobody asks for it."""
        return self.is_layer or self.name.startswith("sage") or self.name in ROUNDED_STEPS

    @property
    def fills_memory(self) -> bool:
        """Then PyG may need nearly all of the device's, so nothing else runs or keeps any."""
        return self.is_training or self.is_layer


def _extra_rows(large: tuple[str, ...], uneven: tuple[str, ...]) -> list[Row]:
    """Other widths, element types and kinds of pattern, on which no peer should be faster."""
    matmul, masked_matmul = products.matmul, products.masked_matmul
    rows: list[tuple[str, Callable[[Workload], Case], tuple[str, ...]]] = [
        *((f"matmul_{k}", partial(matmul, k), large) for k in (7, 40, 100)),
        *(
            (f"matmul_64_{t}", partial(matmul, 64, element=t), large)
            for t in ("f16", "bf16", "f64")
        ),
        *((f"masked_matmul_{k}", partial(masked_matmul, width=k), large) for k in (7, 100)),
        *((f"uneven_matmul_{k}", partial(matmul, k), uneven) for k in (1, 64)),
        ("uneven_masked_matmul", masked_matmul, uneven),
        ("uneven_softmax", products.softmax, uneven),
    ]
    return [Row(f"extra/{name}", build, "both", gain(1), on) for name, build, on in rows]


def _with_bunny(data: Path | None, *scans: str) -> tuple[str, ...]:
    return (*scans, "bunny") if data and (data / convolution.BUNNY).is_file() else scans


def _convolution_rows(scan: str, data: Path | None) -> list[Row]:
    rows = [
        ("conv", "conv", 64, "f32"),
        ("conv_grad", "conv_grad", 64, "f32"),
        ("conv_strided_grad", "conv_strided_grad", 32, "f32"),
        *((f"extra/conv_grad_{k}", "conv_grad", k, "f32") for k in (16, 128)),
        ("extra/conv_grad_f16", "conv_grad", 64, "f16"),
    ]
    scans = _with_bunny(data, scan)
    return [
        Row(name, partial(convolution.conv, graph, channels, element), "both", gain(1), scans)
        for name, graph, channels, element in rows
    ]


def _tile_rows(device: str, graphs: list[str] | None) -> list[Row]:
    """A GPU computes in 16 bits, and the CPU in `f32`."""
    is_gpu = device == "cuda"
    element, side = ("bf16", 4096) if is_gpu else ("f32", 3072)
    named = [name for name in graphs or () if "@" in name]
    in_blocks = tuple(named or [f"{side}/32@10%" if is_gpu else f"{side}/48@20%"])
    singly = tuple(named or [f"{side}/1@{percent}%" for percent in (10, 50, 90)])
    tokens = tuple(filter(str.isdigit, graphs or ())) or ("16384" if is_gpu else "4096",)
    pruned, trained = (partial(f, element) for f in (tiles.pruned, tiles.pruned_with_gradients))
    rows = [
        Row("tiles/blocks", pruned, "warm", gain(3 if is_gpu else 4), in_blocks),
        Row("tiles/blocks_grad", trained, "warm", gain(1), in_blocks),
        Row("tiles/weights", pruned, "warm", gain(0.9), singly),
        Row("tiles/few_weights", pruned, "warm", gain(1.2), tuple(named or [f"{side}/1@2%"])),
    ]
    for mask in (tiles.window, tiles.blocks, tiles.documents):
        build = partial(tiles.attention, mask, element)
        rows.append(Row(f"tiles/attention_{mask.__name__}", build, "warm", gain(1), tokens))
    if is_gpu:
        halved = tuple(named or [f"{side}/2:4"])
        rows.append(Row("tiles/two_of_four", pruned, "warm", gain(1), halved))
    for channels, ratio in ((64, 3), (256, 1.5)) if is_gpu else ():
        build = partial(convolution.conv, "conv_grad", channels, "f16")
        rows.append(Row(f"tiles/conv_{channels}", build, "cold", Target(ratio), ("scan20",)))
    return rows


def _selection_rows(large: tuple[str, ...], shapes: tuple[str, ...]) -> list[Row]:
    """Their work is nearly all on the pattern, so they are timed cold."""
    rows: list[tuple[str, Callable[[Workload], Case], tuple[str, ...]]] = [
        ("slice", partial(selection.slice_, 1), large[:1]),
        ("concat", partial(selection.concat, 1), large[:1]),
        ("gather", partial(selection.gather, 0), large[:1]),
        ("top_k", selection.top_k, large[:1]),
        ("extra/slice_rows", partial(selection.slice_, 0), large),
        ("extra/concat_rows", partial(selection.concat, 0), large),
        ("extra/gather_columns", partial(selection.gather, 1), large),
        ("extra/dense_slice", selection.dense_slice, shapes),
        ("extra/dense_concat", selection.dense_concat, shapes),
        ("extra/dense_top_k", selection.dense_top_k, (*shapes, "1x8388608")),
    ]
    return [Row(name, build, "cold", gain(1), on) for name, build, on in rows]


def _dense_rows(shapes: tuple[str, ...]) -> list[Row]:
    """Those that layers spend the most time in always run."""
    rows = []
    for name, op in dense.OPS.items():
        title = name if name in ("layer_norm", "gelu") else f"extra/{name}"
        rows.append(Row(title, partial(dense.forward, name), "warm", gain(1), shapes))
        if op.gradients:
            build = partial(dense.with_gradients, name)
            rows.append(Row(f"{title}_grad", build, "warm", gain(1), shapes))
    return rows


def _solver_rows(device: str, large: tuple[str, ...], real: tuple[str, ...]) -> list[Row]:
    """Direct methods run on the host whatever the device."""

    def row(name: str, method: str, workloads: tuple[str, ...]) -> Row:
        return Row(name, partial(solvers.iterative, method), "both", gain(1), workloads)

    rows = [row(f"solve_{method}", method, large) for method in ("cg", "bicgstab")]
    if device == "cpu":
        rows += _direct_rows(real)
    return rows


def _direct_rows(real: tuple[str, ...]) -> list[Row]:
    """Warm is a factorization of new values, and cold a first call."""
    cholesky, lu = (partial(solvers.direct, method) for method in ("cholesky", "lu"))
    indefinite = partial(lu, is_indefinite=True)
    even = Target(fastest=1, cold=1, memory=1.2)
    ahead = replace(even, fastest=1.3)
    stencils = ("grid200", "mesh20")
    meshes = ("poisson2d100", "poisson2d400", "elasticity2d150", "poisson3d30", "elasticity3d20")
    large = ("poisson2d1000", "elasticity2d500", "poisson3d60", "elasticity3d36")
    flows = ("stokes2d60", "stokes3d10")
    rows = [
        Row("solve_cholesky", cholesky, "both", ahead, (*stencils, *meshes)),
        Row("solve_lu", lu, "both", even, (*stencils, "poisson2d400", "poisson3d30", *flows)),
        Row("solve_stokes", indefinite, "both", even, flows),
        Row("solve_lu_indefinite", indefinite, "both", even, stencils),
        Row("extra/solve_cholesky_large", cholesky, "both", ahead, large),
        Row("extra/solve_stokes_large", indefinite, "both", even, ("stokes2d330", "stokes3d16")),
    ]
    for name, build, names in (
        ("cholesky", cholesky, solvers.DEFINITE),
        ("lu", lu, solvers.REGULAR),
    ):
        present = tuple(each for each in names if each in real)
        rows.append(Row(f"real/solve_{name}", build, "both", gain(1), present))
    return rows


def _continuum_rows() -> list[Row]:
    """Cold, so that our time has the analysis in it, as that of the peers has."""
    rows = [
        ("amg_poisson", continuum.multigrid, 3, ("poisson512x512", "poisson64x64x64")),
        ("amg_elasticity", continuum.multigrid, 3, ("elasticity256x256", "elasticity28x28x28")),
        (
            "eigsh",
            continuum.eigenvalues,
            1.5,
            ("poisson256x256", "poisson24x24x24", "elasticity96x96"),
        ),
    ]
    return [Row(name, build, "cold", Target(fastest=ratio), on) for name, build, ratio, on in rows]


def _upstream_rows(large: tuple[str, ...], squared: tuple[str, ...]) -> list[Row]:
    """Our ops against MLIR's sparsifier; and its graph, imported, within 1.1 times our ops."""
    kernels: list[tuple[str, Callable[..., Case], tuple[str, ...]]] = [
        ("spmv", upstream.spmv, large),
        ("spmm", upstream.spmm, large),
        ("sddmm", upstream.sddmm, large),
        ("spgemm", upstream.spgemm, squared),
        ("mttkrp", upstream.mttkrp, upstream.TENSORS),
    ]
    rows = [Row(f"upstream/{name}", build, "warm", gain(1), on) for name, build, on in kernels]
    rows.append(Row("upstream/spgemm_cold", upstream.spgemm, "cold", gain(1), squared))
    return rows + [
        Row(f"upstream/imported_{name}", partial(build, is_imported=True), "warm", gain(0.91), on)
        for name, build, on in kernels
    ]


def _layer_rows(graphs: list[str] | None, gigabytes: float) -> list[Row]:
    """The weighted sums may take 1.15 times the time of our `matmul`, one of their peers."""

    def row(name: str, build: Callable[[Workload], Case], target: float) -> Row:
        edges = 1e9 * gigabytes / layers.LAYERS[name.removesuffix("_forward")].bytes_per_edge
        workloads = tuple(graphs or largest_graphs(edges))
        return Row(f"edges/{name}", build, "warm", gain(target), workloads)

    return [
        row("weighted_sum_forward", layers.weighted_sum_forward, 0.87),
        row("weighted_sum", layers.weighted_sum, 0.87),
        *(row(name, partial(layers.layer, name), 1.2) for name in NINE),
    ]


def all_rows(
    device: str, graphs: list[str] | None, data: Path | None, layer_gb: float | None = None
) -> list[Row]:
    def on(cpu: T, gpu: T) -> T:
        return gpu if device == "cuda" else cpu

    large = tuple(graphs or on(("rmat17", "mesh50"), ("rmat20", "mesh100")))
    row = partial(Row, workloads=large)
    rows = [
        row("add_shared", elementwise.add_shared, "both", gain(on(4, 5))),
        row("add_union", elementwise.add_union, "cold", on(gain(2), Target(1.5, eager=10))),
        row("add_union_grad", elementwise.add_union_grad, "warm", gain(on(3, 20))),
        row("full_like", elementwise.full_like, "both", Target(floor=1.2)),
        Row("gather_grad", structure.gather_grad, "cold", gain(2), ("uniform", "power-law")),
        Row(
            "divide_grad",
            elementwise.divide_grad,
            "both",
            Target(floor=on(1.3, 1.15)),
            (on("32768x1024", "262144x1024"),),
        ),
        row("from_coo", structure.from_coo, "cold", gain(on(2, 3))),
        row("transpose", structure.transpose, "cold", gain(on(2, 3))),
        row("matmul_1", partial(products.matmul, 1), "both", gain(on(1.3, 1.2))),
        *(
            row(f"matmul_{k}", partial(products.matmul, k), "both", gain(1.5))
            for k in (16, 64, 256)
        ),
        row("masked_matmul", products.masked_matmul, "both", gain(on(1.5, 2))),
        row("matmul_grad", products.matmul_grad, "both", gain(4)),
        row("softmax", products.softmax, "both", gain(on(15, 100))),
        row("attention", attention.attention, "both", gain(2)),
    ]
    real = tuple(real_files(data)) if data else ()
    real_rows = [
        replace(r, name=f"real/{r.name}", target=Target(fastest=1), workloads=real)
        for r in rows
        if r.workloads == large
    ]
    mesh, power_law = tuple(graphs or ["mesh50"]), tuple(graphs or ["rmat14"])
    rows += [
        Row("spgemm", spgemm.product, "warm", gain(2), mesh),
        Row("spgemm_cold", spgemm.product, "cold", gain(1), mesh),
        Row("spgemm_rmat", spgemm.product, "both", gain(1), power_law),
    ]
    real_rows.append(Row("real/spgemm", spgemm.product, "both", gain(1), real))
    sorted_product = partial(spgemm.product, peers_sort=True)
    real_rows.append(Row("real/spgemm_cold", sorted_product, "cold", gain(1), real))
    rows += _solver_rows(device, large, real)
    if device == "cpu":
        rows += _continuum_rows()
    rows.append(Row("embedding", embeddings.step, "warm", gain(1), tuple(embeddings.USERS)))
    small = on(("cora",) if "cora" in real else (), ("rmat12",))
    rows += [
        row("gcn", partial(training.gcn, 5), "both", gain(3)),
        Row("gcn_small", partial(training.gcn, 100), "both", gain(on(10, 20)), small),
        row("gat", partial(attention.gat, 3), "both", gain(on(5, 4))),
        row("sage", partial(sampling.sampled, on(5, 50)), "cold", Target(fastest=on(3, 5))),
        row("sage_blocks", sampling.given_blocks, "cold", Target(fastest=2)),
        Row("compile", training.compile_example, "compile", Target(limit_ms=1000), ("rmat8",)),
    ]
    for precision in on(("bf16",), ("bf16", "tf32")):
        gcn = partial(training.gcn, 5, precision=precision)
        gat = partial(attention.gat, 3, precision=precision)
        rows.append(row(f"gcn_{precision}", gcn, "warm", Target(fastest=1, compiled=3)))
        rows.append(row(f"gat_{precision}", gat, "warm", Target(fastest=1, compiled=5)))
    rows += _tile_rows(device, graphs)
    for residual in (jacobians.volumes, jacobians.elements):
        grids = on(("grid200", "grid700"), ("grid2000",))
        rows.append(Row(f"jacobian_{residual.__name__}", residual, "warm", gain(0.67), grids))
    rows += _layer_rows(graphs, layer_gb or LAYER_GB[device])
    rows += _convolution_rows(on("scan18", "scan21"), data)
    scans = tuple(name for name in graphs or () if name.startswith(("scan", "bunny")))
    scans = scans or _with_bunny(data, *on(("scan16",), ("scan20", "scan17")))
    rows.append(Row("unet", partial(unet.step, on(2, 8)), "cold", gain(on(1.5, 2)), scans))
    uneven = on(
        ("hubs17", "hollow17", "pruned1024", "shuffled50"),
        ("hubs20", "hollow20", "pruned4096", "shuffled100"),
    )
    rows += _selection_rows(large, ("4096x2048", "131072x64"))
    rows += [
        Row(f"{op.__name__}{kind}", op, "cold", Target(fastest=on(1.5, 3)), (points,))
        for op in (search.radius_graph, search.knn_graph)
        for kind, points in (("", "1x1000000x3"), ("_features", "32x1024x64"))
    ]
    rows += [
        Row(f"extra/{op.__name__}", op, "cold", gain(1), ("128x24x3", "1x4096x3", "1x20000x16"))
        for op in (search.radius_graph, search.knn_graph)
    ]
    rows += _dense_rows(on(("2048x128", "131072x128"), ("1048576x128",)))
    rows.append(row("extra/attention_by_index", attention.attention_by_index, "warm", gain(0.87)))
    rows += _extra_rows(large, tuple(graphs or uneven))
    if device == "cpu":
        rows += _upstream_rows(large, tuple(graphs or ("rmat12", "mesh30")))
    return [r for r in rows + real_rows if r.workloads]


def select(rows: list[Row], patterns: list[str]) -> list[Row]:
    """The rows that match, in the order of the patterns."""
    chosen: dict[str, Row] = {}
    for pattern in patterns:
        matches = {row.name: row for row in rows if fnmatch.fnmatch(row.name, pattern)}
        if not matches:
            names = ", ".join(row.name for row in rows)
            raise ValueError(f"no row matches '{pattern}'; the rows are {names}")
        chosen |= matches
    return list(chosen.values())
