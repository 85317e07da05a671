#include "Handles.h"

#include "sparse-mlir/Kernels/Core/Sharing.h"

#include <charconv>

using namespace sparse_mlir;

namespace sparse_mlir::capi {
namespace {

std::string &lastError() {
  thread_local std::string message;
  return message;
}

/// Exclusive use of the GPU. Its contexts share an allocator that reuses a freed block at once, so
/// one works at a time, and its stream drains before the next starts.
class Turn {
public:
  explicit Turn(sparse_context &handle)
      : context_(handle.context), lock_(mutex()),
        selected_(context_.device().backend(), handle.ordinal) {}
  Turn(const Turn &) = delete;
  ~Turn() {
    try {
      context_.stream().synchronize();
    } catch (const std::exception &) {
      return; // The device has failed, and the next call will say so.
    }
  }

  static std::mutex &mutex() {
    static std::mutex mutex;
    return mutex;
  }

private:
  runtime::Context &context_;
  std::scoped_lock<std::mutex> lock_;
  kernels::SelectedDevice selected_;
};

} // namespace

bool attempt(std::initializer_list<const void *> needed, FunctionRef<void()> work) noexcept {
  std::string &error = lastError();
  try {
    if (std::ranges::count(needed, nullptr) == 0) {
      work();
      return true;
    }
    if (error.empty())
      error = "a pointer that is needed is NULL";
  } catch (const std::bad_alloc &) {
    error = "out of memory";
  } catch (const std::exception &failure) {
    error = failure.what();
  }
  return false;
}

bool attempt(sparse_context *context, std::initializer_list<const void *> needed,
             FunctionRef<void()> work) noexcept {
  if (!context || context->context.device().backend().isHost())
    return context ? attempt(needed, work) : attempt({context}, work);
  return attempt(needed, [&] {
    Turn turn(*context);
    work();
  });
}

} // namespace sparse_mlir::capi

const char *sparse_last_error() { return capi::lastError().c_str(); }

sparse_context *sparse_context_create(const char *device, int32_t threads) {
  constexpr int32_t kMostThreads = 1024;
  sparse_context *context = nullptr;
  capi::attempt({device}, [&] {
    if (threads < 0 || threads > kMostThreads)
      fail("expected 0 to ", kMostThreads, " threads, found ", threads);
    std::scoped_lock lock(capi::Turn::mutex());
    int ordinal = 0;
    if (std::string_view name = device; name.find(':') != std::string_view::npos)
      std::from_chars(name.begin() + name.find(':') + 1, name.end(), ordinal);
    kernels::SelectedDevice selected(runtime::Device::open(device).backend(), ordinal);
    context = new sparse_context(device, {.threads = threads});
    context->ordinal = ordinal;
  });
  return context;
}

void sparse_context_destroy(sparse_context *context) {
  if (!context)
    return;
  capi::attempt({}, [&] {
    std::scoped_lock lock(capi::Turn::mutex());
    kernels::SelectedDevice selected(context->context.device().backend(), context->ordinal);
    delete context;
  });
}
