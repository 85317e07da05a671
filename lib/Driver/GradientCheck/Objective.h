#pragma once

#include "sparse-mlir/Execution/Executable.h"
#include "sparse-mlir/Runtime/Core/HostValue.h"

#include <random>

namespace sparse_mlir::driver {

/// The stored values of a real or complex value; a complex one has two for each element.
using Components = std::vector<double>;

constexpr bool isDifferentiable(const ValueType &type) { return !isInteger(type.dtype); }

/// A function made scalar: the sum of its real and complex results times random cotangents. One
/// argument varies at a time.
class Objective {
public:
  /// A value of the varying argument, with the function's results and gradient there.
  struct Point {
    int argument;
    Components values, gradient;
    /// The components of all results, one after the other.
    Components results;
  };

  Objective(Executable &executable, runtime::Context &context, runtime::Context &host,
            Executable::Values arguments, std::mt19937_64 &random);

  /// 0 for the results that are not finite at the given arguments, and only for those.
  const Components &cotangents() const { return cotangents_; }
  Components valuesOf(int argument) const;
  /// Rounds to the argument's element type.
  double round(int argument, double value) const;

  /// Nothing if the function fails there, or a result has another shape or pattern.
  std::optional<Components> evaluate(int argument, const Components &values) const;
  Point differentiate(int argument, Components values) const;

private:
  Executable::Values argumentsWith(int argument, const Components &values) const;
  void append(Components &components, runtime::Object &object) const;
  runtime::Ref<runtime::Object> like(runtime::Object &model, std::span<const double> values) const;
  bool hasFormOfResult(runtime::Object &object, size_t result) const;

  Executable &executable_;
  const Signature &signature_;
  runtime::Context &context_, &host_;
  Executable::Values arguments_, results_, cotangentValues_;
  Components cotangents_;
};

} // namespace sparse_mlir::driver
