"""Draws the ratios of benchmark runs as an SVG chart, with a panel for each run."""

import argparse
import json
import math
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

NAME_WIDTH, PLOT_WIDTH, PANEL_GAP = 150, 290, 30
TOP, ROW_HEIGHT, BAR_HEIGHT, FOOT = 52, 19, 12, 34
TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128)
FASTER, SLOWER, INK, GRID = "#2a78b8", "#d1495b", "#24292f", "#d8dee4"


@dataclass(frozen=True)
class Bar:
    name: str
    #: None if our run failed.
    fastest: float | None
    eager: float | None


def bars_of(run: dict[str, Any]) -> list[Bar]:
    """The main rows that have a peer."""
    return [
        Bar(row["name"], *((row["ratios"] or {}).get(key) for key in ("fastest", "eager")))
        for row in run["rows"]
        if "/" not in row["name"] and any(result["peers"] for result in row["workloads"])
    ]


def _text(x: float, y: float, text: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y + 4}" text-anchor="{anchor}"{style}>{escape(text)}</text>'


def _rectangle(left: float, right: float, y: float, colour: str) -> str:
    size = f'width="{max(right - left, 1):.1f}" height="{BAR_HEIGHT}"'
    return f'<rect x="{left:.1f}" y="{y - BAR_HEIGHT / 2}" {size} fill="{colour}"/>'


def _dot(x: float, y: float) -> str:
    return f'<circle cx="{x:.1f}" cy="{y}" r="3" fill="white" stroke="{INK}"/>'


def _x_of(ratio: float) -> float:
    """A ratio beyond the axis stops at its end."""
    share = math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
    return NAME_WIDTH + PLOT_WIDTH * min(max(share, 0), 1)


def _bar(bar: Bar, y: float) -> list[str]:
    shapes = [_text(NAME_WIDTH - 8, y, bar.name, "end")]
    if bar.fastest is None:
        return [*shapes, _text(_x_of(1) + 4, y, "failed")]
    left, right = sorted([_x_of(1), _x_of(bar.fastest)])
    shapes.append(_rectangle(left, right, y, FASTER if bar.fastest >= 1 else SLOWER))
    if bar.eager:
        shapes.append(_dot(_x_of(bar.eager), y))
    label = f"{bar.fastest:.0f}x" if bar.fastest >= 10 else f"{bar.fastest:.3g}x"
    if bar.fastest >= 1:
        return [*shapes, _text(left - 6, y, label, "end")]
    return [*shapes, _text(max(right, _x_of(bar.eager or 1)) + 7, y, label)]


def _panel(title: str, bars: list[Bar]) -> list[str]:
    shapes = [_text(10, 14, title, style=' font-weight="bold"')]
    for tick in TICKS:
        x, colour = _x_of(tick), INK if tick == 1 else GRID
        line = f"M{x:.1f} {TOP - 10}v{len(bars) * ROW_HEIGHT}"
        shapes.append(f'<path d="{line}" stroke="{colour}"/>')
        shapes.append(_text(x, TOP - 19, f"{tick:g}", "middle"))
    for number, bar in enumerate(bars):
        shapes += _bar(bar, TOP + number * ROW_HEIGHT)
    return shapes


def _legend(y: float) -> list[str]:
    return [
        *(_rectangle(10, 22, y, FASTER), _text(27, y, "Times faster than the fastest peer")),
        *(_rectangle(230, 242, y, SLOWER), _text(247, y, "Slower")),
        *(_dot(305, y), _text(313, y, "Than eager PyTorch or PyG")),
    ]


def draw(runs: list[dict[str, Any]]) -> str:
    panels = [(run["hardware"]["name"], bars_of(run)) for run in runs]
    step = NAME_WIDTH + PLOT_WIDTH + PANEL_GAP
    height = TOP + ROW_HEIGHT * max(len(bars) for _, bars in panels) + FOOT
    width = step * len(panels)
    size = f'width="{width}" height="{height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}"'
        f' font-family="sans-serif" font-size="11" fill="{INK}" role="img">',
        "<title>The speed of each operation, as a ratio to its fastest peer</title>",
        f'<rect {size} fill="white"/>',
    ]
    for number, panel in enumerate(panels):
        lines += [f'<g transform="translate({number * step})">', *_panel(*panel), "</g>"]
    return "\n".join([*lines, *_legend(height - FOOT / 2), "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.chart", description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, metavar="JSON", help="from --json")
    parser.add_argument("--output", required=True, type=Path, metavar="SVG")
    options = parser.parse_args()
    try:
        options.output.write_text(draw([json.loads(path.read_text()) for path in options.runs]))
    except OSError as error:
        parser.error(str(error))
    except (ValueError, KeyError, TypeError) as error:
        parser.error(f"expected files written by scripts/bench --json ({error!r})")


if __name__ == "__main__":
    main()
