#pragma once

#include "sparse-mlir/Support/Error.h"

#include <cerrno>
#include <poll.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace sparse_mlir::io {

[[noreturn]] inline void failWithErrno() { fail(std::generic_category().message(errno)); }

/// Owns an open file. Failures give the system's reason alone.
class Descriptor {
public:
  /// Takes the result of `open` or `dup`.
  explicit Descriptor(int number) : number_(number) {
    if (number < 0)
      failWithErrno();
  }
  Descriptor(const Descriptor &) = delete;
  ~Descriptor() {
    if (number_ >= 0)
      ::close(number_);
  }

  int number() const { return number_; }

  size_t readSome(char *data, size_t size) const {
    return retry(POLLIN, [&] { return ::read(number_, data, size); });
  }

  void write(std::string_view bytes) const {
    while (!bytes.empty())
      bytes.remove_prefix(
          retry(POLLOUT, [&] { return ::write(number_, bytes.data(), bytes.size()); }));
  }

  /// Waits until the contents are on the disk, where the file system can tell.
  void sync() const {
    if (fsync(number_) != 0 && errno != EINVAL)
      failWithErrno();
  }

  /// Some file systems report a full disk only now.
  void close() {
    if (::close(std::exchange(number_, -1)) != 0)
      failWithErrno();
  }

private:
  /// An inherited pipe may be non-blocking.
  template <class Transfer>
  size_t retry(short event, const Transfer &transfer) const {
    while (true) {
      if (ssize_t count = transfer(); count >= 0)
        return count;
      if (errno != EINTR && errno != EAGAIN)
        failWithErrno();
      pollfd request{number_, event, 0};
      poll(&request, 1, -1);
    }
  }

  int number_;
};

} // namespace sparse_mlir::io
