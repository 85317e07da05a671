"""Loads the native module, ahead of the modules that use it, with its symbols kept to itself.

If the program has asked for `RTLD_GLOBAL`, a library that is loaded later and brings an LLVM of its
own, as Triton does, would otherwise be bound to parts of ours.
"""

import importlib
import os
import sys

_flags = sys.getdlopenflags()
sys.setdlopenflags(_flags & ~os.RTLD_GLOBAL)
try:
    importlib.import_module("._native", __package__)
finally:
    sys.setdlopenflags(_flags)
