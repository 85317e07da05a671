"""Other graphs that are made from those of the layers: without sizes, and as a deeper model.

Each file has a function `@layer`. It takes indices, features and parameters, in that order, and
gives new values for its first features.
"""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "graphs" / "layers"
#: The layers that the geometric mean is over.
NINE = (
    *("gatv2", "gine", "edge_conv", "pna", "transformer"),
    *("gated_gcn", "egnn", "meshgraphnet", "rgcn"),
)
HEADS = 4

_RESHAPES = f"""
func.func private @split_heads(%x: !rows) -> !heads {{
  %n = sparse.dim %x : (!rows) -> !int
  %heads = arith.constant dense<{HEADS}> : !int
  %width = sparse.dim %x {{axis = 1}} : (!rows) -> !int
  %channels = sparse.divide %width, %heads : !int
  %y = sparse.reshape %x, %n, %heads, %channels : (!rows, !int, !int, !int) -> !heads
  return %y : !heads
}}

func.func private @merge_heads(%x: !heads) -> !rows {{
  %n = sparse.dim %x : (!heads) -> !int
  %heads = sparse.dim %x {{axis = 1}} : (!heads) -> !int
  %channels = sparse.dim %x {{axis = 2}} : (!heads) -> !int
  %width = sparse.multiply %heads, %channels : !int
  %y = sparse.reshape %x, %n, %width : (!heads, !int, !int) -> !rows
  return %y : !rows
}}
"""


@dataclass(frozen=True)
class Argument:
    name: str
    alias: str
    #: None stands for the nodes or the edges.
    shape: tuple[int | None, ...]

    @property
    def is_index(self) -> bool:
        return self.alias == "!index"

    @property
    def is_parameter(self) -> bool:
        return None not in self.shape


def text_of(layer: str) -> str:
    return (FOLDER / f"{layer}.mlir").read_text()


def signature(text: str, function: str = "layer") -> tuple[list[Argument], list[str]]:
    """The arguments, and the types of the results."""
    dimensions = dict(re.findall(r"^(!\w+) = tensor<((?:[?\d]+x)*)", text, re.MULTILINE))
    arguments, results = re.findall(rf"@{function}\(([^)]*)\)\s*->([^{{]*)", text)[0]

    def argument(name: str, alias: str) -> Argument:
        sizes = dimensions[alias].split("x")[:-1]
        return Argument(name, alias, tuple(None if size == "?" else int(size) for size in sizes))

    pairs = re.findall(r"(%\w+): (!\w+)", arguments)
    return [argument(*pair) for pair in pairs], re.findall(r"!\w+", results)


def without_sizes(text: str) -> str:
    """The same graph with `?` for every size, so that it takes any number of features."""
    text = re.sub(r"(?<=[<x])\d+(?=x)", "?", text)
    text, reshapes = re.subn(
        r"sparse\.reshape (%\w+) : \((!rows|!heads)\)",
        lambda m: f"call @{'split' if m[2] == '!rows' else 'merge'}_heads({m[1]}) : ({m[2]})",
        text,
    )
    return text + _RESHAPES if reshapes else text


def _typed(arguments: list[Argument]) -> str:
    return ", ".join(f"{argument.name}: {argument.alias}" for argument in arguments)


def _applied(arguments: list[Argument], attributes: str = "") -> str:
    names, types = (", ".join(getattr(a, part) for a in arguments) for part in ("name", "alias"))
    return f"({names}) {attributes} : ({types})"


def model(text: str, depth: int) -> str:
    """Layers with a `relu` after each. `@main` gives a loss and the gradients of all parameters."""
    arguments, results = signature(text)
    inputs = [argument for argument in arguments if not argument.is_parameter]
    first = sum(argument.is_index for argument in inputs)
    current, parameters, lines = list(inputs), [], []
    for level in range(depth):
        own = [Argument(f"{a.name}_{level}", a.alias, a.shape) for a in arguments if a.is_parameter]
        parameters += own
        names = [f"%out{level}_{i}" for i in range(len(results))]
        operands = _applied(current + own)
        lines.append(f"{', '.join(names)} = call @layer{operands} -> ({', '.join(results)})")
        lines.append(f"%active{level} = sparse.relu {names[0]} : !rows")
        for position, name in enumerate([f"%active{level}", *names[1:]], first):
            current[position] = Argument(name, inputs[position].alias, inputs[position].shape)
    every = inputs + parameters
    outputs = ", ".join(["tensor<f32>", *(parameter.alias for parameter in parameters)])
    returned = ", ".join(f"%r#{i}" for i in range(1 + len(parameters)))
    wrt = f"{{wrt = {list(range(len(inputs), len(every)))}}}"
    body = "\n  ".join(lines)
    return f"""{text.partition("func.func @main")[0]}
func.func private @loss({_typed(every)}) -> tensor<f32> {{
  {body}
  %squares = sparse.square {current[first].name} : !rows
  %loss = sparse.mean %squares : (!rows) -> tensor<f32>
  return %loss : tensor<f32>
}}

func.func @main({_typed(every)}) -> ({outputs}) {{
  %r:{1 + len(parameters)} = sparse.grad @loss{_applied(every, wrt)} -> ({outputs})
  return {returned} : {outputs}
}}
"""
