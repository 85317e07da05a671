#include "PivotedLu.h"

#include "ColumnLu.h"
#include "Scalars.h"

#include <Eigen/SparseLU>

#include <optional>
#include <random>

namespace sparse_mlir::kernels::cpu {
namespace {

template <class T>
Eigen::SparseMatrix<T> byColumns(const HostPattern &pattern, const std::vector<T> &values) {
  return Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>>(
      pattern.size(), pattern.size(), pattern.nnz(), pattern.offsets.data(), pattern.columns.data(),
      values.data());
}

/// Eigen keeps an analysis inside the one solver that made it; here many share it.
template <class T>
struct Lu : Eigen::SparseLU<Eigen::SparseMatrix<T>> {
  void save(PivotedOrder &order) const {
    order.permutation.assign(this->m_perm_c.indices().begin(), this->m_perm_c.indices().end());
    order.parents.assign(this->m_etree.begin(), this->m_etree.end());
  }

  void restore(const PivotedOrder &order) {
    this->m_perm_c.indices() = vectorOf(order.permutation);
    this->m_etree = vectorOf(order.parents);
    this->m_analysisIsOk = true;
  }

  /// False if a pivot is exactly 0.
  bool tryFactorize(const Eigen::SparseMatrix<T> &matrix) {
    // Each column of a panel is worked on as a dense vector. The default 16 overflow the cache.
    this->m_perfv.panel_size = 4;
    this->factorize(matrix);
    if (this->m_lastError.find("MEMORY") != std::string::npos)
      throw std::bad_alloc();
    return this->m_factorizationIsOk;
  }

  bool hasPivotsAbove(double negligible) const {
    // A supernode's columns start with its square block on the diagonal.
    const auto &lower = this->m_Lstore;
    for (Eigen::Index column = 0; column < lower.cols(); ++column) {
      Eigen::Index inBlock = column - lower.supToCol()[lower.colToSup()[column]];
      if (!(magnitudeOf(lower.valuePtr()[lower.colIndexPtr()[column] + inBlock]) > negligible))
        return false;
    }
    return true;
  }

private:
  static Eigen::Map<const Eigen::VectorXi> vectorOf(const std::vector<int32_t> &indices) {
    return {indices.data(), std::ssize(indices)};
  }
};

/// A power of two, which rounds nothing, that brings `largest` into `[1, 2)`.
double scaleFor(double largest) {
  return largest < std::numeric_limits<double>::min() ? 1 : std::ldexp(1.0, -std::ilogb(largest));
}

/// Of the matrix with its rows and then its columns scaled, so that the units of the equations
/// and the unknowns matter little to the choice of pivots.
template <class T>
class PivotedFactors final : public Factors {
public:
  bool factor(const PivotedOrder &order, const HostPattern &pattern, const HostValues &values) {
    std::vector<T> scaled(values.array.as<T>(), values.array.as<T>() + pattern.nnz());
    equilibrate(pattern, scaled.data());
    if (!factorize(order, byColumns(pattern, scaled)))
      return false;
    // Scaling cannot undo all units, so a small pivot needs a second opinion.
    constexpr double kMargin = 0.01;
    return (sparse_ ? sparse_->hasPivotsAbove(values.negligible)
                    : lu_.hasPivotsAbove(values.negligible)) ||
           estimateCondition(pattern, values.array.as<T>()) * values.negligible < kMargin;
  }

  void solve(void *vectors, int64_t count, bool adjoint) const override {
    Eigen::Index size = rowScales_.size();
    Eigen::VectorX<T> given(size), solved(size);
    for (int64_t index = 0; index < count; ++index) {
      auto vector = vectorAt(static_cast<T *>(vectors) + index * size, size);
      if (adjoint) {
        given = vector.conjugate().cwiseProduct(columnScales_);
        solveScaled(given, solved, true);
        vector = solved.conjugate().cwiseProduct(rowScales_);
      } else {
        given = vector.cwiseProduct(rowScales_);
        solveScaled(given, solved, false);
        vector = solved.cwiseProduct(columnScales_);
      }
    }
  }

private:
  /// False if a pivot is exactly 0.
  bool factorize(const PivotedOrder &order, const Eigen::SparseMatrix<T> &matrix) {
    using Outcome = typename ColumnLu<T>::Outcome;
    if (Outcome outcome = sparse_.emplace().factorize(matrix, order.permutation);
        outcome != Outcome::TooFull)
      return outcome == Outcome::Factored;
    sparse_.reset();
    lu_.restore(order);
    return lu_.tryFactorize(matrix);
  }

