"""Calls into C libraries whose functions take integers and pointers and return a status."""

import ctypes
import weakref
from collections.abc import Callable
from typing import Any

from torch import Tensor


class Library:
    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)

    def __call__(self, function: str, *arguments: Any) -> None:
        self.bind(function, *arguments)()

    def bind(
        self, function: str, *arguments: Any, result: Any = None, has_status: bool = True
    ) -> Callable[[], Any]:
        """A call that returns `result`. Its arguments are converted once, and kept alive."""
        native = getattr(self._library, function)
        converted = [_convert(argument) for argument in arguments]

        def call(_kept_alive: object = arguments) -> Any:
            if (status := native(*converted)) and has_status:
                raise RuntimeError(f"{function} returned status {status}")
            return result

        return call

    def create(self, function: str, destroy: str, *arguments: Any) -> ctypes.c_void_p:
        """The object that `function` returns through its first argument."""
        handle = ctypes.c_void_p()
        self(function, ctypes.byref(handle), *arguments)
        # As its result, the finaliser keeps alive the arrays that the object points to.
        release = self.bind(destroy, ctypes.c_void_p(handle.value), result=arguments)
        weakref.finalize(handle, release)
        return handle


def _convert(argument: Any) -> Any:
    if isinstance(argument, Tensor):
        return ctypes.c_void_p(argument.data_ptr())
    # A 64-bit slot serves `int` too on the 64-bit Linux ABIs.
    return ctypes.c_int64(argument) if isinstance(argument, int) else argument
