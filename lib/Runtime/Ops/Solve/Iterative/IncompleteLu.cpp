// The preconditioner `ilu`. Across ranks, each factors the block of its own unknowns.
#include "sparse-mlir/Kernels/Solve/IncompleteLu.h"

#include "Preconditioner.h"

#include <numeric>

namespace sparse_mlir::runtime {
namespace {

/// See `kernels::LevelSchedule`.
class Levels final : public Plan {
public:
  Levels(Context &context, const SystemMatrix &matrix, bool isUpper) {
    OwnRowsOnHost host(context, matrix);
    const kernels::OwnRows &view = host.view;
    HostTensor found(context, DType::I64, {view.size});
    std::span<int64_t> levels = found.as<int64_t>();
    startsOnHost_ = {0};
    for (int64_t step = 0; step < view.size; ++step) {
      int64_t row = isUpper ? view.size - 1 - step : step, level = 0;
      for (int64_t entry = view.offsets[row]; entry < view.offsets[row + 1]; ++entry)
        if (int64_t other = view.unknownOf(entry);
            view.owns(other) && (isUpper ? other > row : other < row))
          level = std::max(level, levels[other] + 1);
      levels[row] = level;
      startsOnHost_.resize(std::max<size_t>(startsOnHost_.size(), level + 2));
      ++startsOnHost_[level];
    }
    std::partial_sum(startsOnHost_.begin(), startsOnHost_.end(), startsOnHost_.begin());
    HostTensor order(context, matrix.pattern->indexType(), {view.size});
    for (int64_t row = view.size - 1; row >= 0; --row)
      order.indices().set(--startsOnHost_[levels[row]], row);
    rows_ = order.toDevice();
    starts_ =
        Tensor::upload(context, DType::I64, {std::ssize(startsOnHost_)}, startsOnHost_.data());
  }

  static Ref<Levels> of(Context &context, const SystemMatrix &matrix, bool isUpper) {
    PlanKey key{isUpper ? "upper levels" : "lower levels",
                matrix.pattern.get(),
                nullptr,
                {matrix.halo ? matrix.halo->firstOwn() : 0}};
    return context.plans().get<Levels>(key, [&] { return make<Levels>(context, matrix, isUpper); });
  }

  int64_t bytes() const override { return rows_->bytes() + starts_->bytes(); }
  kernels::LevelSchedule view() const {
    return {rows_->array(), starts_->array().as<int64_t>(), startsOnHost_.data(),
            std::ssize(startsOnHost_) - 1};
  }

private:
  std::vector<int64_t> startsOnHost_;
  Ref<Tensor> rows_, starts_;
};

class IncompleteLu final : public ApproximateInverse {
public:
  /// Even a positive definite matrix may have no such factors. Then its diagonal is raised until
  /// it does (Manteuffel, 1980).
  IncompleteLu(Context &context, const SystemMatrix &matrix, bool isDefinite)
      : factors_(matrix.withValues(context.allocate(matrix.dtype(), matrix.values->shape()))),
        inversePivots_(context.allocate(matrix.dtype(), {matrix.rowCount()})) {
    constexpr double kFirstShift = 0x1p-10, kLastShift = 0x1p10, kGrowth = 4;
    Ref<Levels> lower = Levels::of(context, matrix, false);
    const auto &family = context.kernels<kernels::IncompleteLuKernels>();
    double shift = 0;
    while (!family.factor(context.stream(), matrix.ownRows(context), lower->view(), shift,
                          isDefinite, factors_.values->data(), inversePivots_->data())) {
      shift = std::max(kGrowth * shift, kFirstShift);
      if (shift > kLastShift)
        fail(isDefinite ? "the matrix is not positive definite, as ilu shows; use lu or gmres"
                        : "ilu breaks down, as the matrix is singular or needs pivoting; use lu, "
                          "or the preconditioner jacobi");
    }
  }

  Application prepare(Context &context, int64_t columns, bool adjoint) const override {
    SystemMatrix factors = adjoint ? factors_.adjoint(context) : factors_;
    Ref<Tensor> pivots = adjoint ? conjugated(context, inversePivots_) : inversePivots_;
    Ref<Levels> lower = Levels::of(context, factors, false);
    Ref<Levels> upper = Levels::of(context, factors, true);
    return [=, &context](const void *rhs, void *result) {
      context.kernels<kernels::IncompleteLuKernels>().solve(
          context.stream(), factors.ownRows(context), pivots->data(), lower->view(), upper->view(),
          columns, rhs, result);
    };
  }

private:
  SystemMatrix factors_;
  Ref<Tensor> inversePivots_;
};

} // namespace

std::unique_ptr<ApproximateInverse> factorIncompletely(Context &context, const SystemMatrix &matrix,
                                                       bool isDefinite) {
  return std::make_unique<IncompleteLu>(context, matrix, isDefinite);
}

} // namespace sparse_mlir::runtime
