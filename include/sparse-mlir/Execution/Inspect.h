// What a caller can know of a public function without running it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sparse_mlir {

/// What `constant` and the `sources` broadcast to.
struct SymbolicSize {
  /// For the axis of a source: the integer that an argument of rank 0 holds.
  static constexpr int64_t kContents = -1;
  /// For the argument of a source: only a run can tell. Equal axes then stand for equal sizes.
  static constexpr int64_t kNoArgument = -1;

  int64_t constant = 1;
  /// Each is an argument and one of its axes.
  std::vector<std::pair<int64_t, int64_t>> sources;
};

struct FunctionFacts {
  /// The shape of each result, followed by the number of its entries unless it is dense.
  std::vector<std::vector<SymbolicSize>> resultSizes;
  /// The arguments of which more than the sizes and the pattern counts.
  std::vector<int64_t> readArguments;
};

/// Fails like `Executable::compile`, and on a lowered graph.
FunctionFacts inspectFunction(std::string_view graph, const std::string &file,
                              const std::string &function);

/// As the text spells them, without the `%`, or as their locations name them. Empty where neither
/// does.
std::vector<std::string> findArgumentNames(std::string_view graph, const std::string &file,
                                           const std::string &function);

} // namespace sparse_mlir
