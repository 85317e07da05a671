// What a device gives the runtime: memory, streams, and its kernels by family.
#pragma once

#include "sparse-mlir/Support/DType.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sparse_mlir::kernels {

/// An array on the device.
struct Array {
  void *data = nullptr;
  DType dtype = DType::I32;

  template <class T>
  T *as() const {
    return static_cast<T *>(data);
  }
  explicit operator bool() const { return data != nullptr; }
};

/// A record on the device of invalid input that a kernel found. Of the first check that fails it
/// keeps the lowest position, so that the message does not depend on scheduling.
struct Fault {
  int32_t lock;
  /// 0 while nothing is wrong.
  int32_t check;
  int64_t position;
  int64_t value;
};

/// Where one kernel reports bad data, with `cpu::report` or `cuda::report`. The run goes on until
/// the runtime next looks, so the kernel must still leave outputs that are safe to use.
struct Check {
  Fault *fault;
  int32_t id;
};

/// Scratch memory that the runtime lends to kernels until the current op ends.
class Workspace {
public:
  virtual void *borrow(int64_t bytes) = 0;

protected:
  ~Workspace() = default;
};

/// An ordered queue of work on a device.
class Stream {
public:
  explicit Stream(Workspace &workspace) : workspace_(workspace) {}
  Stream(const Stream &) = delete;
  virtual ~Stream() = default;

  /// `host` may be reused as soon as this returns.
  virtual void upload(void *device, const void *host, int64_t bytes) = 0;
  /// Waits for the work before it.
  virtual void download(void *host, const void *device, int64_t bytes) = 0;
  virtual void copy(void *to, const void *from, int64_t bytes) = 0;
  virtual void setBytes(void *device, uint8_t byte, int64_t bytes) = 0;
  virtual void synchronize() = 0;
  /// Marks the end of a loop's iteration or of a call. A device may record the work up to here, and
  /// replay it when the same launches come again.
  virtual void endRepeatable() {}

  /// Memory that lives until the current op ends. It is uninitialised, and aligned like any buffer.
  template <class T>
  T *scratch(int64_t count) {
    return static_cast<T *>(workspace_.borrow(count * static_cast<int64_t>(sizeof(T))));
  }

  template <class T>
  T read(const T *device) {
    T value;
    download(&value, device, sizeof(T));
    return value;
  }

private:
  Workspace &workspace_;
};

/// The base of each interface to a set of kernels. An interface also has a `static constexpr const
/// char *kName`, by which the runtime looks it up.
struct KernelFamily {
  virtual ~KernelFamily() = default;
};

template <class Kernels>
const KernelFamily *instanceOf() {
  static const Kernels kernels;
  return &kernels;
}

/// The kernel interfaces that one back end implements. Each kernel file adds its own at start-up.
class KernelTable {
public:
  using Factory = const KernelFamily *(*)();

  /// Returns true, so that a file can call it to initialise a constant.
  template <class Kernels>
  bool add(Factory factory = instanceOf<Kernels>) {
    entries_.push_back({Kernels::kName, factory});
    return true;
  }

  const KernelFamily *find(std::string_view name) const {
    for (const Entry &entry : entries_)
      if (entry.name == name)
        return entry.factory();
    return nullptr;
  }

private:
  struct Entry {
    std::string_view name;
    Factory factory;
  };
  std::vector<Entry> entries_;
};

struct StreamOptions {
  /// CPU threads; 0 is every core that the process may use.
  int threads = 0;
  /// Whether repeated launches may be replayed as one.
  bool replay = true;
};

/// One physical device.
class Backend {
public:
  /// Every allocation starts at a multiple of this.
  static constexpr int64_t kAlignment = 64;

  virtual ~Backend() = default;

  /// Whether the host can read this device's memory, and its work is done when a call returns.
  virtual bool isHost() const = 0;
  virtual std::string description() const = 0;
  virtual int64_t memoryBytes() const = 0;
  /// Null if there is no room.
  virtual void *allocate(int64_t bytes) = 0;
  virtual void deallocate(void *data, int64_t bytes) = 0;
  virtual std::unique_ptr<Stream> createStream(Workspace &workspace, StreamOptions options) = 0;
  virtual const KernelTable &kernelTable() const = 0;
};

std::unique_ptr<Backend> createCpuBackend();

/// A further kind of device: the library `libsparse-KIND.so`, whose C function `sparse_plugin`
/// returns one of these.
class Plugin {
public:
  /// Fails, giving the reason, if there is no device of this kind.
  virtual int deviceCount() const = 0;
  virtual std::string describe(int ordinal) const = 0;
  virtual std::unique_ptr<Backend> open(int ordinal) const = 0;

protected:
  ~Plugin() = default;
};

} // namespace sparse_mlir::kernels
