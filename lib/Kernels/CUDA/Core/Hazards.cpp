#include "Hazards.h"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace sparse_mlir::kernels::cuda {
namespace {

struct Blocks {
  std::mutex mutex;
  /// From start to end.
  std::map<uintptr_t, uintptr_t> ranges;
};

Blocks &blocks() {
  static auto &all = *new Blocks();
  return all;
}

/// The start of the block that the word at `offset` points into, or null.
const void *blockAt(Parameter parameters, size_t offset) {
  uintptr_t address = 0;
  std::memcpy(&address, &parameters[offset], sizeof(address));
  std::scoped_lock lock(blocks().mutex);
  auto after = blocks().ranges.upper_bound(address);
  if (after == blocks().ranges.begin() || address >= std::prev(after)->second)
    return nullptr;
  return reinterpret_cast<const void *>(std::prev(after)->first);
}

} // namespace

void addBlock(const void *start, int64_t bytes) {
  std::scoped_lock lock(blocks().mutex);
  auto address = reinterpret_cast<uintptr_t>(start);
  blocks().ranges[address] = address + bytes;
}

void removeBlock(const void *start) {
  std::scoped_lock lock(blocks().mutex);
  blocks().ranges.erase(reinterpret_cast<uintptr_t>(start));
}

void *addressOfGlobal(const void *symbol) {
  void *address = nullptr;
  require(cudaGetSymbolAddress(&address, symbol));
  addBlock(address, 1);
  return address;
}

bool differInAddresses(Parameter a, Parameter b) {
  for (size_t offset = 0; offset < a.size(); offset += sizeof(void *))
    if (std::memcmp(&a[offset], &b[offset], sizeof(void *)) != 0 &&
        (blockAt(a, offset) || blockAt(b, offset)))
      return true;
  return false;
}

std::set<size_t> Hazards::add(Parameter parameters, std::span<const void *const> readOnly) {
  std::set<size_t> earlier;
  size_t launch = launches_++;
  for (size_t offset = 0; offset < parameters.size(); offset += sizeof(void *)) {
    const void *block = blockAt(parameters, offset);
    if (!block)
      continue;
    Uses &uses = uses_[block];
    earlier.insert(uses.writer.begin(), uses.writer.end());
    if (std::ranges::count(readOnly, block) > 0) {
      uses.readers.push_back(launch);
    } else {
      earlier.insert(uses.readers.begin(), uses.readers.end());
      uses = {{launch}, {}};
    }
  }
  earlier.erase(launch);
  return earlier;
}

} // namespace sparse_mlir::kernels::cuda
