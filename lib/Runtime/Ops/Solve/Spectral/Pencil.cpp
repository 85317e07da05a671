#include "Pencil.h"

#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Ops/Solve/Iterative/SystemMatrix.h"
#include "Runtime/Plans/Alignment.h"
#include "sparse-mlir/Kernels/Solve/Square.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::runtime {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

Ref<Pattern> diagonalLike(Context &context, const Pattern &pattern) {
  return context.plans().get<Pattern>({"main diagonal", &pattern}, [&] {
    int64_t size = pattern.rowCount();
    HostTensor counted(context, pattern.indexType(), {size + 1});
    for (int64_t row = 0; row <= size; ++row)
      counted.indices().set(row, row);
    return make<Pattern>(pattern.shape(), counted.toDevice(), nullptr, counted.toDevice(size));
  });
}

Ref<Tensor> readAt(Context &context, const Pattern &to, const Pattern &from, const Tensor &values) {
  Ref<Alignment> alignment = align(context, from, to);
  return realign(context, alignment->from, alignment->to, values);
}

Ref<Factorization> tryCholesky(Context &context, const Pattern &pattern, const Tensor &values) {
  return tryFactor(context, *planElimination(context, pattern, true), pattern, values, kEpsilon);
}

/// A matrix on the host, made exactly symmetric, and what Gershgorin's theorem needs of each row.
class HostMatrix {
public:
  HostMatrix(Context &context, const SystemMatrix &matrix, const char *name, double precision)
      : room_(context, DType::F64, matrix.values->shape()),
        summary_(context, DType::F64, {3, matrix.rowCount()}), size_(matrix.rowCount()) {
    // As for `cholesky`.
    double tolerance =
        precision + 128 * std::min<double>(precision, std::numeric_limits<float>::epsilon());
    OwnRowsOnHost host(context, matrix);
    const kernels::OwnRows &rows = host.view;
    HostTensor given(context, *matrix.values), mirrored(context, *matrix.adjoint(context).values);
    std::span<double> values = given.as<double>(), mirrors = mirrored.as<double>();
    std::ranges::fill(summary_.as<double>(), 0);
    for (int64_t row = 0; row < size_; ++row)
      for (int64_t entry = rows.offsets[row]; entry < rows.offsets[row + 1]; ++entry) {
        if (!std::isfinite(values[entry]))
          fail(name, " must be finite, but entry (", row, ", ", rows.columns[entry],
               ") is NaN or Inf");
        if (rows.columns[entry] == row)
          diagonal(row) = values[entry];
        sum(row) += values[entry];
        norm(row) += std::fabs(values[entry]);
      }
    for (int64_t row = 0; row < size_; ++row)
      for (int64_t entry = rows.offsets[row]; entry < rows.offsets[row + 1]; ++entry) {
        double gap = mirrors[entry] - values[entry];
        if (gap != 0 && std::fabs(gap) >
                            tolerance * std::sqrt(norm(row)) * std::sqrt(norm(rows.columns[entry])))
          fail(name, " is not symmetric at entry (", row, ", ", rows.columns[entry],
               "); store both triangles");
        room_.as<double>()[entry] =
            gap == 0 ? values[entry] : values[entry] / 2 + mirrors[entry] / 2;
      }
  }

  double &diagonal(int64_t row) const { return summary_.as<double>()[row]; }
  double &sum(int64_t row) const { return summary_.as<double>()[size_ + row]; }
  double &norm(int64_t row) const { return summary_.as<double>()[2 * size_ + row]; }
  double leftEdge(int64_t row) const {
    return diagonal(row) - (norm(row) - std::fabs(diagonal(row)));
  }

  /// A power of 4 near the geometric mean of the rows' norms, which a few penalties hardly move.
  double typicalSize() const {
    constexpr int64_t kWidest = 500;
    int64_t exponents = 0, count = 0;
    for (int64_t row = 0; row < size_; ++row)
      if (norm(row) > 0) {
        exponents += std::ilogb(std::min(norm(row), std::numeric_limits<double>::max()));
        ++count;
      }
    int64_t half = std::clamp(exponents / std::max<int64_t>(2 * count, 1), -kWidest, kWidest);
    return std::ldexp(1.0, 2 * static_cast<int>(half));
  }

  /// Gives the values.
  Ref<Tensor> divideBy(double unit) const {
    for (std::span<double> values : {room_.as<double>(), summary_.as<double>()})
      for (double &value : values)
        value *= 1 / unit;
    for (int64_t row = 0; row < size_; ++row)
      norm(row) = std::fabs(norm(row));
    return room_.toDevice();
  }

private:
  HostTensor room_, summary_;
  int64_t size_;
};

/// Shifts to try, from the one that is likely to be nearest. The last is repeated further out.
std::vector<double> likelyShifts(const HostMatrix &matrix, const HostMatrix &mass, int64_t size,
                                 double precision) {
  constexpr double kNudge = 0x1p-20;
  double bound = HUGE_VAL, leastDiagonal = HUGE_VAL;
  bool floats = true;
  for (int64_t row = 0; row < size; ++row) {
    bound = std::min(bound, matrix.leftEdge(row) / mass.diagonal(row));
    leastDiagonal = std::min(leastDiagonal, matrix.diagonal(row));
    floats = floats && std::fabs(matrix.sum(row)) <= 8 * precision * matrix.norm(row);
  }
  std::vector<double> shifts;
  if (bound > kNudge)
    shifts.push_back(bound * (1 - kNudge));
  // A matrix whose rows sum to 0, such as a graph's Laplacian, is singular.
  if (leastDiagonal > 0 && !floats)
    shifts.push_back(0);
  if (leastDiagonal >= 0 && (leastDiagonal > 0 || bound > -kNudge))
    shifts.push_back(-kNudge);
  shifts.push_back(std::min(bound * (1 + kNudge), -16 * kNudge));
  return shifts;
}

} // namespace

