"""Compiling ahead of time, the C interface, and the installed tree."""
