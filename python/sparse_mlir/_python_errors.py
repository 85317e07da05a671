"""Words a graph's error for a user who wrote Python, and never saw the graph."""

import linecache
import re

from ._native import Error


def in_python_terms(error: Error) -> Error:
    """If the error's place is in Python source: with ops named as in `ops`, and the line quoted."""
    place = re.match(r"(.+?):(\d+):\d+: error: ", str(error))
    if place is None or not _is_python(place[1]):
        return error
    cause = re.sub(r"^'(\S+)' op ", r"\1: ", str(error)[place.end() :])
    cause = re.sub(r"(?<![!\w./])sparse\.(?=\w)", "ops.", cause)
    line = linecache.getline(place[1], int(place[2])).strip()
    return Error(place[0] + cause + (f"\n  {place[2]} | {line:.200}" if line else ""))


def _is_python(file: str) -> bool:
    """Notebooks put their cells into the cache of lines, under names of their own."""
    return file.endswith(".py") or file in ("<string>", "<stdin>") or file in linecache.cache
