"""One graph on several ranks, and runs that resume."""
