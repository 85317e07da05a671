"""Takes the Jacobian of any function, as one of a vector that lists its arguments' values."""

import numpy as np
from support import graph
from support.compare import stored
from support.values import ELEMENT_NAMES, Sparse


def flattened(values):
    return np.concatenate([stored(each).ravel() for each in values])


def jacobian_graph(callee, arguments, inputs, wrt, results, layout="csr"):
    """The text of a `@main` that takes `flattened` of the inputs in `wrt`, and then all inputs.

    It gives the stored values of all `results` of `callee` as one vector, and their Jacobian.
    `arguments` are `(name, type)` pairs, and `results` pairs of a type and a value of that type.
    """
    element, result_element = (ELEMENT_NAMES[x.dtype] for x in (inputs[wrt[0]], results[0][1]))
    unknowns, equations = ("%unknowns", f"tensor<?x{element}>"), f"tensor<?x{result_element}>"
    lines, operands, first = [], list(arguments), 0

    def add(op, operands, type_):
        name = f"%flat{len(lines)}"
        lines.append(graph.operation([name], op, operands, {}, [type_]))
        return name, type_

    for index in wrt:
        values, type_ = stored(inputs[index]), arguments[index][1]
        part = add("slice", [unknowns, first, first + values.size], unknowns[1])
        first += values.size
        sizes = []
        for size in values.shape:
            sizes.append((f"%size{len(lines)}", "tensor<i64>"))
            lines.append(f"{sizes[-1][0]} = arith.constant dense<{size}> : tensor<i64>")
        part = add("reshape", [part, *sizes], graph.type_of(values))
        if isinstance(inputs[index], Sparse):
            operands[index] = add("with_values", [arguments[index], part], type_)
        else:
            operands[index] = (f"%cast{index}", type_)
            lines.append(f"%cast{index} = tensor.cast {part[0]} : {part[1]} to {type_}")
    given = graph.named("given", [type_ for type_, _ in results])
    names, types = zip(*given, strict=True)
    lines.append(graph.call(names, "func.call", callee, operands, types))
    parts = []
    for result, (_, value) in zip(given, results, strict=True):
        if isinstance(value, Sparse):
            result = add("values", [result], graph.type_of(value.values))
        parts.append(add("reshape", [result], equations))
    everything = [unknowns, *arguments]
    text = graph.function("flat", everything, lines, [add("concat", parts, equations)])
    returned = [("%y", equations), ("%j", f"!sparse.{layout}<?x?x{result_element}>")]
    line = graph.call(["%y", "%j"], "sparse.jacobian", "flat", everything, [t for _, t in returned])
    return text + graph.function("main", everything, [line], returned)
