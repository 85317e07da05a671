#include "Handles.h"

using namespace sparse_mlir;

namespace sparse_mlir::capi {
namespace {

std::string &lastError() {
  thread_local std::string message;
  return message;
}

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

} // namespace sparse_mlir::capi

const char *sparse_last_error() { return capi::lastError().c_str(); }

sparse_context *sparse_context_create(const char *device, int32_t threads) {
  constexpr int32_t kMostThreads = 1024;
  sparse_context *context = nullptr;
  capi::attempt({device}, [&] {
    if (threads < 0 || threads > kMostThreads)
      fail("expected 0 to ", kMostThreads, " threads, found ", threads);
    context = new sparse_context(device, {.threads = threads});
  });
  return context;
}

void sparse_context_destroy(sparse_context *context) { delete context; }