  void solveScaled(Eigen::VectorX<T> &given, Eigen::VectorX<T> &solved, bool isTransposed) const {
    if (sparse_)
      sparse_->solve(given.data(), solved.data(), isTransposed);
    else if (isTransposed)
      solved = lu_.transpose().solve(given);
    else
      solved = lu_.solve(given);
  }

  /// Roughly the condition number under the best scaling, which is the spectral radius of
  /// `|A^-1| |A|`: a power iteration in which random weights stand in for the signs.
  double estimateCondition(const HostPattern &pattern, const T *values) const {
    constexpr int kSettlingSteps = 2;
    constexpr int kMeasuredSteps = 3;
    std::minstd_rand random(pattern.size());
    Eigen::VectorX<T> vector = columnScales_.cast<T>(), next(pattern.size());
    double growth = 1;
    for (int step = 0; step < kSettlingSteps + kMeasuredSteps; ++step) {
      for (int32_t row = 0; row < pattern.size(); ++row) {
        double sum = 0;
        for (int32_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry)
          sum += magnitudeOf(values[entry]) * magnitudeOf(vector[pattern.columns[entry]]);
        next[row] = sum * std::uniform_real_distribution<>(-1, 1)(random);
      }
      solve(next.data(), 1, false);
      double largest = next.cwiseAbs().maxCoeff();
      vector = next / largest;
      growth *= step < kSettlingSteps ? 1 : largest;
    }
    return std::pow(growth, 1.0 / kMeasuredSteps);
  }

  void equilibrate(const HostPattern &pattern, T *values) {
    rowScales_.setZero(pattern.size());
    columnScales_.setZero(pattern.size());
    for (int32_t row = 0; row < pattern.size(); ++row) {
      int32_t begin = pattern.offsets[row];
      int32_t end = pattern.offsets[row + 1];
      for (int32_t entry = begin; entry < end; ++entry)
        rowScales_[row] = std::max(rowScales_[row], magnitudeOf(values[entry]));
      rowScales_[row] = scaleFor(rowScales_[row]);
      for (int32_t entry = begin; entry < end; ++entry) {
        double &largest = columnScales_[pattern.columns[entry]];
        largest = std::max(largest, magnitudeOf(values[entry] *= rowScales_[row]));
      }
    }
    for (double &scale : columnScales_)
      scale = scaleFor(scale);
    for (int32_t entry = 0; entry < pattern.nnz(); ++entry)
      values[entry] *= columnScales_[pattern.columns[entry]];
  }

  std::optional<ColumnLu<T>> sparse_;
  /// Used if there is no other. `transpose` changes nothing, but is not declared so.
  mutable Lu<T> lu_;
  Eigen::VectorXd rowScales_, columnScales_;
};

} // namespace

PivotedOrder::PivotedOrder(const HostPattern &pattern) {
  Lu<double> lu;
  lu.analyzePattern(byColumns(pattern, std::vector<double>(pattern.nnz())));
  lu.save(*this);
}

std::unique_ptr<Factors> factorWithPivoting(const PivotedOrder &order, const HostPattern &pattern,
                                            const HostValues &values) {
  return withScalar(values.array.dtype, [&]<class T>() -> std::unique_ptr<Factors> {
    auto factors = std::make_unique<PivotedFactors<T>>();
    return factors->factor(order, pattern, values) ? std::move(factors) : nullptr;
  });
}

} // namespace sparse_mlir::kernels::cpu
