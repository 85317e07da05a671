"""Graphs in MLIR's own dialects of tensors."""
