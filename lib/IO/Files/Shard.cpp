#include "sparse-mlir/IO/Shard.h"

#include <functional>
#include <sys/mman.h>
#include <unistd.h>

namespace sparse_mlir::io {

void Shard::release(std::string_view bytes) const {
  if (bytes.empty() || std::less()(bytes.data(), mapped.data()) ||
      std::less()(mapped.end(), bytes.end()))
    return;
  size_t start = bytes.data() - mapped.data();
  size_t skipped = start % static_cast<size_t>(sysconf(_SC_PAGESIZE));
  madvise(const_cast<char *>(bytes.data()) - skipped, bytes.size() + skipped, MADV_DONTNEED);
}

} // namespace sparse_mlir::io
