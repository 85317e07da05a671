#include "Alignment.h"

#include "Runtime/Core/SizeChecks.h"
#include "sparse-mlir/Kernels/Structure/Merge.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::Combination;
using kernels::MergeKernels;
using kernels::RealignKernels;

Selection everything(int64_t size) { return {size, size}; }

PlanKey alignmentKey(const Pattern &from, const Pattern &to) { return {"align", &from, &to}; }

/// Two patterns of one shape, merged.
class Merge {
public:
  /// A pattern in the form that is merged, and its entries among those of the union.
  struct Side {
    PatternArrays arrays;
    Selection inUnion;
  };

  Merge(Context &context, const Pattern &first, const Pattern &second) : context_(context) {
    if (areEqual(context, first, second)) {
      a.inUnion = b.inUnion = everything(first.nnz());
      return;
    }
    int64_t steps = first.nnz() + second.nnz();
    DType type = std::max({first.indexType(), second.indexType(), context.indexTypeFor(steps)});
    // Offsets that one side lacks are cheaper to derive than rows, unless the rows are many.
    bool withOffsets = (first.hasOffsets() && second.hasOffsets()) ||
                       ((first.hasOffsets() || second.hasOffsets()) && first.rowCount() <= steps);
    auto sideOf = [&](const Pattern &pattern) -> Side {
      return {PatternArrays::of(context, pattern, type, withOffsets),
              Selection::allocate(context, steps, pattern.nnz())};
    };
    a = sideOf(first);
    b = sideOf(second);
    a.inUnion.size = b.inUnion.size =
        context.kernels<MergeKernels>().merge(context.stream(), a.arrays.view(), b.arrays.view(),
                                              a.inUnion.view().words, b.inUnion.view().words);
  }

  /// Among the entries of `own`, those that `other` has too.
  Selection shared(const Side &own, const Side &other) const {
    int64_t count = own.inUnion.count + other.inUnion.count - own.inUnion.size;
    if (count == own.inUnion.count)
      return everything(count);
    Selection selection = Selection::allocate(context_, own.inUnion.count, count);
    context_.kernels<MergeKernels>().selectShared(context_.stream(), own.inUnion.view(),
                                                  other.inUnion.view(), selection.view().words);
    return selection;
  }

  Ref<Pattern> makeUnion() const {
    auto either = [&](const Tensor &ofA, const Tensor &ofB) {
      Ref<Tensor> merged = context_.allocate(ofA.dtype(), {a.inUnion.size});
      context_.kernels<RealignKernels>().combine(
          context_.stream(), Combination::Either, {a.inUnion.view(), ofA.data()},
          {b.inUnion.view(), ofB.data()}, 1, merged->array());
      return merged;
    };
    PatternArrays result{.shape = a.arrays.shape,
                         .columns = either(*a.arrays.columns, *b.arrays.columns)};
    if (a.arrays.offsets)
      result.offsets = mergeOffsets(b.arrays.offsets->array(), shared(a, b));
    else
      result.rows = either(*a.arrays.rows, *b.arrays.rows);
    return result.finish();
  }

  Ref<Pattern> makeIntersection(const Selection &sharedOfA) const {
    PatternArrays result{.shape = a.arrays.shape,
                         .columns = pack(context_, sharedOfA, *a.arrays.columns)};
    if (a.arrays.offsets)
      result.offsets = mergeOffsets({}, sharedOfA);
    else
      result.rows = pack(context_, sharedOfA, *a.arrays.rows);
    return result.finish();
  }

  Side a;
  Side b;

private:
  Ref<Tensor> mergeOffsets(kernels::Array offsetsOfB, const Selection &sharedOfA) const {
    const Tensor &offsetsOfA = *a.arrays.offsets;
    Ref<Tensor> offsets = context_.allocate(offsetsOfA.dtype(), offsetsOfA.shape());
    context_.kernels<MergeKernels>().mergeOffsets(context_.stream(), offsetsOfA.array(), offsetsOfB,
                                                  sharedOfA.view(), offsetsOfA.elements() - 1,
                                                  offsets->array());
    return offsets;
  }

