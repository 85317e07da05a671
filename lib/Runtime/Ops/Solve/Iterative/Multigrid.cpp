// The preconditioner `amg`: one cycle through a hierarchy. It is a linear map, and Hermitian and
// positive definite if the matrix is.
#include "sparse-mlir/Kernels/Solve/Multigrid.h"

#include "Hierarchy.h"
#include "Preconditioner.h"

#include <numbers>

namespace sparse_mlir::runtime {
namespace {

/// The weights of the two Jacobi steps before and after a coarse correction. For real eigenvalues
/// they make a Chebyshev polynomial of the fourth kind (Lottes, 2023), which complex ones can blow
/// up.
std::array<double, 2> smoothingWeights(bool isDefinite) {
  constexpr double kDamped = 4.0 / 3;
  auto weightOf = [&](int step) {
    return isDefinite ? std::pow(std::sin(step * std::numbers::pi / 5), -2) : kDamped;
  };
  return {weightOf(2), weightOf(1)};
}

/// What `joinsProducts` has said of a pattern.
struct Choice final : Plan {
  explicit Choice(bool joins) : joins(joins) {}
  int64_t bytes() const override { return 0; }

  const bool joins;
};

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
      bool isFinest = stages_.empty();
      stages_.push_back({prepare(level.matrix), prepare(level.restriction),
                         prepare(level.prolongation), vector(), isFinest ? nullptr : vector(),
                         isFinest ? nullptr : vector()});
    }
  }

  void operator()(const void *rhs, void *result) const { visit(0, rhs, result, true); }

private:
  struct Operator {
    SystemMatrix matrix;
    /// If one kernel does its product and the update after it.
    std::optional<kernels::OwnRows> joined = {};
    /// They may be derived, and must outlive the plan cache's copy.
    Ref<Tensor> offsets = {};
  };

  /// What a level works with. The finest has the caller's right side and solution.
  struct Stage {
    Operator matrix, restriction, prolongation;
    Ref<Tensor> other, rhs, solution;
  };

  /// Improves `x`, which counts as 0 if it `isNew`.
  void visit(size_t depth, const void *b, void *x, bool isNew) const {
    const Hierarchy::Level &level = hierarchy_.levels[depth];
    if (level.visits == 0 && hierarchy_.inverse)
      return applyInverse(level.matrix, b, x);
    const Stage &stage = stages_[depth];
    void *other = stage.other->data();
    const void *smoother = level.smoother->data();
    auto into = [&](void *result) { return kernels::Array{result, level.matrix.dtype()}; };
    int64_t rows = level.matrix.rowCount();
    // The steps go from `x` to the other vector, and back.
    auto relax = [&](const void *from, void *to, double weight) {
      apply(stage.matrix, from, {into(to), rows, columns_, from, weight, smoother, b, nullptr}, to);
    };
    if (isNew)
      kernels_.update(context_.stream(),
                      {into(other), rows, columns_, nullptr, weights_[0], smoother, b, nullptr});
    else
      relax(x, other, weights_[0]);
    relax(other, x, weights_[1]);
    if (level.visits == 0)
      return;
    const Stage &coarse = stages_[depth + 1];
    void *rhs = coarse.rhs->data(), *solution = coarse.solution->data();
    apply(stage.matrix, x, {into(other), rows, columns_, nullptr, 1, nullptr, b, nullptr}, other);
    apply(stage.restriction, other, {into(rhs), level.restriction.rowCount(), columns_}, rhs);
    for (int turn = 0; turn < level.visits; ++turn)
      visit(depth + 1, rhs, solution, turn == 0);
    apply(stage.prolongation, solution, {into(x), rows, columns_, x}, other);
    relax(x, other, weights_[0]);
    relax(other, x, weights_[1]);
  }

  Operator prepare(const SystemMatrix &matrix) const {
    if (!matrix.pattern || matrix.halo || columns_ != 1)
      return {matrix};
    kernels::OwnRows rows = matrix.ownRows(context_);
    auto ask = [&] { return make<Choice>(kernels_.joinsProducts(context_.stream(), rows)); };
    if (!context_.plans().get<Choice>({"joins products", matrix.pattern.get()}, ask)->joins)
      return {matrix};
    return {matrix, rows, matrix.pattern->offsets(context_)};
  }

  /// As `updateByProduct`. Apart, the product needs `room`, which may be the result.
  void apply(const Operator &given, const void *vector, kernels::VectorUpdate update,
             void *room) const {
    if (given.joined)
      return kernels_.updateByProduct(context_.stream(), *given.joined, vector, update);
    given.matrix.multiply(context_, vector, columns_, room);
    if (!update.start && !update.plus)
      return;
    (update.plus ? update.minus : update.plus) = room;
    kernels_.update(context_.stream(), update);
  }

  void applyInverse(const SystemMatrix &matrix, const void *b, void *x) const {
    Ref<Tensor> whole;
    if (matrix.halo) {
      const Ref<Tensor> &own = stages_.back().other;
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
  std::array<double, 2> weights_;
  std::vector<Stage> stages_;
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