Pencil::Pencil(Context &context, Pattern &pattern, const Tensor &values, const Tensor *mass,
               bool negates, double precision)
    : hasMass_(mass != nullptr) {
  Ref<Pattern> diagonal = diagonalLike(context, pattern);
  Ref<Pattern> mirrored = transposeMatrices(context, pattern).pattern;
  pattern_ = unite(context, *unite(context, pattern, *mirrored), *diagonal);
  auto onHost = [&](const Pattern &from, const Tensor &given, const char *name) {
    checkValueCount(given.shape(), from.nnz());
    return HostMatrix(context, {pattern_, readAt(context, *pattern_, from, given)}, name,
                      precision);
  };
  HostTensor ones(context, DType::F64, {size()});
  std::ranges::fill(ones.as<double>(), 1);
  HostMatrix a = onHost(pattern, values, "the matrix");
  HostMatrix m =
      mass ? onHost(pattern, *mass, "the mass") : onHost(*diagonal, *ones.toDevice(), "");
  matrixUnit = negates ? -a.typicalSize() : a.typicalSize();
  massUnit = m.typicalSize();
  matrix_ = a.divideBy(matrixUnit);
  mass_ = m.divideBy(massUnit);

  bool isDominant = true;
  for (int64_t row = 0; row < size(); ++row) {
    if (!(m.diagonal(row) > 0))
      fail("the mass is not positive definite: entry (", row, ", ", row, ") is not positive");
    isDominant = isDominant && m.leftEdge(row) > std::sqrt(kEpsilon) * m.diagonal(row);
  }
  if (!isDominant && !tryCholesky(context, *pattern_, *mass_))
    fail("the mass is not positive definite: it is indefinite, or singular to working precision");

  std::vector<double> shifts = likelyShifts(a, m, size(), precision);
  for (double shift : shifts)
    if (tryShift(context, shift))
      return;
  constexpr double kGrowth = 8;
  constexpr int kMostTries = 40;
  for (int tries = 1; tries <= kMostTries; ++tries)
    if (tryShift(context, shifts.back() * std::pow(kGrowth, tries)))
      return;
  fail("the eigenvalues span too many orders of magnitude for 64 bits; scale the unknowns");
}

bool Pencil::tryShift(Context &context, double shift) {
  HostTensor a(context, *matrix_), m(context, *mass_),
      shifted(context, DType::F64, matrix_->shape());
  std::ranges::transform(a.as<double>(), m.as<double>(), shifted.as<double>().begin(),
                         [&](double value, double mass) { return value - shift * mass; });
  if (!std::ranges::all_of(shifted.as<double>(), [](double value) { return std::isfinite(value); }))
    return false;
  Ref<Factorization> factors = tryCholesky(context, *pattern_, *shifted.toDevice());
  if (!factors)
    return false;
  factors_ = factors;
  shift_ = shift;
  return true;
}

Block Pencil::multiply(Context &context, const Ref<Tensor> &values, const Block &vectors) const {
  BlockAlgebra algebra(context);
  Ref<Tensor> products = context.allocate(DType::F64, {size(), vectors.count});
  SystemMatrix{pattern_, values}.multiply(context, algebra.toColumns(vectors)->data(),
                                          vectors.count, products->data());
  return algebra.fromColumns(*products);
}

Block Pencil::timesMatrix(Context &context, const Block &vectors) const {
  return multiply(context, matrix_, vectors);
}

Block Pencil::timesMass(Context &context, const Block &vectors) const {
  return hasMass_ ? multiply(context, mass_, vectors) : vectors;
}

Block Pencil::solve(Context &context, const Block &vectors) const {
  BlockAlgebra algebra(context);
  return algebra.fromColumns(
      *substitute(context, *factors_, *algebra.toColumns(vectors), false, true));
}

std::vector<double> Pencil::termsOf(Context &context, std::span<const double> values,
                                    const Block &vectors) const {
  auto magnitudesOf = [&](void *data, const Shape &shape) {
    Ref<Tensor> result = context.allocate(DType::F64, shape);
    context.kernels<kernels::SquareKernels>().findMagnitudes(context.stream(), {data, DType::F64},
                                                             shape.elements(), result->data());
    return result;
  };
  Block sizes = magnitudesOf(vectors.data(), {vectors.count, size()});
  auto formOf = [&](const Tensor &matrix) {
    return BlockAlgebra(context).dots(
        sizes, multiply(context, magnitudesOf(matrix.data(), matrix.shape()), sizes));
  };
  std::vector<double> terms = formOf(*matrix_);
  std::vector<double> masses = hasMass_ ? formOf(*mass_) : std::vector(terms.size(), 1.0);
  for (size_t index = 0; index < terms.size(); ++index)
    terms[index] += std::fabs(values[index]) * masses[index];
  return terms;
}

} // namespace sparse_mlir::runtime
