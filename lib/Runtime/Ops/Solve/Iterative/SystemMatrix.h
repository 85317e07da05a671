// A matrix as iterative solvers use it, on one rank or several.
#pragma once

#include "Runtime/Ops/Shard/Shard.h"
#include "Runtime/Ops/Solve/HostTensor.h"
#include "sparse-mlir/Kernels/Solve/OwnRows.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// The halo of a matrix that is split by rows over ranks. A rank's part has only the columns that
/// it uses, so the vector's elements for those are fetched from their owners before each product.
struct Halo {
  /// Collective. From this rank's `rows` of `columns` elements, a row for each column of its part.
  Ref<Tensor> fetch(Context &context, kernels::Array vectors, int64_t rows, int64_t columns) const;
  /// The column of this rank's first unknown.
  int64_t firstOwn() const { return startsOf(plan->received)[Ranks::all().rank()]; }

  Ref<Exchange> plan;
  /// The rows of this rank's vector that it sends, rank by rank.
  Ref<Tensor> sent;
};

struct SystemMatrix {
  int64_t rowCount() const { return pattern->rowCount(); }
  DType dtype() const { return values->dtype(); }
  /// Collective if there is a halo: `count` of each rank, or else this one's alone.
  Counts onEachRank(int64_t count) const {
    return halo ? Ranks::all().allGather(count) : Counts{count};
  }
  int64_t totalOf(int64_t count) const { return startsOf(onEachRank(count)).back(); }

  /// `vectors` has a row for each column of each member of a batch. It gives back the scratch
  /// memory of the current op, for the next product to use.
  void multiply(Context &context, const void *vectors, int64_t columns, void *products) const;
  SystemMatrix withValues(Ref<Tensor> others) const { return {pattern, std::move(others), halo}; }
  /// The conjugate transpose. There must be no halo.
  SystemMatrix adjoint(Context &context) const;
  /// A batch of square matrices as one that is block diagonal.
  SystemMatrix stacked(Context &context) const;
  /// Of a matrix without a batch. Valid until the current op ends, or the next product.
  kernels::OwnRows ownRows(Context &context) const;

  Ref<Pattern> pattern;
  Ref<Tensor> values;
  std::optional<Halo> halo = {};
};

/// The pattern of `SystemMatrix::ownRows` for the host to read.
struct OwnRowsOnHost {
  OwnRowsOnHost(Context &context, const SystemMatrix &matrix)
      : offsets(context, *matrix.pattern->offsets(context)),
        columns(context, *matrix.pattern->columns(context)), view(matrix.ownRows(context)) {
    view.offsets = offsets.indices();
    view.columns = columns.indices();
    view.values = {};
  }

  HostTensor offsets, columns;
  kernels::OwnRows view;
};

/// Real values stay as they are.
Ref<Tensor> conjugated(Context &context, const Ref<Tensor> &values);

} // namespace sparse_mlir::runtime
