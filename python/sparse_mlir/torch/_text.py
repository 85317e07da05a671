"""Writes a region as a graph. The numbers of nodes and edges are `?`, so one graph serves all."""

import math
import struct
from typing import Any

import torch

from .._tracing import syntax
from ._regions import Region
from ._values import ELEMENTS, Size, Value, original

_COUNT = "tensor<i64>"


class Text:
    """`@main` takes the region's inputs, then `counts`: the sizes that no input has."""

    def __init__(self, region: Region) -> None:
        self._inputs = region.inputs
        self._has_rows = _find_rows(region)
        self._names = {value: f"%arg{index}" for index, value in enumerate(region.inputs)}
        self._sizes: dict[Size, str] = {}
        self._lines: list[str] = []
        self.counts: list[Size] = []
        for value in region.body:
            self._names[value] = self._write(value)
        parameters = [f"{self._names[value]}: {self._type(value)}" for value in region.inputs]
        parameters += [f"%count{index}: {_COUNT}" for index in range(len(self.counts))]
        names = ", ".join(self._names[value] for value in region.results)
        types = ", ".join(map(self._type, region.results))
        self.graph = "\n".join(
            [
                f"func.func @main({', '.join(parameters)}) -> ({types}) {{",
                *self._lines,
                f"  return {names} : {types}",
                "}\n",
            ]
        )

    def _is_open(self, value: Value, axis: int) -> bool:
        return not isinstance(value.shape[axis], int) or (axis == 0 and value in self._has_rows)

    def _type(self, value: Value) -> str:
        if value.op == "copy" and value not in self._inputs:
            return self._type(value.operands[0])
        sizes = ["?" if self._is_open(value, i) else size for i, size in enumerate(value.shape)]
        return f"tensor<{''.join(f'{size}x' for size in sizes)}{ELEMENTS[value.dtype]}>"

    def _line(self, text: str) -> str:
        name = f"%{len(self._lines)}"
        self._lines.append(f"  {name} = {text}")
        return name

    def _size(self, size: Size) -> str:
        if size not in self._sizes:
            holders = [
                (value, axis)
                for value in sorted(self._inputs, key=lambda v: not v.dtype.is_floating_point)
                for axis in range(value.rank)
                if value.shape[axis] == size and self._is_open(value, axis)
            ]
            if holders:
                value, axis = holders[0]
                self._sizes[size] = self._line(
                    f"sparse.dim {self._names[value]} {{axis = {axis}}} : "
                    f"({self._type(value)}) -> {_COUNT}"
                )
            else:
                self._sizes[size] = f"%count{len(self.counts)}"
                self.counts.append(size)
        return self._sizes[size]

    def _write(self, value: Value) -> str:
        result, attributes = self._type(value), dict(value.attributes)
        if value.op == "copy":
            return self._names[value.operands[0]]
        if value.op == "constant":
            literal = _literal(attributes["number"], value.dtype)
            return self._line(f"arith.constant dense<{literal}> : {result}")
        if value.op == "size":
            return self._line(
                f"sparse.cast {self._size(attributes['of'])} : ({_COUNT}) -> {result}"
            )
        sizes = [size for axis, size in enumerate(value.shape) if self._is_open(value, axis)]
        if value.op == "segment_reduce":
            sizes = [value.shape[0]]
        elif value.op != "broadcast" and (value.op != "reshape" or len(sizes) == 1):
            sizes = []
        operands = [self._names[each] for each in value.operands] + [*map(self._size, sizes)]
        types = [*map(self._type, value.operands), *[_COUNT] * len(sizes)]
        return self._line(
            f"sparse.{value.op} {', '.join(operands)}{_attributes(attributes)} : "
            f"({', '.join(types)}) -> {result}"
        )


def _find_rows(region: Region) -> set[Value]:
    """The values whose first axis counts nodes or edges, even if Dynamo has taken it for fixed."""
    found = {value for value in region.body if value.is_on_edges or value.op == "segment_reduce"}
    found.update(region.results)
    for value in reversed(region.body):
        if value.op in ("gather", "segment_reduce", "grouped_matmul"):
            found.update(value.operands)
        elif value in found:
            found.update(
                operand
                for operand in value.operands[: 1 if _has_weight(value) else None]
                if operand.shape[:1] == value.shape[:1]
                and (operand.rank == value.rank or len(value.operands) == 1 or value.op == "matmul")
            )
    return {value for value in found if original(value).shape[:1] != (1,)}


def _has_weight(value: Value) -> bool:
    return value.op == "matmul" and value.rank < 3


def _literal(number: Any, dtype: Any) -> str:
    if dtype is torch.bool:
        return "true" if number else "false"
    if not dtype.is_floating_point:
        return str(int(number))
    if math.isfinite(number):
        return syntax.number(float(number))
    # MLIR spells Inf and NaN by their bits. Those of a bf16 are the first half of an f32's.
    code = {torch.float16: ">e", torch.float64: ">d"}.get(dtype, ">f")
    return "0x" + struct.pack(code, number)[: dtype.itemsize].hex().upper()


def _attributes(attributes: dict[str, Any]) -> str:
    entries = []
    for name, value in attributes.items():
        if isinstance(value, bool):
            entries += [name] * value
        elif isinstance(value, float):
            entries.append(f"{name} = {_literal(value, torch.float64)}")
        else:
            entries.append(f'{name} = "{value}"' if isinstance(value, str) else f"{name} = {value}")
    return f" {{{', '.join(entries)}}}" if entries else ""
