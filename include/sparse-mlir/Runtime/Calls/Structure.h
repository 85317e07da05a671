// Written by scripts/runtime-calls from dialects/Plan/Structure.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Alignment;
class Grouping;

/// `plan.add_at`: Adds stored values to a tensor.
struct AddAtCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &base() const { return tensorAt(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const AddAtCall &call);

/// `plan.densify`: Fills in zeros around stored values.
struct DensifyCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const DensifyCall &call);

/// `plan.indices`: The stored positions, `[sparse rank, nnz]`.
struct IndicesCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const IndicesCall &call);

/// `plan.merge_add`: Adds the values of two patterns at a third.
struct MergeAddCall : Call {
  template <std::same_as<Alignment> T = Alignment>
  T &lhsPlan() const { return objectAt<T>(0); }
  template <std::same_as<Alignment> T = Alignment>
  T &rhsPlan() const { return objectAt<T>(1); }
  Tensor &lhs() const { return tensorAt(2); }
  Tensor &rhs() const { return tensorAt(3); }
  bool subtract() const { return flagNamed("subtract"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const MergeAddCall &call);

/// `plan.merge_split`: The gradient of `merge_add`.
struct MergeSplitCall : Call {
  template <std::same_as<Alignment> T = Alignment>
  T &lhsPlan() const { return objectAt<T>(0); }
  template <std::same_as<Alignment> T = Alignment>
  T &rhsPlan() const { return objectAt<T>(1); }
  Tensor &values() const { return tensorAt(2); }
  const ValueType &lhsType() const { return typeAt(0); }
  bool wantsLhs() const { return isUsedAt(0); }
  Tensor &setLhs(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &rhsType() const { return typeAt(1); }
  bool wantsRhs() const { return isUsedAt(1); }
  Tensor &setRhs(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
};
void execute(const MergeSplitCall &call);

/// `plan.nnz`: The number of stored entries.
struct NnzCall : Call {
  Object &input() const { return objectAt<Object>(0); }
  void setResult(int64_t value) const { setAt(0, Tensor::ofIntegers({value}, 0)); }
};
void execute(const NnzCall &call);

/// `plan.pattern`: The pattern of a whole value.
struct PatternCall : Call {
  Sparse &input() const { return objectAt<Sparse>(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PatternCall &call);

/// `plan.align`: Matches the entries of two patterns.
struct PlanAlignCall : Call {
  Pattern &from() const { return objectAt<Pattern>(0); }
  Pattern &to() const { return objectAt<Pattern>(1); }
  template <std::same_as<Alignment> T = Alignment>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanAlignCall &call);

/// `plan.from_coo`: Sorts coordinates and finds their repeats.
struct PlanFromCooCall : Call {
  Tensor &coords() const { return tensorAt(0); }
  Shape shape() const { return sizesAt(1); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanFromCooCall &call);

/// `plan.from_csr`: Checks compressed rows, sorts them and finds their repeats.
struct PlanFromCsrCall : Call {
  Tensor &offsets() const { return tensorAt(0); }
  Tensor &columns() const { return tensorAt(1); }
  Shape shape() const { return sizesAt(2); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanFromCsrCall &call);

/// `plan.from_ranges`: A pattern that is kept as ranges of columns.
struct PlanFromRangesCall : Call {
  Tensor &starts() const { return tensorAt(0); }
  Tensor &ends() const { return tensorAt(1); }
  Shape shape() const { return sizesAt(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanFromRangesCall &call);

/// `plan.intersect`: The positions stored in both patterns.
struct PlanIntersectCall : Call {
  Pattern &lhs() const { return objectAt<Pattern>(0); }
  Pattern &rhs() const { return objectAt<Pattern>(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanIntersectCall &call);

/// `plan.nonzeros`: Where a tensor is not zero.
struct PlanNonzerosCall : Call {
  Tensor &dense() const { return tensorAt(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanNonzerosCall &call);

/// `plan.repeat`: One pattern for each member of a batch.
struct PlanRepeatCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Shape batch() const { return sizesAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanRepeatCall &call);

/// `plan.transpose_pattern`: Permutes the dimensions of a pattern.
struct PlanTransposeCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  std::span<const int64_t> permutation() const { return required(integersNamed("permutation")); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanTransposeCall &call);

/// `plan.union`: The positions stored in either pattern.
struct PlanUnionCall : Call {
  Pattern &lhs() const { return objectAt<Pattern>(0); }
  Pattern &rhs() const { return objectAt<Pattern>(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanUnionCall &call);

/// `plan.read_at`: Reads a tensor at a pattern's positions.
struct ReadAtCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &dense() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ReadAtCall &call);

/// `plan.realign`: Reads the values of one pattern at another.
struct RealignCall : Call {
  template <std::same_as<Alignment> T = Alignment>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  bool reverse() const { return flagNamed("reverse"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const RealignCall &call);

/// `plan.values`: The values of a whole value.
struct ValuesCall : Call {
  Sparse &input() const { return objectAt<Sparse>(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ValuesCall &call);

/// `plan.with_values`: A whole value, in the layout of the result's type.
struct WithValuesCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Sparse &setResult(Ref<Sparse> value) const { return setAt(0, std::move(value)); }
};
void execute(const WithValuesCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
