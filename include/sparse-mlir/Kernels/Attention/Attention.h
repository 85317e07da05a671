// Fused sparse attention: scores, a softmax along each row and a weighted sum in one kernel, and
// its gradients. As in FlashAttention no weight is stored: the backward pass recomputes each from
// two numbers for its row.
#pragma once

#include "sparse-mlir/Kernels/Core/Pieces.h"
#include "sparse-mlir/Kernels/Random/Random.h"

namespace sparse_mlir::kernels {

/// The softmax statistics of a row: a weight is `exp(score - largest) * inverseSum`. They are not
/// merged into a log-sum-exp, which would lose the sum when a large negative bias masks the whole
/// row.
template <class A>
struct alignas(2 * sizeof(A)) Normalizer {
  A largest;
  /// 0 for a row with no entries, or with only -Inf.
  A inverseSum;
};

/// What the backward pass needs to know of one query and head, packed for a single load.
template <class A>
struct alignas(16) QuerySummary {
  Normalizer<A> normalizer;
  /// The dot product of the result and its gradient.
  A delta;
  /// With additive scores, the query, which is then a single number.
  A term;
};

/// Arrays are `[copies, queries or keys, heads, features]`. *Copies* are batch members that share
/// the pattern; the members of the pattern's own batch are stacked along the rows. Only
/// `keyFeatures` may be 0, and the pattern has entries.
struct AttentionProblem {
  DType dtype;
  int64_t copies;
  /// The number of queries in one copy.
  int64_t queryCount;
  int64_t heads;
  int64_t keyFeatures;
  int64_t valueFeatures;

  const void *query;
  const void *key;
  const void *value;
  /// `[copies, keys, heads]` and `[copies, nnz, heads]`, or null.
  const void *keyBias;
  const void *bias;

  bool isAdditive;
  /// The scale of a dot product, or the slope of a negative sum.
  double factor;
  /// On the device; null without dropout.
  const Bool *isDropping;
  RandomSource random;
  DropoutRule dropout;

  /// Written by the forward pass, and read by `summarize`.
  void *result;
  void *normalizers;
  /// For the backward pass: the result's gradient, and a `QuerySummary` for each query and head.
  const void *incoming;
  void *summaries;
};

enum class SweepKind : uint8_t { Forward, ByQueries, ByKeys };

/// One pass over the rows of the pattern, or for `ByKeys` of its transpose.
struct AttentionSweep {
  SweepKind kind;
  ScheduleView schedule;
  /// Filled only if `AttentionKernels::needs` asks for it.
  PieceList pieces;
  Array columns;
  /// For `ByKeys`, the number that each entry has in the pattern itself.
  Array order;
  /// The shape of one matrix of the pattern's batch.
  int64_t memberRows;
  int64_t memberColumns;

  /// The gradients to write, each null if it is not wanted. `ByQueries` gives those of the queries
  /// and of `bias`; `ByKeys` those of the keys, of `keyBias` and of the values.
  void *factorGradient;
  void *biasGradient;
  void *valueGradient;
};

struct AttentionKernels : KernelFamily {
  static constexpr const char *kName = "attention";

  struct Needs {
    int64_t tileSize;
    bool pieces;
  };

  virtual Needs needs(const AttentionProblem &problem, int64_t nnz) const = 0;
  /// Fills `problem.summaries`, which the sweeps for gradients read.
  virtual void summarize(Stream &stream, const AttentionProblem &problem) const = 0;
  virtual void run(Stream &stream, const AttentionProblem &problem,
                   const AttentionSweep &sweep) const = 0;
};

} // namespace sparse_mlir::kernels
