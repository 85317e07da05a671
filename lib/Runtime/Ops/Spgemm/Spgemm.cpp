// The numeric phase of sparse times sparse, and its gradients.
#include "sparse-mlir/Kernels/Spgemm/Spgemm.h"

#include "Runtime/Core/PatternResults.h"
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Plans/Picks.h"
#include "Runtime/Plans/ProductPlan.h"
#include "sparse-mlir/Kernels/Selection/Ranking.h"
#include "sparse-mlir/Runtime/Calls/Spgemm.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Reduction/Reduce.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::runtime {
namespace {

/// One of a plan's matrices, with its values as `[heads, nnz]`.
struct Matrix {
  Ref<Pattern> pattern;
  Ref<Tensor> values;
};

/// What the kernels have precomputed to speed up a plan's products; `tensor` may be null.
struct Notes final : Plan {
  int64_t bytes() const override { return tensor ? tensor->bytes() : 0; }

  Ref<Tensor> tensor;
  kernels::ProductNotes view;
};

/// Notes grow with the number of multiplications, so there are none if they would far outgrow the
/// matrices.
Ref<Notes> takeNotes(Context &context, const kernels::ProductPatterns &patterns, DType dtype) {
  constexpr int64_t kMostBytesPerEntry = 32;
  constexpr int64_t kNegligibleBytes = 16 << 20;
  constexpr int64_t kPartsOfMemory = 8;
  int64_t budget = std::min(kMostBytesPerEntry * entriesOf(patterns) + kNegligibleBytes,
                            context.device().allocator().limit() / kPartsOfMemory);
  auto notes = make<Notes>();
  auto room = [&](int64_t bytes) -> void * {
    if (bytes > budget)
      return nullptr;
    notes->tensor = context.allocate(DType::UI8, {bytes});
    return notes->tensor->data();
  };
  notes->view =
      context.kernels<kernels::SpgemmKernels>().takeNotes(context.stream(), patterns, dtype, room);
  return notes;
}

/// Computes the values of one of a plan's three matrices from those of the other two.
class Multiplier {
public:
  Multiplier(Context &context, const ProductPlan &plan, const Tensor &first, const Tensor &second)
      : context_(context), plan_(plan), first_(first), second_(second),
        heads_(first.shape().from(1)), headCount_(heads_.elements()) {
    if (heads_ != second.shape().from(1))
      fail("the heads ", heads_, " and ", second.shape().from(1), " of its operands differ");
  }

  Ref<Tensor> result() const {
    if (plan_.whole) {
      Ref<Tensor> all = Multiplier(context_, *plan_.whole, first_, second_).result();
      return realign(context_, plan_.wholeToMask->from, plan_.wholeToMask->to, *all);
    }
    Matrix lhs = lhsMatrix();
    Matrix rhs = matrix(plan_.rhs, second_);
    return byEntry(plan_.isMasked ? dots(plan_.result, lhs, transposed(rhs)) : product(lhs, rhs));
  }

  Ref<Tensor> lhs() const {
    Matrix all = dots(plan_.lhs, matrix(plan_.result, second_), matrix(plan_.rhs, first_));
    Ref<Tensor> copies = all.values->reshaped({headCount_, plan_.lhsCopies, plan_.lhsEntries});
    Ref<Tensor> sums = reduceTo(context_, *copies, {headCount_, 1, plan_.lhsEntries});
    return byEntry({{}, sums->reshaped({headCount_, plan_.lhsEntries})});
  }

  /// It is computed as the `lhs` of the transposed product, which visits each term once.
  Ref<Tensor> rhs() const {
    Matrix result = transposed(matrix(plan_.result, second_));
    Ref<Pattern> mask = transpose(context_, *plan_.rhs, {1, 0}).pattern;
    return byEntry(transposed(dots(mask, result, transposed(lhsMatrix()))));
  }

private:
  Ref<Tensor> swapAxes(const Tensor &values) const {
    return transpose(context_, values, Shape{1, 0});
  }

  Ref<Tensor> byHead(const Tensor &values, int64_t entries) const {
    checkValueCount(values.shape(), entries);
    return swapAxes(*values.reshaped({entries, headCount_}));
  }

  Ref<Tensor> byEntry(const Matrix &matrix) const {
    return swapAxes(*matrix.values)->reshaped(Shape{matrix.values->shape()[1]} + heads_);
  }

  Matrix matrix(const Ref<Pattern> &pattern, const Tensor &values) const {
    return {pattern, byHead(values, pattern->nnz())};
  }

  Matrix lhsMatrix() const {
    Ref<Tensor> once =
        byHead(first_, plan_.lhsEntries)->reshaped({headCount_, 1, plan_.lhsEntries});
    Ref<Tensor> all = broadcastTo(context_, *once, {headCount_, plan_.lhsCopies, plan_.lhsEntries});
    return {plan_.lhs, all->reshaped({headCount_, plan_.lhs->nnz()})};
  }

