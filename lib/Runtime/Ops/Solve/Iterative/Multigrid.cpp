// The preconditioner `amg`: one cycle through a hierarchy. It is a linear map, and Hermitian and
// positive definite if the matrix is.
#include "sparse-mlir/Kernels/Solve/Multigrid.h"

#include "Hierarchy.h"
#include "Preconditioner.h"

#include <numbers>

namespace sparse_mlir::runtime {
namespace {

/// The weights of the Jacobi steps before and after a coarse correction. For real eigenvalues they
/// make a Chebyshev polynomial of the fourth kind (Lottes, 2023), which complex ones can blow up.
std::vector<double> smoothingWeights(bool isDefinite) {
  constexpr int kSteps = 2;
  constexpr double kDamped = 4.0 / 3;
  std::vector<double> weights;
  for (int step = kSteps; step > 0; --step)
    weights.push_back(
        isDefinite ? std::pow(std::sin(step * std::numbers::pi / (2 * kSteps + 1)), -2) : kDamped);
  return weights;
}

class Cycle {
public:
  Cycle(Context &context, Hierarchy hierarchy, int64_t columns, bool isDefinite)
      : context_(context), kernels_(context.kernels<kernels::MultigridKernels>()),
        hierarchy_(std::move(hierarchy)), columns_(columns),
        weights_(smoothingWeights(isDefinite)) {
    for (const Hierarchy::Level &level : hierarchy_.levels) {
      auto vector = [&] {
        return context.allocate(level.matrix.dtype(), {level.matrix.rowCount(), columns});
      };
      vectors_.push_back(vectors_.empty() ? Vectors{vector()}
                                          : Vectors{vector(), vector(), vector()});
    }
  }

  void operator()(const void *rhs, void *result) const { visit(0, rhs, result, true); }

private:
  /// The finest level has the caller's right side and solution.
  struct Vectors {
    Ref<Tensor> product, rhs = {}, solution = {};
  };

  /// Improves `x`, which counts as 0 if it `isNew`.
  void visit(size_t depth, const void *b, void *x, bool isNew) const {
    const Hierarchy::Level &level = hierarchy_.levels[depth];
    if (level.visits == 0 && hierarchy_.inverse)
      return applyInverse(level.matrix, b, x);
    const SystemMatrix &matrix = level.matrix;
    void *product = vectors_[depth].product->data();
    auto update = [&](void *result, const void *start, double weight, const void *diagonal,
                      const void *plus, const void *minus) {
      kernels_.update(context_.stream(), {{result, matrix.dtype()},
                                          matrix.rowCount(),
                                          columns_,
                                          start,
                                          weight,
                                          diagonal,
                                          plus,
                                          minus});
    };
    auto smooth = [&] {
      for (double weight : weights_) {
        if (!isNew)
          matrix.multiply(context_, x, columns_, product);
        update(x, isNew ? nullptr : x, weight, level.smoother->data(), b,
               isNew ? nullptr : product);
        isNew = false;
      }
    };
    smooth();
    if (level.visits == 0)
      return;
    const Vectors &coarse = vectors_[depth + 1];
    matrix.multiply(context_, x, columns_, product);
    update(product, nullptr, 1, nullptr, b, product);
    level.restriction.multiply(context_, product, columns_, coarse.rhs->data());
    for (int turn = 0; turn < level.visits; ++turn)
      visit(depth + 1, coarse.rhs->data(), coarse.solution->data(), turn == 0);
    level.prolongation.multiply(context_, coarse.solution->data(), columns_, product);
    update(x, x, 1, nullptr, product, nullptr);
    smooth();
  }

  void applyInverse(const SystemMatrix &matrix, const void *b, void *x) const {
    Ref<Tensor> whole;
    if (matrix.halo) {
      const Ref<Tensor> &own = vectors_.back().product;
      if (own->elements() > 0)
        context_.stream().copy(own->data(), b, own->bytes());
      whole = Ranks::all().joinRows(context_, own, hierarchy_.lastRows);
    }
    kernels_.applyDense(context_.stream(), hierarchy_.inverse->array(), matrix.rowCount(),
                        hierarchy_.inverse->shape()[0], columns_, whole ? whole->data() : b, x);
  }

  Context &context_;
  const kernels::MultigridKernels &kernels_;
  Hierarchy hierarchy_;
  int64_t columns_;
  std::vector<double> weights_;
  std::vector<Vectors> vectors_;
};

class Multigrid final : public ApproximateInverse {
public:
  Multigrid(Hierarchy hierarchy, bool isDefinite)
      : hierarchy_(std::move(hierarchy)), isDefinite_(isDefinite) {}

  Application prepare(Context &context, int64_t columns, bool adjoint) const override {
    return Cycle(context, adjoint ? hierarchy_.adjoint(context) : hierarchy_, columns, isDefinite_);
  }

private:
  Hierarchy hierarchy_;
  bool isDefinite_;
};

} // namespace

std::unique_ptr<ApproximateInverse> buildMultigrid(Context &context, const SystemMatrix &matrix,
                                                   bool isDefinite, int64_t period) {
  return std::make_unique<Multigrid>(Hierarchy::build(context, matrix, isDefinite, period),
                                     isDefinite);
}

} // namespace sparse_mlir::runtime
