#include "sparse-mlir/Runtime/Distributed/Metis.h"

#include <metis.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fcntl.h>
#include <unistd.h>
#include <vector>

namespace {

using sparse_mlir::runtime::MetisProblem;

/// METIS prints to the standard output, where results go, if a part is left without vertices.
class Silence {
public:
  Silence() {
    std::fflush(stdout);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
  }
  Silence(const Silence &) = delete;
  ~Silence() {
    std::fflush(stdout);
    dup2(output_, STDOUT_FILENO);
    close(output_);
  }

private:
  int output_ = dup(STDOUT_FILENO);
};

/// In METIS's integers, whose width depends on its build, and at an address even if empty.
std::vector<idx_t> copyOf(std::span<const int32_t> numbers) {
  std::vector<idx_t> copy(numbers.size() + 1);
  std::ranges::copy(numbers, copy.begin());
  return copy;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] bool sparse_metis(const MetisProblem *problem) {
  constexpr real_t kImbalance = 1.02F;
  auto vertices = static_cast<idx_t>(problem->parts.size());
  idx_t constraints = MetisProblem::kConstraints, partCount = problem->partCount, cut = 0;
  std::array<real_t, MetisProblem::kConstraints> imbalances = {kImbalance, kImbalance};
  std::vector<idx_t> parts(vertices);
  Silence silence;
  // Bisection keeps several constraints better than the k-way method, and gives neighbouring
  // parts to neighbouring ranks. The default seed is fixed.
  int status = METIS_PartGraphRecursive(
      &vertices, &constraints, copyOf(problem->offsets).data(), copyOf(problem->neighbours).data(),
      copyOf(problem->vertexWeights).data(), nullptr, copyOf(problem->edgeWeights).data(),
      &partCount, nullptr, imbalances.data(), nullptr, &cut, parts.data());
  std::ranges::copy(parts, problem->parts.begin());
  return status == METIS_OK;
}
