// The kernels of the derivatives of `eigsh`; see `Autodiff/Rules/Eigenpairs.h`.
#include "Runtime/Ops/Solve/HostTensor.h"
#include "Runtime/Ops/Solve/Square.h"
#include "Spectrum.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"

namespace sparse_mlir::runtime {
namespace {

using Numbers = std::vector<double>;

/// Solves `(A - value_i M) y_i = r_i` away from the wanted vectors, where it is positive definite,
/// by conjugate gradients. It factors nothing: the shifted factors are the preconditioner,
/// corrected along the further pairs that the search has found. Those are the directions where they
/// are worst.
class DeflatedSolver {
public:
  DeflatedSolver(Context &context, const Spectrum &spectrum)
      : context_(context), algebra_(context), pencil_(*spectrum.pencil), count_(spectrum.count()),
        values_(spectrum.pairs.values), wanted_(spectrum.pairs.vectors.part(0, count_)),
        further_(spectrum.pairs.vectors.part(count_, std::ssize(values_) - count_)),
        weighted_(pencil_.timesMass(context, wanted_)) {}

  Block solve(const Run &run, Block residual, double tolerance) const {
    constexpr int kMostIterations = 1000;
    Block solution = context_.zeros(DType::F64, {count_, pencil_.size()}), direction = solution;
    Numbers goals, previous(count_, HUGE_VAL), steps(count_);
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      run.failIfInterrupted();
      residual = without(residual, wanted_, weighted_);
      Block preconditioned = precondition(residual);
      Numbers rho = algebra_.dots(residual, preconditioned);
      for (int64_t i = std::ssize(goals); i < count_; ++i)
        goals.push_back(tolerance * tolerance * std::fabs(rho[i]));
      auto isRunning = [&](int64_t i) { return rho[i] > goals[i] && previous[i] > goals[i]; };
      bool isDone = true;
      for (int64_t i = 0; i < count_; ++i) {
        isDone = isDone && !isRunning(i);
        steps[i] = isRunning(i) ? rho[i] / previous[i] : 0;
      }
      if (isDone)
        return solution;
      direction = algebra_.addMultiples(preconditioned, 1, steps, direction);
      Block product = algebra_.addMultiples(pencil_.timesMatrix(context_, direction), -1, values_,
                                            pencil_.timesMass(context_, direction));
      Numbers curvatures = algebra_.dots(direction, product);
      for (int64_t i = 0; i < count_; ++i) {
        if (isRunning(i) && !(curvatures[i] > 0))
          refuse();
        steps[i] = isRunning(i) ? rho[i] / curvatures[i] : 0;
        previous[i] = isRunning(i) ? rho[i] : 0;
      }
      solution = algebra_.addMultiples(solution, 1, steps, direction);
      residual = algebra_.addMultiples(residual, -1, steps, product);
    }
    refuse();
  }

private:
  [[noreturn]] static void refuse() {
    fail("the derivative of the eigenvectors did not converge, as the next eigenvalues are too "
         "close to the last one; raise k to take them in");
  }

  /// Takes from each vector the multiples of `along` that make it orthogonal to `against`.
  Block without(const Block &vectors, const Block &against, const Block &along) const {
    return algebra_.addCombination(vectors, -algebra_.inner(vectors, against), along);
  }

  Block precondition(const Block &residual) const {
    Small weights = algebra_.inner(residual, further_);
    for (int64_t i = 0; i < count_; ++i)
      for (int64_t j = 0; j < further_.count; ++j) {
        double value = values_[count_ + j];
        weights(i, j) *= 1 / (value - values_[i]) - 1 / (value - pencil_.shift());
      }
    return without(algebra_.addCombination(pencil_.solve(context_, residual), weights, further_),
                   weighted_, wanted_);
  }

  Context &context_;
  BlockAlgebra algebra_;
  const Pencil &pencil_;
  int64_t count_;
  const Numbers &values_;
  /// `weighted_` is the mass times `wanted_`.
  Block wanted_, further_, weighted_;
};

std::string describeRepeat(const Spectrum &spectrum, int64_t first, int64_t second) {
  return concat("eigenvalues ", first, " and ", second, " are both ",
                describeNumber(spectrum.values[first]));
}

} // namespace

