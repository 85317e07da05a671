#pragma once

#include "sparse-mlir/Runtime/Core/HostValue.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::runtime {

/// Describes the worst element with `|got - want| > atol + rtol * |want|`, or the shapes if they
/// differ. Layouts and element types may differ; sparse values must be canonical, as `download`
/// gives them. An absent entry is 0, an entry of a pattern is 1, and NaN equals NaN.
std::optional<std::string> findMismatch(const HostValue &got, const HostValue &want, double atol,
                                        double rtol);

/// The steps of `findMismatch`, for sharded values, whose ranks combine their counts.
struct Comparison {
  std::string describe() const;

  int64_t mismatches = 0, compared = 0;
  /// The error, the position and the two values of the worst element.
  long double distance = 0;
  Shape position;
  std::string values;
};
/// Of equally bad elements it names the first, by the positions that `inWhole` gives them.
Comparison compareElements(const HostValue &got, const HostValue &want, double atol, double rtol,
                           FunctionRef<Shape(Shape)> inWhole);
std::string describeOtherShapes(const Shape &got, const Shape &want);

} // namespace sparse_mlir::runtime
