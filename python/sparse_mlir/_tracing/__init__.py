"""Turns a Python function into the text of a graph, by running it on values that record ops.

From the bottom up: `graph` holds the graph that is being traced, and `build` adds an op to it.
`apply` makes such an op of a user's call. `value` has the operators, `control` the loops and
branches, `trace` the entry function, and `jit` compiles and calls that.
"""