void Spectrum::requireWholeClusters() const {
  if (isCut)
    fail("there is no derivative, as k = ", count(), " cuts a cluster: the eigenvalue ",
         describeNumber(values[pairOf(count() - 1)]),
         " repeats beyond those asked for; raise k to "
         "take all of its copies",
         lastCluster > 0 ? concat(", or lower it to ", lastCluster) : "");
}

void execute(const SolveDeflatedCall &call) {
  Context &context = call.context();
  const Spectrum &spectrum = call.spectrum();
  Tensor &rhs = call.rhs();
  int64_t count = spectrum.count();
  if (rhs.shape()[1] != count || (count > 0 && rhs.shape()[0] != spectrum.pencil->size()))
    fail("the right side of shape ", rhs.shape(), " does not fit the eigenvectors");
  spectrum.requireWholeClusters();
  if (count == 0 || count == rhs.shape()[0]) {
    call.setResult(context.zeros(DType::F64, rhs.shape()));
    return;
  }
  // Each column is brought near 1, so that squares stay in range, and to the place of its pair.
  Numbers largest(count);
  HostTensor given(context, rhs);
  for (int64_t at = 0; at < rhs.elements(); ++at) {
    double size = std::fabs(given.as<double>()[at]);
    largest[at % count] = std::isfinite(size) ? std::max(largest[at % count], size) : NAN;
  }
  Small there(count, count), back(count, count);
  for (int64_t column = 0; column < count; ++column) {
    double unit = std::isnan(largest[column])
                      ? NAN
                      : std::ldexp(1.0, std::ilogb(std::max(largest[column], 0x1p-1000)));
    there(spectrum.pairOf(column), column) = 1 / unit;
    back(column, spectrum.pairOf(column)) = unit / spectrum.pencil->matrixUnit;
  }
  BlockAlgebra algebra(context);
  double tolerance =
      spectrum.precision > std::numeric_limits<double>::epsilon() ? 0x1p-24 : 0x1p-35;
  Block solution =
      DeflatedSolver(context, spectrum)
          .solve(call.run(), algebra.combine(there, algebra.fromColumns(rhs)), tolerance);
  call.setResult(algebra.toColumns(algebra.combine(back, solution)));
}

void execute(const CheckClustersCall &call) {
  Context &context = call.context();
  const Spectrum &spectrum = call.spectrum();
  Tensor &input = call.input();
  int64_t count = spectrum.count();
  if (input.shape() != Shape::filled(input.rank(), count) || call.terms().shape() != input.shape())
    fail("the shape ", input.shape(), " does not fit ", count, " eigenvalues");
  spectrum.requireWholeClusters();
  auto repeat = std::ranges::adjacent_find(spectrum.values);
  if (int64_t first = repeat - spectrum.values.begin();
      first < count && call.role() == CheckClustersCall::Role::Higher)
    fail("a second derivative needs distinct eigenvalues, but ",
         describeRepeat(spectrum, first, first + 1));
  if (call.role() != CheckClustersCall::Role::Cotangent) {
    call.setResult(&input);
    return;
  }
  HostTensor given(context, input), sizes(context, call.terms()),
      result(context, DType::F64, input.shape());
  std::span<double> cotangent = result.as<double>(), terms = sizes.as<double>();
  std::ranges::copy(given.as<double>(), cotangent.begin());
  double visible = std::sqrt(spectrum.precision);
  double rounding = 4 * std::min<double>(spectrum.precision, std::numeric_limits<float>::epsilon());
  for (int64_t i = 0; i < count; ++i)
    for (int64_t j = 0; j < count; ++j) {
      bool isRotation = input.rank() == 2;
      double size = std::fabs(isRotation ? cotangent[i * count + j] : cotangent[i] - cotangent[j]);
      double whole = isRotation ? terms[i * count + j] : terms[i] + terms[j];
      if (spectrum.values[i] == spectrum.values[j] && size > visible * whole)
        fail("there is no gradient: ", describeRepeat(spectrum, i, j), ", and the loss ",
             isRotation ? "depends on which basis their vectors are; use only their subspace"
                        : "treats them differently; make it symmetric in them");
      // Divided by a narrow gap, this rounding would outweigh the gradient.
      if (isRotation && size < rounding * whole)
        cotangent[i * count + j] = 0;
    }
  call.setResult(result.toDevice());
}

} // namespace sparse_mlir::runtime
