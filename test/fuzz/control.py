"""Rules that add branches, loops, calls and gradients to a block."""

import math

from support import graph

from fuzz import autograd, ops, structure
from fuzz.block import COUNT, Block
from fuzz.interpreter import Value, masked
from fuzz.kinds import Kind

DEEPEST = 3


def grow(block, count):
    weights = dict(block.module.rules or ops.WEIGHTS | structure.WEIGHTS)
    count = math.ceil(count / block.module.ops_in_a_rule)
    is_large = block.module.kind is Kind.LARGE
    if is_large:  # Their cubic cost would take minutes.
        weights |= {ops.sparse_product: 0, ops.solve: 0}
    if block.depth < DEEPEST - is_large:
        weights |= {rule: weight / (1 + block.depth) for rule, weight in WEIGHTS.items()}
    for rule in block.random.choices(list(weights), list(weights.values()), k=count):
        rule(block)


def some_variables(block, most):
    return [block.pick() for _ in range(block.random.randint(1, most))]


def fresh(block, models):
    return [block.module.variable(x.layout, x.shape, dense_dims=x.dense_dims) for x in models]


def summary(block):
    """A scalar that depends on most of what the block has left unused."""
    loss = None
    for x in block.unused[-3:] or [block.pick()]:
        term = block.op("sum", block.op("sin", x), layout="dense", shape=())
        loss = block.op("add", loss, term) if loss else term
    return loss


def successor(block, model):
    """A value of the model's type, to yield in its place. Its pattern may be another."""
    other = block.pick(lambda x: x.shape == model.shape and ops.are_alike(x, model))
    kind = block.random.random()
    if kind < 0.3 and other.layout == model.layout:
        return other
    if kind < 0.65:
        return block.op(block.random.choice(["add", "multiply"]), model, block.op("tanh", other))
    return block.op("multiply", model, block.op("cos", summary(block)))


def body(block, arguments, models):
    """A nested block, and what it yields."""
    inner = block.nested(*arguments)
    grow(inner, block.random.randint(1, 4))
    if block.module.draws_fault():
        scalar_fault(inner)
    return inner, [successor(inner, model) for model in models]


def columns(variables):
    return graph.columns([each.typed for each in variables])


def yielding(variables, *first):
    return "scf.yield {} : {}".format(*graph.columns([*first, *(x.typed for x in variables)]))


def transfer(values, sources, targets):
    values.update(zip(targets, [values[source] for source in sources], strict=True))


def count_lines(name):
    return [
        f"{name}_i64 = tensor.extract {COUNT.name}[] : {COUNT.type}",
        f"{name} = arith.index_cast {name}_i64 : i64 to index",
    ]


def scalar_fault(block):
    """Divides by 0, which only the run shows, and prints the quotient so that it is needed."""
    name, kind = block.module.name(), block.random.choice(["divsi", "remsi", "remui", "ceildivsi"])
    block.lines += [
        *count_lines(name),
        f"{name}_zero = arith.subi {name}, {name} : index",
        f"{name}_bad = arith.{kind} {name}, {name}_zero : index",
        f"sparse.print {name}_bad : index",
    ]


def branch(block):
    flag, condition = block.module.variable("dense", (), "i1"), block.module.name()
    total = block.op("sum", block.pick(), layout="dense", shape=())
    is_untaken = block.random.random() < 0.3
    if is_untaken:
        block.op("compare", block.op("sin", total), 2.0, result=flag, predicate="gt")
    else:
        block.op("compare", total, 0.125, result=flag, predicate="gt")
    models = some_variables(block, 2)
    with block.module.unreachable(is_untaken):
        arms = [body(block, [], models)]
    arms.append(body(block, [], models))
    results = fresh(block, models)
    names, types = columns(results)
    lines = [
        f"{condition} = tensor.extract {flag.name}[] : {flag.type}",
        f"{names} = scf.if {condition} -> ({types}) {{",
        *arms[0][0].text(yielding(arms[0][1])),
        "} else {",
        *arms[1][0].text(yielding(arms[1][1])),
        "}",
    ]

    def step(interpreter, values):
        inner, yielded = arms[0 if values[flag] else 1]
        inner.run(interpreter, values)
        transfer(values, yielded, results)

    block.add(lines, step, models, results)


