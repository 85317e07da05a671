// What the runtime needs of MPI. The plugin `libsparse-mpi.so` has it, as its C function
// `sparse_transport`.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace sparse_mlir::runtime {

class Transport {
public:
  struct Place {
    int rank = 0, size = 1;
    /// The same two, among the ranks on this machine.
    int localRank = 0, localSize = 1;
    /// Whether messages may lie in a GPU's memory.
    bool readsDevices = false;
  };
  struct Message {
    int peer;
    void *data;
    int64_t bytes;
  };
  /// Makes progress in the background once it has started.
  class Transfer {
  public:
    virtual ~Transfer() = default;
    virtual void wait() = 0;
  };

  virtual Place place() const = 0;
  /// `all` gets the `bytes` of each rank, in order.
  virtual void allGather(const void *own, int64_t bytes, void *all) = 0;
  /// Between two ranks, messages match in the order in which they were started.
  virtual std::unique_ptr<Transfer> start(std::span<const Message> sends,
                                          std::span<const Message> receives) = 0;

  virtual void finish() = 0;
  /// Elects one of the failing ranks: it returns on that one, which should say why and `abort`.
  virtual void claimFailure() = 0;
  [[noreturn]] virtual void abort() = 0;

protected:
  ~Transport() = default;
};

} // namespace sparse_mlir::runtime
