"""Random functions on edges. Each is built from its result back, by the features that it needs."""

import math

from fuzz import ops
from fuzz.kinds import Kind
from fuzz.spellings import ByIndex, OnPattern
from fuzz.structure import factors, resized
from fuzz.topology import RELATIONS

MOST_FEATURES = 160


class Messages:
    """Each form takes the features of the value to build, and how deep its operands may be. One
    that does not fit them gives None."""

    def __init__(self, block):
        self.block, self.module, self.random = block, block.module, block.random
        is_on_pattern = self.module.pattern and self.random.random() < 0.25
        self.on = OnPattern(block) if is_on_pattern else ByIndex(block)
        self.target, self.source = self.module.ends

    def sometimes(self, chance):
        return self.random.random() < chance

    def width(self):
        return self.random.choice(self.module.widths)

    def any_features(self):
        """Mostly those of the nodes so far, so that layers follow each other."""
        nodes = self.block.pick(
            lambda x: (
                not x.is_sparse
                and x.shape[:1] == (self.source.nodes,)
                and math.prod(x.shape[1:]) <= MOST_FEATURES
            )
        )
        if nodes and self.sometimes(0.6):
            return nodes.shape[1:]
        choices = [(), (self.width(),), (self.random.randint(1, 4), self.width())]
        return self.random.choices(choices, [1, 8, 3])[0]

    def may_kink(self, features):
        """Whether so many values are likely to keep clear of a kink, as the interpreter needs."""
        margin = self.module.precision.kink_margin * self.module.precision.unit
        is_judged = self.module.kind not in (Kind.FAULTY, Kind.LARGE)
        return not is_judged or self.on.edges * math.prod(features) * margin < 0.5

    def linear(self, x, width):
        depth = x.shape[-1]
        weights = self.block.argument((depth, width), math.sqrt(2 / depth))
        shape = (*x.shape[:-1], width)
        y = self.block.op("matmul", *self.block.balanced(x, weights), shape=shape)
        return self.block.op("add", y, self.block.argument((width,))) if self.sometimes(0.4) else y

    def nodes(self, end, features):
        shape = (end.nodes, *features)
        if len(features) == 1 and self.sometimes(0.2):
            return self.linear(self.nodes(end, (self.width(),)), features[0])
        known = self.block.pick(lambda x: not x.is_sparse and x.shape == shape)
        if known and self.sometimes(0.75):
            return known
        if len(features) == 2 and self.sometimes(0.5):
            return self.on.reshaped(self.nodes(end, (math.prod(features),)), shape)
        return self.block.argument(shape)

    def gathered(self, end, features):
        return self.on.read(self.nodes(end, features), end)

    def leaf(self, features):
        known = self.block.pick(lambda x: self.on.holds(x, features))
        if known and self.sometimes(0.25):
            return known
        if self.sometimes(0.2):
            return self.on.operand(features)
        return self.gathered(self.source if self.sometimes(0.6) else self.target, features)

    def message(self, features, depth):
        while depth > 0 and math.prod(features) <= MOST_FEATURES:
            form = self.random.choices(list(FORMS), list(FORMS.values()))[0]
            if value := form(self, features, depth - 1):
                return value
        return self.leaf(features)

    def shallower(self, features, depth):
        return self.message(features, self.random.randint(0, max(depth - 1, 0)))

    def segments(self, kind=None):
        """The end to reduce to."""
        may_be_source = kind == "sum" or not self.source.wraps
        return self.source if may_be_source and self.sometimes(0.15) else self.target

    def reduction(self, x):
        """The end that it reduces to, and the result."""
        kinds = ["sum", "sum", "mean"] + ["max", "min"] * self.may_kink(self.on.features(x))
        kind = self.random.choice(kinds)
        end, damping = self.segments(kind), self.module.topology.damping
        y = self.on.reduce(x, end, kind)
        return end, self.block.op("multiply", y, damping) if kind == "sum" and damping < 1 else y

    def bend(self, features, depth):
        x = self.message(features, depth + self.sometimes(0.5))
        if self.may_kink(features) and self.sometimes(0.4):
            name = self.random.choice(["relu", "relu", "abs", "leaky_relu"])
            return self.block.op(name, x, **({"slope": 0.25} if name == "leaky_relu" else {}))
        if self.sometimes(0.15):
            name = self.random.choice(["log", "sqrt", "rsqrt"])
            return self.block.op(name, ops.positive(self.block, x))
        return self.block.op(self.random.choice([*ops.SMOOTH, "stop_gradient"]), x)

    def narrowed(self, features):
        return tuple(1 if self.sometimes(0.6) else size for size in features)

    def second_operand(self, features, depth):
        """It broadcasts to a value on edges."""
        kind = self.random.random()
        if kind < 0.7:
            return self.shallower(features if kind < 0.45 else self.narrowed(features), depth)
        shapes = [features, features, features[-1:], (1, *features), self.narrowed(features), ()]
        return self.block.argument(self.random.choice(shapes))

    def arithmetic(self, features, depth):
        x = self.message(features, depth)
        name = self.random.choice(["add", "add", "subtract", "multiply", "multiply", "divide"])
        if name != "divide" and self.sometimes(0.1):
            return self.block.op(name, x, ops.number(self.block))
        y = self.second_operand(features, depth)
        pair = [x, ops.positive(self.block, y)] if name == "divide" else [x, y]
        if name != "divide":
            self.random.shuffle(pair)
        return self.on.op(name, *pair, features=features)

    def weighted(self, features, depth):
        """By one number for each edge, which is aligned with the edges."""
        if not features or isinstance(self.on, OnPattern):
            return None
        weights = self.on.operand(()) if self.sometimes(0.6) else self.shallower((), depth)
        return self.block.op("multiply", self.message(features, depth), weights, axis=0)

    def choice(self, features, depth):
        if isinstance(self.on, OnPattern) or not self.may_kink(features):
            return None
        x, y = self.message(features, depth), self.second_operand(features, depth)
        if self.sometimes(0.5):
            return self.block.op("maximum", x, y)
        flags = self.module.variable("dense", x.shape, "i1")
        self.block.op("compare", x, y, result=flags, predicate="lt")
        return self.on.op("select", flags, self.block.op("sin", x), y, features=features)

    def both_ends(self, features, _):
        source = self.nodes(self.source, features)
        is_same = self.source.nodes == self.target.nodes and self.sometimes(0.6)
        target = source if is_same else self.nodes(self.target, features)
        pair = self.on.read(source, self.source), self.on.read(target, self.target)
        return self.block.op(self.random.choice(["subtract", "add", "multiply"]), *pair)

    def contracted(self, features, depth):
        """Over features, or over heads."""
        if features[-1:] == (1,) and self.sometimes(0.7):
            axis, wider, kept = len(features) - 1, (*features[:-1], self.width()), True
        elif len(features) > 1:
            return None
        elif features and features[0] > 4:
            axis, wider, kept = 0, (self.random.randint(1, 4), *features), False
        else:
            axis, wider, kept = len(features), (*features, self.width()), False
        name = self.random.choice(["sum"] * 4 + ["mean"] + ["max", "norm"] * self.may_kink(wider))
        x = self.both_ends(wider, 0) if self.sometimes(0.3) else self.message(wider, depth)
        axes = [len(self.on.leading) + axis]
        return self.on.op(name, x, features=features, axes=axes, keep_dims=kept)

    def concat(self, parts, axis):
        features = self.on.features(parts[0])
        total = sum(self.on.features(part)[axis] for part in parts)
        features = resized(features, axis, total)
        return self.on.op("concat", *parts, features=features, axis=len(self.on.leading) + axis)

    def joined(self, features, depth):
        if not features or features[axis := self.random.randrange(len(features))] < 2:
            return None
        size = features[axis]
        cut = self.random.choice([size // 2, self.random.randrange(1, size)])
        parts = [self.shallower(resized(features, axis, n), depth + 1) for n in (cut, size - cut)]
        return self.concat(parts, axis)

    def sliced(self, features, depth):
        if not features:
            return None
        axis = self.random.choice([0, len(features) - 1])
        size = features[axis]
        before, after = self.random.choices([0, 3, size], k=2)
        x = self.message(resized(features, axis, before + size + after), depth)
        axis += len(self.on.leading)
        return self.on.op("slice", x, before, before + size, features=features, axis=axis, step=1)

    def regrouped(self, features, depth):
        size = math.prod(features)
        if len(features) != 1:
            other = (size,)
        else:
            other = () if size == 1 else tuple(factors(self.block, size, 2))
        if isinstance(self.on, OnPattern) and not (features and other):
            return None
        return self.on.reshaped(self.message(other, depth), (*self.on.leading, *features))

    def product(self, features, depth):
        """Often of a `concat`, as the first layer of an MLP is."""
        if len(features) != 1 and (len(features) != 2 or self.on.edges > 200):
            return None
        inner = (*features[:-1], self.width())
        if self.sometimes(0.4):
            parts = [self.gathered(self.target, inner), self.message(inner, min(depth, 1))]
            if self.sometimes(0.5):
                parts.append(self.on.operand((*features[:-1], self.width())))
            x = self.concat(parts, len(features) - 1)
        else:
            x = self.message(inner, depth)
        return self.on.by_rows(x, lambda rows: self.linear(rows, features[-1]))

    def relational(self, features, depth):
        if len(features) != 1 or isinstance(self.on, OnPattern):
            return None
        x = self.message((self.width(),), depth)
        weights = self.block.argument((RELATIONS, x.shape[1], *features), x.shape[1] ** -0.5)
        operands = *self.block.balanced(x, weights), self.module.relation
        return self.on.op("grouped_matmul", *operands, features=features)

    def normalised(self, features, depth):
        x = self.message(features, depth)
        if features and self.sometimes(0.25):
            return self.block.op("softmax", x, axis=len(x.shape) - 1)
        if features and self.sometimes(0.3):
            vectors = [self.block.argument(features[-1:]) for _ in range(2)]
            return self.block.op("layer_norm", x, *vectors, epsilon=0.25)
        return self.on.softmax(x, self.segments())

    def attended(self, features, depth):
        """Weighted by a softmax of one score for each head."""
        if not features:
            return None
        scores = self.contracted((*features[:-1], 1), depth) or self.leaf((*features[:-1], 1))
        weights = self.on.softmax(scores, self.target)
        return self.on.op("multiply", weights, self.shallower(features, depth), features=features)

    def centred(self, features, depth):
        """Reads a reduction of itself back at the edges."""
        x = self.message(features, depth)
        end, reduced = self.reduction(x)
        return self.block.op("subtract", x, self.on.read(reduced, end))


FORMS = {
    Messages.bend: 10,
    Messages.arithmetic: 10,
    Messages.weighted: 1.5,
    Messages.choice: 1,
    Messages.both_ends: 2.5,
    Messages.contracted: 2,
    Messages.joined: 1,
    Messages.sliced: 1,
    Messages.regrouped: 1,
    Messages.product: 4,
    Messages.relational: 1,
    Messages.normalised: 1.5,
    Messages.attended: 1.5,
    Messages.centred: 0.7,
}


def layer(block):
    messages = Messages(block)
    x = messages.message(messages.any_features(), block.random.choice([0, 1, 2, 2, 3, 3, 4, 4, 5]))
    kind = block.random.random()
    if kind < 0.05:
        return  # The edges are the result.
    if kind < 0.1:
        axes = list(range(len(messages.on.leading)))
        block.op("sum", x, layout="dense", shape=messages.on.features(x), axes=axes)
        return
    for _ in range(block.random.choice([1, 1, 1, 1, 2, 3])):
        _, y = messages.reduction(x)
        if len(y.shape) == 2 and messages.sometimes(0.2):
            messages.linear(y, messages.width())


WEIGHTS = {layer: 10}
