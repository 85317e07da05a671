#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace sparse_mlir::io {

/// The contents of a file, mapped or on the heap.
class Bytes {
public:
  Bytes() = default;
  /// Reads a file, a pipe or, for `-`, the standard input. A failure does not name the file.
  static Bytes ofFile(const std::string &path, int64_t memoryLimit);
  /// Gathers bytes from `produce`, which fills a buffer and returns the count, or 0 at the end.
  static Bytes collect(int64_t memoryLimit, const std::function<size_t(std::span<char>)> &produce);

  std::string_view view() const { return {data_.get(), size_}; }
  bool isMapped() const { return isMapped_; }

private:
  Bytes(std::shared_ptr<char> data, size_t size, bool isMapped)
      : data_(std::move(data)), size_(size), isMapped_(isMapped) {}

  std::shared_ptr<char> data_;
  size_t size_ = 0;
  bool isMapped_ = false;
};

} // namespace sparse_mlir::io
