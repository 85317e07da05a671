#include "sparse-mlir/Runtime/Core/Context.h"

#include "sparse-mlir/Runtime/Core/Site.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Environment.h"

#include <limits>

namespace sparse_mlir::runtime {

Context::Context(Device &device, kernels::StreamOptions options)
    : device_(device), stream_(device.backend().createStream(*this, options)),
      wideIndices_(isEnabled("SPARSE_WIDE_INDICES")),
      fault_(zeros(DType::UI8, {sizeof(kernels::Fault)})) {}

Context::~Context() = default;

const kernels::KernelFamily &Context::findKernels(std::string_view name) const {
  const kernels::KernelFamily *family = device_.backend().kernelTable().find(name);
  if (!family)
    fail("the device ", device_.kind(), " has no ", name, " kernels");
  return *family;
}

Ref<Tensor> Context::allocate(DType dtype, const Shape &shape) {
  if (Ref<Tensor> placed = placement_ ? placement_->offer(dtype, shape) : Ref<Tensor>())
    return placed;
  Allocator &allocator = device_.allocator();
  int64_t elements = shape.elements();
  Ref<Buffer> buffer;
  if (elements <= allocator.limit() / sizeOf(dtype)) {
    loopCaches_.makeRoom(allocator, elements * sizeOf(dtype));
    buffer = allocator.tryAllocate(elements * sizeOf(dtype));
    if (!buffer) {
      loopCaches_.clear();
      plans().clear();
      buffer = allocator.tryAllocate(elements * sizeOf(dtype));
    }
  }
  if (!buffer) {
    auto text = [](int64_t count, int64_t size = 1) {
      return formatBytes(static_cast<double>(count) * static_cast<double>(size));
    };
    fail("out of memory on ", device_.kind(), ": ", shape, " of ", dtype, " needs ",
         text(elements, sizeOf(dtype)), ", with ", text(allocator.statistics().liveBytes),
         " in use and a limit of ", text(allocator.limit()));
  }
  if (allocator.isDebugging())
    stream_->setBytes(buffer->data(), 0x7B, buffer->capacity());
  auto tensor = make<Tensor>(dtype, shape, std::move(buffer));
  if (placement_)
    placement_->note(*tensor);
  return tensor;
}

Ref<Tensor> Context::zeros(DType dtype, const Shape &shape) {
  Ref<Tensor> tensor = allocate(dtype, shape);
  stream_->setBytes(tensor->data(), 0, tensor->bytes());
  return tensor;
}

DType Context::indexTypeFor(int64_t largest) const {
  // The margin lets a kernel step a 32-bit index a tile past the end.
  constexpr int64_t kLargestNarrow = std::numeric_limits<int32_t>::max() - (1 << 20);
  return wideIndices_ || largest > kLargestNarrow ? DType::I64 : DType::I32;
}

void *Context::borrow(int64_t bytes) { return keep(allocate(DType::UI8, {bytes})).data(); }

kernels::Check Context::check(FaultMessage message, int64_t bound) {
  // A loop makes the same checks again. They keep their ids, so that its launches can be replayed.
  PendingCheck check{site_, message, bound};
  auto position = std::ranges::find(checks_, check) - checks_.begin();
  if (position == std::ssize(checks_))
    checks_.push_back(check);
  return {fault_->array().as<kernels::Fault>(), static_cast<int32_t>(position + 1)};
}

void Context::beginCapture() {
  isCaptured_ = true;
  plans().beginCapture();
}

void Context::endCapture() {
  isCaptured_ = false;
  capturedChecks_ = checks_.size();
  plans().endCapture();
}

void Context::raiseFaults() {
  if (checks_.empty())
    return;
  kernels::Fault fault = stream_->read(fault_->array().as<kernels::Fault>());
  if (fault.check == 0) {
    checks_.resize(capturedChecks_);
    return;
  }
  PendingCheck check = checks_[fault.check - 1];
  checks_.resize(capturedChecks_);
  stream_->setBytes(fault_->data(), 0, fault_->bytes());
  // Plans built since then may rest on the bad data.
  plans().clear();
  std::string cause = check.message(fault.position, fault.value, check.bound);
  if (check.site)
    throw LocatedError(check.site->describe(cause));
  throw Error(cause);
}

void Context::synchronize() {
  if (checks_.empty())
    stream_->synchronize();
  raiseFaults();
}

void Context::download(void *host, const void *device, int64_t bytes) {
  raiseFaults();
  stream_->download(host, device, bytes);
}

} // namespace sparse_mlir::runtime
