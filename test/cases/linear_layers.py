"""Small layers whose linear maps can leave the edges, in the notation of `edge_notation.py`."""


def linear(o, x, source, w, b):
    return o.add(o.matmul(o.gather(x, source), w), b)


def chain(o, x, source, gain, w_t):
    x_j = o.gather(x, source)
    centred = o.subtract(x_j, o.sum(x_j, axes=[1], keep_dims=True))
    return o.matmul(o.tanh(o.multiply(centred, gain)), o.transpose(w_t))


def joined(o, x, source, target, e, s, w3s, b):
    parts = o.concat(o.gather(x, target), e, o.gather(x, source), s, axis=1)
    return o.tanh(o.add(o.matmul(o.tanh(parts), w3s), b))


def difference(o, x, source, target, w2, b):
    x_i = o.gather(x, target)
    parts = o.concat(x_i, o.subtract(o.gather(x, source), x_i), axis=1)
    return o.add(o.matmul(parts, w2), b)


def scaled(o, x, source, target, s, w):
    both = o.add(o.multiply(s, o.gather(x, source)), o.gather(x, target))
    return o.matmul(o.negate(both), w)


def stretched(o, x, column, source, target, w):
    return o.matmul(o.add(o.gather(x, source), o.gather(column, target)), w)


def score(o, x, source, e, to_one):
    return o.matmul(o.tanh(o.add(o.gather(x, source), e)), to_one)


def summed(o, x, source, target, e, s, w, b):
    messages = o.add(o.matmul(o.multiply(o.gather(x, source), e), w), b)
    return o.segment_reduce(o.multiply(messages, s), target, o.dim(x))


def averaged(o, x, target, e, s, w, b):
    messages = o.subtract(s, o.add(b, o.matmul(e, w)))
    return o.segment_reduce(messages, target, o.dim(x), reduce="mean")


def scattered(o, base, target, e, w):
    return o.scatter_add(base, target, o.matmul(e, w))


def gated(o, x, source, target, e, gain, column):
    both = o.add(o.multiply(o.gather(x, source), gain), o.add(e, o.gather(column, target)))
    return o.multiply(o.slice(both, 0, 4, axis=1), o.tanh(o.slice(both, 4, 8, axis=1)))


def split_heads(o, x, source, e, s, gain, heads):
    both = o.multiply(o.add(o.multiply(o.gather(x, source), gain), e), s)
    by_head = o.reshape(both, o.dim(both), o.dim(heads, axis=1), o.dim(heads, axis=2))
    return o.tanh(by_head)


def merged_heads(o, x, heads, source, target, by_head):
    messages = o.multiply(o.gather(heads, source), by_head)
    merged = o.tanh(o.reshape(messages, o.dim(messages), o.dim(x, axis=1)))
    return o.segment_reduce(merged, target, o.dim(x))


def largest_of_joined(o, x, source, target, e, s):
    parts = o.multiply(o.concat(o.gather(x, source), e, axis=1), s)
    return o.segment_reduce(parts, target, o.dim(x), reduce="max")


def by_source_and_relation(o, x, source, relation, s, weights):
    return o.grouped_matmul(o.multiply(o.gather(x, source), s), weights, relation)


def by_target_and_relation(o, x, target, relation, e, s, weights):
    return o.segment_reduce(o.multiply(o.grouped_matmul(e, weights, relation), s), target, o.dim(x))


def joined_on_nodes(o, x, source, target, w2, b):
    sums = o.segment_reduce(o.gather(x, source), target, o.dim(x))
    return o.tanh(o.add(o.matmul(o.concat(x, sums, axis=1), w2), b))


def offsets(o, x, source, target, w):
    return o.matmul(o.subtract(o.gather(x, source), o.gather(x, target)), w)


def both_ends(o, x, source, target, w2):
    return o.matmul(o.concat(o.gather(x, source), o.gather(x, target), axis=1), w2)


LAYERS = [
    linear,
    chain,
    joined,
    difference,
    scaled,
    stretched,
    score,
    summed,
    averaged,
    scattered,
    gated,
    split_heads,
    merged_heads,
    largest_of_joined,
    by_source_and_relation,
    by_target_and_relation,
    joined_on_nodes,
]
