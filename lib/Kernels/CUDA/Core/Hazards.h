// The dependencies between launches, found from the addresses in their parameters.
#pragma once

#include "Stream.h"

#include <map>
#include <set>

namespace sparse_mlir::kernels::cuda {

/// Every block of device memory is made known here, for as long as it lives.
void addBlock(const void *start, int64_t bytes);
void removeBlock(const void *start);
/// The address of a `__device__` variable. A kernel must get one as a parameter, so that the
/// launches which share it do not overlap.
void *addressOfGlobal(const void *symbol);
/// Whether the two differ in a word that points into a block in either.
bool differInAddresses(Parameter a, Parameter b);

class Hazards {
public:
  /// Adds the next launch, and gives the numbers of the earlier ones it must wait for. It counts as
  /// writing every block that it points to, but for those in `readOnly`.
  std::set<size_t> add(Parameter parameters, std::span<const void *const> readOnly);

private:
  struct Uses {
    std::vector<size_t> writer, readers;
  };
  std::map<const void *, Uses> uses_;
  size_t launches_ = 0;
};

} // namespace sparse_mlir::kernels::cuda
