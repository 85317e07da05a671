"""Sparse Jacobians of graphs. test/python has those of traced functions."""