  Matrix transposed(const Matrix &matrix) const {
    GroupedPattern swapped = transpose(context_, *matrix.pattern, {1, 0});
    return {swapped.pattern, groupSum(context_, *swapped.grouping, *matrix.values, 1)};
  }

  Matrix allocate(const Ref<Pattern> &pattern) const {
    return {pattern, context_.allocate(first_.dtype(), {headCount_, pattern->nnz()})};
  }

  Matrix product(const Matrix &lhs, const Matrix &rhs) const {
    Matrix result = allocate(plan_.result);
    if (result.values->elements() == 0)
      return result;
    const auto &family = context_.kernels<kernels::SpgemmKernels>();
    kernels::ProductPatterns patterns{lhs.pattern->withOffsets(context_),
                                      rhs.pattern->withOffsets(context_),
                                      result.pattern->withOffsets(context_)};
    Ref<Notes> notes;
    if (DType dtype = first_.dtype(); plan_.isUsed.exchange(true) || family.notesPayAtOnce()) {
      PlanKey key{"product notes", &plan_, nullptr, {static_cast<int64_t>(dtype)}};
      auto take = [&] { return takeNotes(context_, patterns, dtype); };
      notes = context_.plans().get<Notes>(key, take);
    }
    family.multiply(context_.stream(), patterns, notes ? notes->view : kernels::ProductNotes(),
                    {lhs.values->data(), rhs.values->data(), result.values->array(), headCount_});
    return result;
  }

  /// `lhs` times the transpose of `rhs`, at `mask`.
  Matrix dots(const Ref<Pattern> &mask, const Matrix &lhs, const Matrix &rhs) const {
    Matrix result = allocate(mask);
    if (result.values->elements() > 0)
      context_.kernels<kernels::SparseDotKernels>().multiply(
          context_.stream(),
          {lhs.pattern->withOffsets(context_), rhs.pattern->withOffsets(context_),
           mask->withRows(context_)},
          {lhs.values->data(), rhs.values->data(), result.values->array(), headCount_});
    return result;
  }

  Context &context_;
  const ProductPlan &plan_;
  const Tensor &first_;
  const Tensor &second_;
  Shape heads_;
  int64_t headCount_;
};

/// The positions of `mask` that the product reaches: there a product of ones is not zero.
Ref<Pattern> reachedPositions(Context &context, Pattern &lhs, Pattern &rhs, Pattern &mask) {
  Ref<ProductPlan> plan = planProductAt(context, lhs, rhs, mask);
  return context.plans().get<Pattern>({"reached", plan.get()}, [&] {
    const float one = 1;
    auto onesAt = [&](const Pattern &pattern) {
      return broadcastTo(context, *Tensor::upload(context, DType::F32, {}, &one), {pattern.nnz()});
    };
    Ref<Tensor> terms = Multiplier(context, *plan, *onesAt(lhs), *onesAt(rhs)).result();
    Selection reached = Selection::allocate(context, mask.nnz());
    context.kernels<kernels::RankingKernels>().selectAbove(
        context.stream(), {terms->array(), mask.nnz(), 1, true}, 0, reached.view().words);
    // A pattern of its own, as the cached entry must not keep the mask alive.
    return PatternArrays::of(context, *filter(context, mask, reached).pattern, mask.indexType(),
                             mask.hasOffsets())
        .finish();
  });
}

} // namespace

Ref<Tensor> multiplyValues(Context &context, const ProductPlan &plan, const Tensor &lhs,
                           const Tensor &rhs) {
  return Multiplier(context, plan, lhs, rhs).result();
}

void execute(const PlanProductWithinCall &call) {
  Context &context = call.context();
  Pattern &lhs = call.lhs(), &rhs = call.rhs();
  if (productShape(lhs.shape(), rhs.shape()) != call.mask().shape())
    return setPlanAndResult(call, planProduct(context, lhs, rhs));
  Pattern &reached = call.setResult(reachedPositions(context, lhs, rhs, call.mask()));
  call.setPlan(planProductAt(context, lhs, rhs, reached));
}

void execute(const PlanProductCall &call) {
  setPlanAndResult(call, planProduct(call.context(), call.lhs(), call.rhs()));
}

void execute(const PlanProductAtCall &call) {
  call.setPlan(planProductAt(call.context(), call.lhs(), call.rhs(), call.mask()));
}

void execute(const SpgemmCall &call) {
  Multiplier multiplier(call.context(), call.plan(), call.first(), call.second());
  if (call.gives() == SpgemmCall::Gives::Result)
    call.setResult(multiplier.result());
  else
    call.setResult(call.gives() == SpgemmCall::Gives::Lhs ? multiplier.lhs() : multiplier.rhs());
}

} // namespace sparse_mlir::runtime