def loop(block):
    """An `scf.for` or an `scf.while`, whose count is a constant or an argument of the graph."""
    initial = some_variables(block, 3)
    carried, results = fresh(block, initial), fresh(block, initial)
    fixed = block.random.choice([None, None, 0, 1, 2, 2 if block.module.kind is Kind.LARGE else 4])
    with block.module.unreachable(fixed == 0):
        inner, yielded = body(block, carried, carried)
    zero, one, count, i, other = (block.module.name() for _ in range(5))
    lines = [f"{zero} = arith.constant 0 : index", f"{one} = arith.constant 1 : index"]
    if fixed is None:
        lines += count_lines(count)
    else:
        lines += [f"{count} = arith.constant {fixed} : index"]
    bindings = ", ".join(f"{a.name} = {b.name}" for a, b in zip(carried, initial, strict=True))
    names, types = columns(results)
    if block.random.random() < 0.7:
        stride = one
        if block.module.draws_fault():
            stride = f"{one}_back"
            lines += [f"{stride} = arith.subi {zero}, {count} : index"]
        lines += [
            f"{names} = scf.for {i} = {zero} to {count} step {stride} iter_args({bindings})",
            f"    -> ({types}) {{",
            *inner.text(yielding(yielded)),
            block.random.choice(["}", "}", "} {sparse.recompute}"]),
        ]
    else:
        parameters = ", ".join(f"{each.name}: {each.type}" for each in carried)
        lines += [
            f"{other}, {names} = scf.while ({i} = {zero}, {bindings})",
            f"    : (index, {types}) -> (index, {types}) {{",
            f"  {i}_more = arith.cmpi slt, {i}, {count} : index",
            f"  scf.condition({i}_more) {i}, {columns(carried)[0]} : index, {types}",
            "} do {",
            f"^bb0({i}: index, {parameters}):",
            *inner.text(
                f"{i}_next = arith.addi {i}, {one} : index",
                yielding(yielded, (f"{i}_next", "index")),
            ),
            "}",
        ]

    def step(interpreter, values):
        transfer(values, initial, carried)
        for _ in range(values[COUNT] if fixed is None else fixed):
            inner.run(interpreter, values)
            transfer(values, yielded, carried)
        transfer(values, carried, results)

    block.add(lines, step, initial, results)


def tangent_for(block, argument):
    """A variable of the same shape, with any layout and pattern."""
    return block.pick(
        lambda each: (
            each.layout
            and each.shape == argument.shape
            and (
                each.dense_dims == argument.dense_dims
                or not (each.is_sparse and argument.is_sparse)
            )
        )
    )


def call(block):
    """A new function, which is mostly called for its gradients or its tangents."""
    operands = some_variables(block, 5)
    arguments = fresh(block, operands)

    def supply(shape, scale):
        operands.append(block.argument(shape, scale))
        arguments.extend(fresh(block, operands[-1:]))
        return arguments[-1]

    inner = Block(block.module, arguments, block.depth + 1, supply)
    grow(inner, block.random.randint(2, 7))
    returned = [summary(inner), *some_variables(inner, 2)[1:]]
    name = f"f{next(block.module.numbers)}"
    signature = [each.typed for each in (*arguments, *block.module.shared)]
    block.module.functions += [
        graph.function(name, signature, inner.lines, [x.typed for x in returned])
    ]

    wrt = [i for i in range(len(operands)) if block.random.random() < 0.7]
    is_forward = wrt and block.random.random() < 0.35
    tangents = [tangent_for(block, operands[i]) for i in wrt if is_forward]
    results = fresh(block, returned + (returned if is_forward else [operands[i] for i in wrt]))
    line = graph.call(
        [each.name for each in results],
        "sparse.jvp" if is_forward else "sparse.grad" if wrt else "func.call",
        name,
        [each.typed for each in (*operands, *block.module.shared, *tangents)],
        [each.type for each in results],
        wrt or None,
    )

    def step(interpreter, values):
        leaves = [Value(values[each].array.copy(), values[each].mask) for each in operands]
        values.update(zip(arguments, leaves, strict=True))
        inner.run(interpreter, values)
        found = [values[each] for each in returned]
        if is_forward:
            pairs = zip(wrt, tangents, strict=True)
            moving = {leaves[i].array: values[t].array * leaves[i].stored for i, t in pairs}
            found += [masked(autograd.tangent(y.array, moving), y.mask) for y in found]
        else:
            gradients = autograd.gradients(found[0].array, [leaf.array for leaf in leaves])
            found += [masked(gradients[i], leaves[i].mask) for i in wrt]
        values.update(zip(results, found, strict=True))

    block.add([line], step, operands + tangents, results)


WEIGHTS = {branch: 2, loop: 3.5, call: 5}
