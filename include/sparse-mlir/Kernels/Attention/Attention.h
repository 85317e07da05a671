// Scores, a softmax along each row and a weighted sum in one kernel, and its gradients. No weight
// is stored: the gradients compute each again, from two numbers for its row.
#pragma once

#include "sparse-mlir/Kernels/Core/Pieces.h"
#include "sparse-mlir/Kernels/Random/Random.h"

namespace sparse_mlir::kernels {

/// A weight is `exp(score - largest) * inverseSum`. The two stay apart, since a log-sum-exp would
/// lose the sum in a row that a large negative bias masks as a whole.
template <class A>
struct alignas(2 * sizeof(A)) Normalizer {
  A largest;
  /// 0 for a row with no entries, or with only -Inf.
  A inverseSum;
};

/// All that the gradients gather of one query and head, in one load.
template <class A>
struct alignas(16) QuerySummary {
  Normalizer<A> normalizer;
  /// The dot product of the result and its cotangent.
  A delta;
  /// The query itself, if scores are additive.
  A term;
};

/// Arrays are `[copies, queries or keys, heads, features]`, with the members of the pattern's batch
/// one after the other. Only `keyFeatures` may be 0, and the pattern has entries.
struct AttentionProblem {
  DType dtype;
  int64_t copies;
  /// In one copy.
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

  /// Written by the forward sweep, and read for the summaries.
  void *result;
  void *normalizers;
  /// For gradients: the result's cotangent, and a `QuerySummary` for each query and head.
  const void *incoming;
  void *summaries;
};

enum class SweepKind : uint8_t { Forward, ByQueries, ByKeys };

/// One pass over the rows of the pattern, or for `ByKeys` of its transpose.
struct AttentionSweep {
  SweepKind kind;
  ScheduleView schedule;
  /// Only if asked for.
  PieceList pieces;
  Array columns;
  /// For `ByKeys`, the number that each entry has in the pattern itself.
  Array order;
  /// Of one member of the batch.
  int64_t memberRows;
  int64_t memberColumns;

  /// Each null if it is not wanted. For `ByQueries` those of the queries and of `bias`; for
  /// `ByKeys` those of the keys, of `keyBias` and of the values.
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
