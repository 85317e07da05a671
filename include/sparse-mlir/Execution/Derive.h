// Derivatives of a graph's function as graphs of their own, for callers that compose them at run
// time, as PyTorch's autograd does.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sparse_mlir {

struct Derivative {
  bool isForward = false;
  /// Real or complex arguments.
  std::vector<int64_t> wrt;
};

/// The bytecode of a graph in which `function` is replaced by a derivative of itself.
///
/// It starts from the function's real and complex results, of a sparse one its values. Each step
/// then takes further arguments and gives other results: forward mode takes a tangent for each of
/// `wrt` and gives the results' tangents; reverse mode takes a cotangent for each result and gives
/// the gradients of `wrt`. Nothing is printed or compared again.
std::string deriveGraph(std::string_view graph, const std::string &file,
                        const std::string &function, std::span<const Derivative> steps);

} // namespace sparse_mlir
