"""Pieces of the references, which compute densely and then keep the expected pattern."""

import numpy as np
from support.values import Sparse


def full(value):
    """The value as an array, absent entries being 0."""
    return value.to_dense() if isinstance(value, Sparse) else np.asarray(value)


def presence(value):
    """Which elements are stored, in the value's whole shape."""
    if not isinstance(value, Sparse):
        return np.ones(np.shape(value), bool)
    return np.broadcast_to(value.mask[(..., *[None] * value.dense_dims)], value.shape)


def aligned(arrays, axis):
    """With `axis`, the operand of lower rank starts at that dimension of the other."""
    if axis < 0:
        return arrays
    rank = max(array.ndim for array in arrays)
    return [
        array.reshape((1,) * axis + array.shape + (1,) * (rank - axis - array.ndim))
        if array.ndim < rank
        else array
        for array in arrays
    ]


def sum_to(array, shape):
    """Undoes a broadcast from `shape`."""
    shape = (1,) * (array.ndim - len(shape)) + tuple(shape)
    return array.sum(tuple(axis for axis, size in enumerate(shape) if size == 1), keepdims=True)


def like(operand, array):
    """`array`, which has the operand's size, in its shape and at its pattern."""
    array = np.reshape(array, operand.shape)
    return Sparse.at(operand.mask, array) if isinstance(operand, Sparse) else array


def stored_where(mask, array, result):
    """`array` at a `mask` of its leading dimensions, or whole if the result's type is dense."""
    return array if result.layout == "dense" else Sparse.at(mask, array)


def along(function, x, axis, result):
    """`function` of the whole value, and of its pattern too if the axis is a sparse one."""
    if not isinstance(x, Sparse) or result.layout == "dense":
        return function(full(x), axis % x.ndim)
    axis %= x.ndim
    mask = function(x.mask, axis) if axis < x.sparse_rank else x.mask
    return Sparse.at(mask, function(full(x), axis))


def union(masks):
    return np.logical_or.reduce(masks)


def intersection(masks):
    return np.logical_and.reduce(masks)


def first(masks):
    return masks[0]


def elementwise(function, pattern=union, zero_if_absent=()):
    """A sparse result has the `pattern` of the sparse operands' masks.

    The result is 0 where an operand at one of the positions `zero_if_absent` stores nothing.
    """

    def reference(*operands, result, axis=-1, **attributes):
        values = np.asarray(function(*aligned([full(x) for x in operands], axis), **attributes))
        for position in zero_if_absent:
            if isinstance(operands[position], Sparse):
                values = np.where(presence(operands[position]), values, 0)
        masks = [x.mask for x in operands if isinstance(x, Sparse)]
        if not masks or result.layout == "dense":
            return values
        return Sparse.at(pattern(masks), values)

    return reference
