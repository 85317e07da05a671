"""Random graphs, run optimised and unoptimised against a NumPy interpreter."""
