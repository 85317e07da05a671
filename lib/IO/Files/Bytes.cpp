#include "sparse-mlir/IO/Bytes.h"

#include "Descriptor.h"
#include "sparse-mlir/IO/Shard.h"
#include "sparse-mlir/Support/Arithmetic.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace sparse_mlir::io {

Bytes Bytes::ofFile(const std::string &path, int64_t memoryLimit) {
  bool isStandardInput = path == "-" || path == "/dev/stdin";
  Descriptor file(isStandardInput ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (fstat(file.number(), &status) == 0 && S_ISREG(status.st_mode) &&
      lseek(file.number(), 0, SEEK_CUR) == 0) {
    size_t size = status.st_size;
    void *data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (data != MAP_FAILED)
      return {
          {static_cast<char *>(data), [size](char *start) { munmap(start, size); }}, size, true};
  }
  return collect(memoryLimit,
                 [&](std::span<char> room) { return file.readSome(room.data(), room.size()); });
}

Bytes Bytes::collect(int64_t memoryLimit, const std::function<size_t(std::span<char>)> &produce) {
  constexpr size_t kFirstCapacity = 1 << 16;
  // What is made of the bytes needs room too.
  size_t limit = memoryLimit / 2;
  // `realloc` grows a large block without copying it.
  std::unique_ptr<char, void (*)(void *)> data(nullptr, std::free);
  size_t size = 0;
  for (size_t capacity = 0;;) {
    if (size > limit)
      fail("the contents take more than half of the memory limit of ",
           formatBytes(static_cast<double>(memoryLimit)));
    if (size == capacity) {
      capacity = std::min(std::max(2 * capacity, kFirstCapacity), limit + 1);
      void *grown = std::realloc(data.get(), capacity);
      if (!grown)
        fail("out of memory after reading ", formatBytes(static_cast<double>(size)));
      std::ignore = data.release();
      data.reset(static_cast<char *>(grown));
    }
    size_t count = produce({data.get() + size, capacity - size});
    if (count == 0)
      return {std::move(data), size, false};
    size += count;
  }
}

void Shard::release(std::string_view bytes) const {
  if (bytes.empty() || std::less()(bytes.data(), mapped.data()) ||
      std::less()(mapped.end(), bytes.end()))
    return;
  size_t start = bytes.data() - mapped.data();
  size_t skipped = start % static_cast<size_t>(sysconf(_SC_PAGESIZE));
  madvise(const_cast<char *>(bytes.data()) - skipped, bytes.size() + skipped, MADV_DONTNEED);
}

} // namespace sparse_mlir::io
