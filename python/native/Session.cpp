#include "Session.h"

#include "sparse-mlir/Support/FloatingPointMode.h"

#include <chrono>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

namespace sparse_mlir::python {
namespace {

using runtime::Context;

bool hasLostGpu = false;

void requireGpuOfThisProcess() {
  if (hasLostGpu)
    fail("CUDA cannot be used in a fork of a process that has used it; start workers with the "
         "'spawn' or 'forkserver' method");
}

runtime::Device &openDevice(const std::string &name) {
  if (name.starts_with("cuda"))
    requireGpuOfThisProcess();
  return runtime::Device::open(name);
}

int ordinalOf(const std::string &device) {
  size_t colon = device.find(':');
  return colon == std::string::npos ? 0 : std::stoi(device.substr(colon + 1));
}

/// Like an op, it may borrow scratch memory.
void runAsOp(Context &context, FunctionRef<void(Context &)> work, runtime::Placement *placement) {
  runtime::Placement *outer = context.setPlacement(placement);
  withCleanup([&] { work(context); },
              [&] {
                context.setPlacement(outer);
                context.stream().endRepeatable();
                context.endOp();
                runtime::Allocator::endRound();
              });
}

std::map<std::pair<runtime::Device *, int>, Session> &sessions() {
  static auto &opened = *new std::map<std::pair<runtime::Device *, int>, Session>();
  return opened;
}

} // namespace

void withCleanup(FunctionRef<void()> work, FunctionRef<void()> finish) {
  try {
    work();
  } catch (...) {
    finish();
    throw;
  }
  finish();
}

std::vector<Session *> Session::all() {
  std::vector<Session *> opened;
  for (auto &[key, session] : sessions())
    if (session.isHost() || !hasLostGpu)
      opened.push_back(&session);
  return opened;
}

Session &Session::open(const std::string &device, int threads) {
  runtime::Device &opened = openDevice(device);
  // A GPU's memory is reused in the order of one context's work, so it must have no other.
  if (!opened.backend().isHost())
    threads = 0;
  return sessions().try_emplace({&opened, threads}, device, threads).first->second;
}

Session::Session(const std::string &device, int threads)
    : device_(openDevice(device)),
      sharing_(static_cast<const kernels::DeviceSharing *>(
          device_.backend().kernelTable().find(kernels::DeviceSharing::kName))),
      ordinal_(ordinalOf(device)), threads_(threads) {
  if (!isHost())
    pthread_atfork(nullptr, nullptr, [] { hasLostGpu = true; });
}

std::string Session::name() const {
  return isHost() ? device_.kind() : concat(device_.kind(), ":", ordinal_);
}

void Session::use(StreamHandle stream, FunctionRef<void(Context &)> work,
                  runtime::Placement *placement) {
  DefaultFloatingPointMode mode;
  try {
    isHost() ? useHost(work, placement) : useShared(stream, work, placement);
  } catch (const Error &) {
    if (PyErr_Occurred())
      throw nb::python_error();
    throw;
  }
}

void Session::callPython(FunctionRef<void()> work) {
  nb::gil_scoped_acquire acquire;
  isCallingPython_ = !isHost();
  withCleanup(work, [&] { isCallingPython_ = false; });
}

void Session::emptyCache() {
  // Freeing a GPU's memory waits for all streams, so the work need not move to any.
  use(kSameStream, [&](Context &) {
    device_.plans().clear();
    device_.allocator().trim();
    if (isHost())
      malloc_trim(0);
  });
}

void Session::useHost(FunctionRef<void(Context &)> work, runtime::Placement *placement) {
  if (idle_.empty())
    idle_.push_back(std::make_unique<Context>(device_, kernels::StreamOptions{threads_}));
  std::unique_ptr<Context> context = std::move(idle_.back());
  idle_.pop_back();
  withCleanup(
      [&] {
        nb::gil_scoped_release release;
        runAsOp(*context, work, placement);
      },
      [&] { idle_.push_back(std::move(context)); });
}

void Session::useShared(StreamHandle stream, FunctionRef<void(Context &)> work,
                        runtime::Placement *placement) {
  requireGpuOfThisProcess();
  nb::gil_scoped_release release;
  std::scoped_lock lock(turn_);
  if (isCallingPython_)
    fail(name(), " cannot be used while PyTorch allocates a result for it");
  kernels::SelectedDevice selected(device_.backend(), ordinal_);
  if (idle_.empty())
    idle_.push_back(std::make_unique<Context>(device_));
  Context &context = *idle_.back();
  if (stream == kSameStream ||
      !sharing_->redirect(context.stream(), reinterpret_cast<void *>(stream)))
    return runAsOp(context, work, placement);
  context.beginCapture();
  withCleanup(
      [&] {
        // Only a call takes all its memory from PyTorch, which sets that aside for the replays.
        if (!placement)
          fail("work on a pattern cannot be captured in a CUDA graph; make a Pattern before the "
               "capture, and pass it or its with_values");
        runAsOp(context, work, placement);
      },
      [&] {
        context.endCapture();
        sharing_->endCapture(context.stream());
      });
}

bool hasSignalRaised() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kInterval(100);
  thread_local Clock::time_point next;
  Clock::time_point now = Clock::now();
  if (now < next)
    return false;
  next = now + kInterval;
  // Only the main thread handles signals.
  if (gettid() != getpid())
    return false;
  nb::gil_scoped_acquire acquire;
  return PyErr_CheckSignals() != 0;
}

} // namespace sparse_mlir::python
