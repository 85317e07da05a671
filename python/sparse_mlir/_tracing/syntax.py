"""Spells Python's values as a graph does."""

import math
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._native import Error

Attribute = bool | int | float | str | list[Any] | None
"""None and False are absent, and True is a flag."""


def quoted(text: str) -> str:
    plain = (byte for byte in text.encode(errors="replace"))
    escaped = (chr(c) if 32 <= c < 127 and c not in b'"\\' else f"\\{c:02X}" for c in plain)
    return f'"{"".join(escaped)}"'


def number(value: int | float) -> str:
    if isinstance(value, int):
        if not -(2**63) <= value < 2**63:
            raise Error(f"the integer {value} does not fit i64")
        return str(int(value))
    if not math.isfinite(value):
        return f"0x{struct.pack('>d', value).hex().upper()} : f64"
    digits, e, exponent = repr(value).partition("e")
    return digits + ("" if "." in digits else ".0") + e + exponent


def _attribute(value: Any) -> str:
    if value is None:
        return "unit"
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_attribute, value))}]"
    return number(value)


def dictionary(attributes: Mapping[str, Attribute]) -> str:
    entries = (
        name if value is True else f"{name} = {_attribute(value)}"
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    return f"{{{', '.join(entries)}}}"


def elements(array: Any) -> str:
    """What stands in `dense<...>`. Bytes keep every bit, NaN and Inf included."""
    if array.size == 0:
        return ""
    if array.dtype.kind == "b":
        return str(array.tolist()).lower()
    if array.dtype.kind in "iu" and array.size <= 16:
        return str(array.tolist())
    if array.ndim == 0 and array.dtype in (np.float32, np.float64) and np.isfinite(array):
        return number(float(array))
    return f'"0x{array.tobytes().hex().upper()}"'
