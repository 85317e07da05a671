"""What was measured, and whether it meets the targets. Times are milliseconds for one step."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from bench.layer_graphs import NINE
from bench.rows import Row

COLD_ALLOWANCE = 1.2
#: On a real matrix, a peer that is quicker than this sets no target.
NEGLIGIBLE_MS = 0.02


@dataclass(frozen=True)
class Times:
    cold_ms: float
    warm_ms: float


@dataclass(frozen=True)
class PeerTimes(Times):
    name: str
    is_eager: bool
    #: Without the inputs. On the CPU it is measured for the layers alone.
    peak_bytes: int | None = None
    is_compiled: bool = False


T = TypeVar("T", bound=Times)


@dataclass
class Result:
    """One row on one workload."""

    row: str
    workload: str
    #: None if the run failed or gave a wrong result.
    ours: Times | None = None
    peers: list[PeerTimes] = field(default_factory=list)
    floor_ms: float | None = None
    relative_error: float | None = None
    #: Ours, without the inputs; for the layers alone.
    peak_bytes: int | None = None
    #: sparse-run's own report.
    report: dict[str, float] = field(default_factory=dict)
    #: Our warm time without each optimisation.
    ablation_ms: dict[str, float] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    #: How long the benchmark itself was busy with it.
    seconds: float = 0


def best_of(rounds: list[Result]) -> Result:
    """Each side's least times. A round in which our run failed counts alone."""
    if failed := [result for result in rounds if result.ours is None]:
        return failed[0]

    def least(times: list[T]) -> T:
        cold, warm = min(t.cold_ms for t in times), min(t.warm_ms for t in times)
        return replace(times[0], cold_ms=cold, warm_ms=warm)

    peers = [peer for result in rounds for peer in result.peers]
    names = dict.fromkeys(peer.name for peer in peers)
    return replace(
        rounds[0],
        ours=least([result.ours for result in rounds if result.ours]),
        peers=[least([peer for peer in peers if peer.name == name]) for name in names],
        problems=list(dict.fromkeys(problem for result in rounds for problem in result.problems)),
        seconds=sum(result.seconds for result in rounds),
    )


@dataclass(frozen=True)
class Ratios:
    """Over a peer, higher is better; over the floor, lower."""

    fastest: float | None
    eager: float | None
    compiled: float | None
    floor: float | None
    cold_fastest: float | None
    cold_floor: float | None


def time_of(row: Row, times: Times) -> float:
    return times.cold_ms if row.timing == "cold" else times.warm_ms


def fastest_peer(row: Row, peers: Iterable[PeerTimes]) -> PeerTimes | None:
    return min(peers, key=lambda peer: time_of(row, peer), default=None)


def ratios_of(row: Row, result: Result) -> Ratios | None:
    if result.ours is None:
        return None
    ours, cold = time_of(row, result.ours), result.ours.cold_ms
    fastest = fastest_peer(row, result.peers)
    eager = fastest_peer(row, (peer for peer in result.peers if peer.is_eager))
    compiled = fastest_peer(row, (peer for peer in result.peers if peer.is_compiled))
    return Ratios(
        fastest=time_of(row, fastest) / ours if fastest else None,
        eager=time_of(row, eager) / ours if eager else None,
        compiled=time_of(row, compiled) / ours if compiled else None,
        floor=ours / result.floor_ms if result.floor_ms else None,
        cold_fastest=min((peer.cold_ms / cold for peer in result.peers), default=None),
        cold_floor=cold / result.floor_ms if result.floor_ms else None,
    )


def mean_ratios(row: Row, results: list[Result]) -> Ratios | None:
    known = [ratios for result in results if (ratios := ratios_of(row, result))]
    if len(known) < len(results):
        return None
    columns = zip(*(vars(ratios).values() for ratios in known), strict=True)
    return Ratios(*(None if None in each else statistics.geometric_mean(each) for each in columns))


def verdict(row: Row, results: list[Result]) -> str:
    """`met`, `missed` or `failed`; `missed cold` or `missed memory` if only that bound is."""
    ratios = mean_ratios(row, results)
    if ratios is None:
        return "failed"
    if row.target.limit_ms is not None:
        slowest = max(result.report["compile_ms"] for result in results)
        return "met" if slowest < row.target.limit_ms else "missed"
    if row.is_real:
        return "missed" if any(_loses(row, result) for result in results) else "met"
    target = row.target
    beats_peers = (
        target.fastest is not None
        and _at_least(ratios.fastest, target.fastest)
        and (target.eager is None or _at_least(ratios.eager, target.eager))
        and (target.compiled is None or _at_least(ratios.compiled, target.compiled))
    )
    if not beats_peers and not _at_most(ratios.floor, target.floor):
        return "missed"
    if any(_takes_more_memory(result, target.memory) for result in results):
        return "missed memory"
    starts_quickly = _at_least(ratios.cold_fastest, target.cold or 1 / COLD_ALLOWANCE) or _at_most(
        ratios.cold_floor, target.floor
    )
    return "met" if row.timing != "both" or starts_quickly else "missed cold"


def mean_of_layers(rows: dict[str, Row], results: dict[str, list[Result]]) -> float | None:
    """The geometric mean of the nine layers' ratios, if all of them ran on all their graphs."""
    ratios = []
    for name in (f"edges/{layer}" for layer in NINE):
        if name not in rows or len(results[name]) < len(rows[name].workloads):
            return None
        means = mean_ratios(rows[name], results[name])
        if means is None or means.fastest is None:
            return None
        ratios.append(means.fastest)
    return statistics.geometric_mean(ratios)


def _takes_more_memory(result: Result, allowance: float | None) -> bool:
    """Than a compiled peer does, or than `allowance` times what any peer does."""
    peers = (peer for peer in result.peers if peer.is_compiled or allowance)
    bounds = [(allowance or 1) * peer.peak_bytes for peer in peers if peer.peak_bytes]
    return any((result.peak_bytes or 0) > bound for bound in bounds)


def _loses(row: Row, result: Result) -> bool:
    peer = fastest_peer(row, result.peers)
    assert peer
    assert result.ours
    return NEGLIGIBLE_MS < time_of(row, peer) < time_of(row, result.ours)


def _at_least(ratio: float | None, bound: float) -> bool:
    return ratio is not None and ratio >= bound


def _at_most(ratio: float | None, bound: float) -> bool:
    return ratio is not None and ratio <= bound
