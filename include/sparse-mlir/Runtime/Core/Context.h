#pragma once

#include "sparse-mlir/Runtime/Core/Device.h"
#include "sparse-mlir/Runtime/Core/LoopCache.h"
#include "sparse-mlir/Runtime/Core/Tensor.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::runtime {

struct Site;

/// An error whose message already starts with its location in the graph.
class LocatedError : public Error {
public:
  using Error::Error;
};

/// Lets a caller have some of a call's tensors made in memory of its own.
class Placement {
public:
  /// Null leaves the tensor to the device's allocator; `note` is then told of it.
  virtual Ref<Tensor> offer(DType dtype, const Shape &shape) = 0;
  virtual void note(const Tensor &tensor) = 0;

protected:
  ~Placement() = default;
};

/// One thread's use of a device: its stream, its scratch memory and its pending checks.
class Context final : kernels::Workspace {
public:
  /// Makes the message for bad data that a kernel has reported, with its `position` and `value`.
  /// `bound` is what was passed to `check`.
  using FaultMessage = std::string (*)(int64_t position, int64_t value, int64_t bound);

  explicit Context(Device &device, kernels::StreamOptions options = {});
  ~Context();

  Device &device() const { return device_; }
  /// Whether the device is the CPU, whose memory the host can read without waiting.
  bool isHost() const { return device_.backend().isHost(); }
  kernels::Stream &stream() const { return *stream_; }
  PlanCache &plans() const { return device_.plans(); }
  LoopCaches &loopCaches() { return loopCaches_; }

  template <class Family>
  const Family &kernels() const {
    return static_cast<const Family &>(findKernels(Family::kName));
  }

  /// For a family that a device may do without. Null if it does.
  template <class Family>
  const Family *optionalKernels() const {
    return static_cast<const Family *>(device_.backend().kernelTable().find(Family::kName));
  }

  /// Uninitialised. Fails with the size if there is no room.
  Ref<Tensor> allocate(DType dtype, const Shape &shape);
  Ref<Tensor> zeros(DType dtype, const Shape &shape);
  /// Returns the previous placement. Null means none.
  Placement *setPlacement(Placement *placement) { return std::exchange(placement_, placement); }
  /// `I32` where it can hold `largest`, unless `SPARSE_WIDE_INDICES=1`.
  DType indexTypeFor(int64_t largest) const;
  /// Keeps an object alive until the current op ends, for a raw pointer into it.
  template <class T>
  T &keep(Ref<T> object) {
    return static_cast<T &>(*kept_.emplace_back(std::move(object)));
  }
  /// Lets go of what was kept, and of scratch memory, for an op that goes on for long.
  void releaseScratch() { kept_.clear(); }

  /// Lets a kernel report bad data. The op fails at the next `download` or `synchronize`.
  kernels::Check check(FaultMessage message, int64_t bound = 0);
  /// Waits for the device, and fails if a kernel has reported bad data.
  void synchronize();
  void download(void *host, const void *device, int64_t bytes);

  /// Errors are attributed to `site`, if there is one, until `endOp`.
  void beginOp(const Site *site) { site_ = site; }
  void endOp() {
    releaseScratch();
    site_ = nullptr;
  }
  /// Fails if a kernel has reported bad data; waits for the device only if one might have.
  void raiseFaults();

  /// Whether the stream is being captured, for replays of which the host hears nothing. Nothing can
  /// then wait for the device, and a replay's bad data fails the next run.
  bool isCaptured() const { return isCaptured_; }
  /// The sites of the checks that are made until `endCapture` must outlive this context.
  void beginCapture();
  void endCapture();

private:
  struct PendingCheck {
    const Site *site;
    FaultMessage message;
    int64_t bound;
    bool operator==(const PendingCheck &) const = default;
  };

  void *borrow(int64_t bytes) override;
  const kernels::KernelFamily &findKernels(std::string_view name) const;

  Device &device_;
  LoopCaches loopCaches_;
  std::unique_ptr<kernels::Stream> stream_;
  const bool wideIndices_;
  const Site *site_ = nullptr;
  Placement *placement_ = nullptr;
  std::vector<Ref<Object>> kept_;
  Ref<Tensor> fault_;
  /// The first `capturedChecks_` stay for good, as a replay may make them at any time.
  std::vector<PendingCheck> checks_;
  size_t capturedChecks_ = 0;
  bool isCaptured_ = false;
};

} // namespace sparse_mlir::runtime
