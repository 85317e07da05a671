#pragma once

#include "Blocks.h"
#include "Runtime/Ops/Solve/Direct.h"

namespace sparse_mlir::runtime {

/// The pair `(A, M)` of a symmetric eigenproblem whose smallest values are wanted, in units near 1,
/// and the Cholesky factors of `A - shift M`. That those exist proves the shift below all values.
class Pencil {
public:
  /// Checks the matrices, and finds a first shift. `mass` may be null. There is at least one row.
  Pencil(Context &context, Pattern &pattern, const Tensor &values, const Tensor *mass, bool negates,
         double precision);

  int64_t size() const { return pattern_->rowCount(); }
  double shift() const { return shift_; }
  /// False, and nothing changes, if the shift is not safely below all values.
  bool tryShift(Context &context, double shift);

  Block timesMatrix(Context &context, const Block &vectors) const;
  Block timesMass(Context &context, const Block &vectors) const;
  /// By `(A - shift M)^-1`.
  Block solve(Context &context, const Block &vectors) const;
  /// For each eigenpair, `|x| (|A| + |value| |M|) |x|`: the terms that its value is summed from.
  std::vector<double> termsOf(Context &context, std::span<const double> values,
                              const Block &vectors) const;

  /// The user's matrices are these times ours. They are powers of 2 and of 4; the first has a sign.
  double matrixUnit = 1, massUnit = 1;

private:
  Block multiply(Context &context, const Ref<Tensor> &values, const Block &vectors) const;

  /// Symmetric, and with the whole diagonal.
  Ref<Pattern> pattern_;
  /// Without a mass, the identity's values are there only to be shifted by.
  Ref<Tensor> matrix_, mass_;
  bool hasMass_;
  double shift_ = 0;
  Ref<Factorization> factors_;
};

} // namespace sparse_mlir::runtime
