#pragma once

#include "sparse-mlir/Support/DType.h"
#include "sparse-mlir/Support/Shape.h"

#include <string>
#include <vector>

namespace sparse_mlir {

enum class Layout : uint8_t { Dense, Coo, Csr };

/// The type of an argument or a result, without MLIR. A scalar is a dense value of rank 0.
struct ValueType {
  Layout layout = Layout::Dense;
  DType dtype = DType::F32;
  /// May hold `kAnySize`.
  Shape shape = {};
  /// The trailing dimensions of a hybrid.
  int denseDims = 0;
  /// A pattern has a sparse layout and no values; its `dtype` is `I1`.
  bool isPattern = false;
  /// Square CSR matrices that may carry their factors.
  bool isFactors = false;

  bool isSparse() const { return layout != Layout::Dense; }
  int sparseRank() const { return shape.rank() - denseDims; }
};

/// The type as a graph spells it.
std::string toString(const ValueType &type);

/// A public function of a graph.
struct Signature {
  std::string name;
  /// `file:line:column`.
  std::string location;
  std::vector<ValueType> arguments;
  std::vector<ValueType> results;
};

/// Such as `@main(tensor<?xf32>) -> (tensor<f32>)`.
std::string toString(const Signature &signature);

} // namespace sparse_mlir