  Context &context_;
};

void rememberAlignment(Context &context, const Pattern &from, const Selection &inFrom,
                       const Pattern &to, const Selection &inTo) {
  if (&from != &to)
    context.plans().insert(alignmentKey(from, to), make<Alignment>(inFrom, inTo));
}

} // namespace

Ref<Pattern> unite(Context &context, Pattern &a, Pattern &b) {
  if (&a == &b)
    return &a;
  return context.plans().get<Pattern>({"union", &a, &b}, [&] {
    checkEqualPatterns(a.shape(), b.shape());
    Merge merge(context, a, b);
    Ref<Pattern> result = merge.a.inUnion.isAll()   ? &a
                          : merge.b.inUnion.isAll() ? &b
                                                    : merge.makeUnion();
    rememberAlignment(context, a, everything(a.nnz()), *result, merge.a.inUnion);
    rememberAlignment(context, b, everything(b.nnz()), *result, merge.b.inUnion);
    return result;
  });
}

Ref<Pattern> intersect(Context &context, Pattern &a, Pattern &b) {
  if (&a == &b)
    return &a;
  return context.plans().get<Pattern>({"intersection", &a, &b}, [&] {
    checkEqualPatterns(a.shape(), b.shape());
    Merge merge(context, a, b);
    Selection ofA = merge.shared(merge.a, merge.b);
    Selection ofB = merge.shared(merge.b, merge.a);
    Ref<Pattern> result = ofA.isAll() ? &a : ofB.isAll() ? &b : merge.makeIntersection(ofA);
    rememberAlignment(context, a, ofA, *result, everything(ofA.count));
    rememberAlignment(context, b, ofB, *result, everything(ofB.count));
    return result;
  });
}

Ref<Alignment> align(Context &context, const Pattern &from, const Pattern &to) {
  if (&from == &to)
    return make<Alignment>(everything(to.nnz()), everything(to.nnz()));
  return context.plans().get<Alignment>(alignmentKey(from, to), [&] {
    if (Ref<Structure> found = context.plans().find(alignmentKey(to, from))) {
      const auto &back = static_cast<const Alignment &>(*found);
      return make<Alignment>(back.to, back.from);
    }
    checkEqualPatterns(from.shape(), to.shape());
    Merge merge(context, from, to);
    return make<Alignment>(merge.shared(merge.a, merge.b), merge.shared(merge.b, merge.a));
  });
}

Ref<Tensor> pack(Context &context, const Selection &selection, const Tensor &values) {
  if (selection.isAll())
    return values.reshaped(values.shape());
  Ref<Tensor> packed = context.allocate(values.dtype(), blocksLike(values, selection.count));
  if (packed->elements() > 0)
    context.kernels<RealignKernels>().split(context.stream(), values.data(), blockBytes(values),
                                            {selection.view(), packed->data()},
                                            {Selection{selection.size}.view(), nullptr});
  return packed;
}

Ref<Tensor> spread(Context &context, const Selection &selection, const Tensor &values) {
  if (selection.isAll())
    return values.reshaped(values.shape());
  Ref<Tensor> result = context.allocate(values.dtype(), blocksLike(values, selection.size));
  if (result->elements() == 0)
    return result;
  // Only bits move, as the widest integers that a block is made of.
  int64_t bytes = blockBytes(values);
  DType word = DType::UI8;
  for (DType wider : {DType::I16, DType::I32, DType::I64})
    word = bytes % sizeOf(wider) == 0 ? wider : word;
  context.kernels<RealignKernels>().combine(
      context.stream(), Combination::Either, {selection.view(), values.data()},
      {Selection{selection.size}.view(), nullptr}, bytes / sizeOf(word), {result->data(), word});
  return result;
}

} // namespace sparse_mlir::runtime
