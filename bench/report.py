"""Prints a Markdown table and keeps a JSON file, both as the results come."""

import json
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from bench.measure import ABLATIONS, Hardware
from bench.results import (
    Ratios,
    Result,
    fastest_peer,
    mean_of_layers,
    mean_ratios,
    ratios_of,
    time_of,
    verdict,
)
from bench.rows import MEAN_OF_LAYERS, Row, Target

COLUMNS = (
    *("Row", "Workload", "Ours, ms", "Cold, ms", "Fastest peer, ms"),
    *("Ratio", "Over eager", "Cold ratio", "Floors", "Target", "Verdict"),
)
PACKAGES = ("torch", "torch-geometric", "scipy", "mkl", "suitesparse-graphblas")


class Report:
    def __init__(self, rows: list[Row], json_file: Path | None, device: str) -> None:
        self._device = device
        self._rows = {row.name: row for row in rows}
        self._results: dict[str, list[Result]] = {row.name: [] for row in rows}
        self._json_file = json_file
        self._hardware: Hardware | None = None
        self._versions = {
            name: package.version
            for name in PACKAGES
            for package in metadata.distributions(name=name)
        }

    def add(self, message: Hardware | Result) -> None:
        if isinstance(message, Result):
            self._add_result(message)
        elif self._hardware is None:
            self._hardware = message
            versions = ", ".join(f"{name} {version}" for name, version in self._versions.items())
            print(f"{message.name}; copies at {message.copy_gb_per_s:.0f} GB/s; {versions}\n")
            print_header(*COLUMNS)
        if self._json_file:
            partial = self._json_file.with_name(f"{self._json_file.name}.partial")
            partial.write_text(json.dumps(self._as_json(), indent=1) + "\n")
            partial.replace(self._json_file)

    def finish(self) -> bool:
        """Prints what the table has no room for, and tells whether all our runs were right."""
        results = [result for group in self._results.values() for result in group]
        if ablated := [result for result in results if result.ablation_ms]:
            print("\nOur step without each optimisation, in ms:\n")
            print_header("Row", "Workload", "With all", *ABLATIONS)
            for result in ablated:
                with_all = result.ours.warm_ms if result.ours else None
                times = with_all, *map(result.ablation_ms.get, ABLATIONS)
                print_line(result.row, result.workload, *map(number, times))
        weighed = {name for name, row in self._rows.items() if row.is_training or row.target.memory}
        _print_memory([r for r in results if r.ours and r.row in weighed])
        _print_layers([r for r in results if r.ours and self._rows[r.row].is_layer])
        if mean := mean_of_layers(self._rows, self._results):
            target = MEAN_OF_LAYERS[self._device]
            outcome = "met" if mean >= target else "missed"
            print(f"\nGeometric mean of the nine layers: {number(mean)}x.", end=" ")
            print(f"Target {target:g}x: {outcome}.")
        return all(result.ours for result in results)

    def _add_result(self, result: Result) -> None:
        row, results = self._rows[result.row], self._results[result.row]
        results.append(result)
        cells = row.name, result.workload, *_times(row, result), *_ratios(ratios_of(row, result))
        notes = [problem.replace("|", "/") for problem in result.problems]
        if len(row.workloads) == 1:
            print_line(*cells, _target(row.target), "; ".join([verdict(row, results), *notes]))
            return
        print_line(*cells, "", "; ".join(notes))
        if len(results) == len(row.workloads):
            means = "", "", "", *_ratios(mean_ratios(row, results))
            print_line(row.name, "**mean**", *means, _target(row.target), verdict(row, results))

    def _as_json(self) -> dict[str, Any]:
        rows = []
        for name, results in self._results.items():
            row = self._rows[name]
            is_complete = len(results) == len(row.workloads)
            ratios = mean_ratios(row, results) if is_complete else None
            rows.append(
                {
                    "name": name,
                    "timing": row.timing,
                    "target": asdict(row.target),
                    "ratios": ratios and asdict(ratios),
                    "verdict": verdict(row, results) if is_complete else None,
                    "workloads": [asdict(result) for result in results],
                }
            )
        hardware = self._hardware and asdict(self._hardware)
        return {
            "hardware": hardware,
            "versions": self._versions,
            "rows": rows,
            "mean_of_layers": mean_of_layers(self._rows, self._results),
        }


def _print_memory(results: list[Result]) -> None:
    if not results:
        return
    print("\nPeak memory in MiB, ours with the inputs and the peers' without:\n")
    print_header("Row", "Workload", "Ours", "Peers")
    for result in results:
        peers = (f"{p.peak_bytes >> 20} {p.name}" for p in result.peers if p.peak_bytes)
        ours = number(result.report["peak_bytes"] / 2**20)
        print_line(result.row, result.workload, ours, "; ".join(peers))


def _print_layers(results: list[Result]) -> None:
    if not results:
        return
    print("\nThe layers' warm times in ms, and their peak memory above the inputs in MiB:\n")
    names = list(dict.fromkeys(peer.name for result in results for peer in result.peers))
    print_header("Row", "Workload", "Compile, ms", "Ours", *names)

    def cell(milliseconds: float, peak_bytes: int | None) -> str:
        memory = f", {number(peak_bytes / 2**20)} MiB" if peak_bytes else ""
        return f"{number(milliseconds)} ms{memory}"

    for result in results:
        ours = cell(result.report["warm_ms"], result.peak_bytes)
        peers = {peer.name: cell(peer.warm_ms, peer.peak_bytes) for peer in result.peers}
        cells = number(result.report["compile_ms"]), ours, *(peers.get(n, "") for n in names)
        print_line(result.row, result.workload, *cells)


def _times(row: Row, result: Result) -> tuple[str, str, str]:
    if row.timing == "compile":
        return number(result.report.get("compile_ms")), "", ""
    ours, peer = result.ours, fastest_peer(row, result.peers)
    return (
        number(time_of(row, ours)) if ours else "",
        number(ours.cold_ms) if ours else "",
        f"{number(time_of(row, peer))} {peer.name}" if peer else "",
    )


def _ratios(ratios: Ratios | None) -> list[str]:
    if ratios is None:
        return [""] * 4
    return [number(r) for r in (ratios.fastest, ratios.eager, ratios.cold_fastest, ratios.floor)]


def _target(target: Target) -> str:
    if target.limit_ms is not None:
        return f"under {target.limit_ms:g} ms"
    if target.fastest is None:
        return f"{target.floor:g} floors"
    kinds = {"": target.fastest, " eager": target.eager, " compiled": target.compiled}
    return ", ".join(f"{ratio:g}x{kind}" for kind, ratio in kinds.items() if ratio)


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def print_header(*names: str) -> None:
    print_line(*names)
    print_line(*["---"] * len(names))


def print_line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
