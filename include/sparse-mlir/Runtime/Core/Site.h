#pragma once

#include "sparse-mlir/Support/ValueType.h"

#include <string>
#include <variant>
#include <vector>

namespace sparse_mlir::runtime {

/// A call site: what the compiler tells the runtime about one call in the graph.
struct Site {
  /// A flag is the integer 1; the bytes of a constant are a string.
  using Attribute =
      std::variant<int64_t, double, std::string, std::vector<int64_t>, std::vector<std::string>>;

  /// `file:line:column` and name of the op in the user's graph.
  std::string location;
  std::string sourceOp;
  /// The runtime op that is called.
  std::string callee;
  /// For each operand, whether the call takes over the caller's reference.
  std::vector<bool> consumes;
  std::vector<ValueType> results;
  /// For each result, whether anything reads it.
  std::vector<bool> isUsed;
  std::vector<std::pair<std::string, Attribute>> attributes;

  /// Null if the attribute is absent.
  template <class T>
  const T *find(std::string_view name) const {
    for (const auto &[key, value] : attributes)
      if (key == name)
        return std::get_if<T>(&value);
    return nullptr;
  }

  std::string describe(std::string_view cause) const {
    return location + ": error: " + sourceOp + ": " + std::string(cause);
  }
};

} // namespace sparse_mlir::runtime
