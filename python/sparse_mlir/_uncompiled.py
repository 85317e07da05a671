import functools
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def uncompiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Has `torch.compile` call a function between its own graphs, where tensors have memory.

    Unlike `torch.compiler.disable` alone, it imports neither PyTorch nor its compiler.
    """

    @functools.wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if "torch._dynamo" in sys.modules:
            torch = sys.modules["torch"]
            # It may have passed over this frame, and still be waiting for those within.
            if (
                torch.compiler.is_compiling()
                or torch._C._dynamo.eval_frame.get_eval_frame_callback()
            ):
                function_as_is: Callable[Arguments, Result] = torch.compiler.disable(function)
                return function_as_is(*arguments, **keywords)
        return function(*arguments, **keywords)

    return call


def run_while_tracing(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Has `torch.compile` run a function as it traces a call, and leave that call out of its graph.

    This is `torch.compiler.assume_constant_result`, without importing PyTorch.
    """
    vars(function)["_dynamo_marked_constant"] = True
    return function
