#include "sparse-mlir/Runtime/Core/Run.h"

#include "sparse-mlir/Support/FloatingPointMode.h"

#include <pthread.h>

namespace sparse_mlir::runtime {
namespace {

const void *memoryOf(const Object *object) {
  if (!object || object->kind() != Object::Kind::Tensor)
    return nullptr;
  const Ref<Buffer> &buffer = static_cast<const Tensor *>(object)->buffer();
  return buffer ? buffer->data() : nullptr;
}

/// The lowest address of this thread's stack and its size, or zeros if they are unknown.
std::pair<uintptr_t, size_t> findStack() {
  pthread_attr_t attributes;
  void *lowest = nullptr;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  return {reinterpret_cast<uintptr_t>(lowest), size};
}

/// Whether one more function of the graph, and the kernels that it calls, might overflow the stack.
bool isStackShort() {
  constexpr size_t kReserve = 1 << 20;
  thread_local const auto stack = findStack();
  size_t left = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - stack.first;
  return left < std::min(kReserve, stack.second / 2);
}

} // namespace

const Ref<Tensor> &Program::constant(Context &context, const Site &site) {
  Ref<Tensor> &tensor = constants[&site - sites.data()];
  if (tensor)
    return tensor;
  if (context.isCaptured())
    fail("a function must have run once before it is captured in a CUDA graph");
  const auto *shape = site.find<std::vector<int64_t>>("shape");
  const auto *bytes = site.find<std::string>("bytes");
  if (!shape || !bytes || site.results.empty())
    fail("a constant of the lowered graph is damaged; lower it again");
  return tensor = Tensor::upload(context, site.results[0].dtype, Shape(*shape), bytes->data());
}

Run::Run(Context &context, Program &program, Observer *observer, CallOptions options)
    : context_(context), program_(program), observer_(observer), options_(options),
      hints_(static_cast<const kernels::OverlapHints *>(
          context.device().backend().kernelTable().find(kernels::OverlapHints::kName))) {}

std::vector<Ref<Object>> Run::call(EntryPoint entry, std::vector<Ref<Object>> arguments,
                                   size_t resultCount) {
  DefaultFloatingPointMode mode;
  std::vector<Object *> slots(arguments.size() + resultCount);
  std::ranges::transform(arguments, slots.begin(), &Ref<Object>::detach);
  entry(this, slots.data());
  Allocator::endRound();
  std::vector<Ref<Object>> results(resultCount);
  std::transform(slots.end() - static_cast<ptrdiff_t>(resultCount), slots.end(), results.begin(),
                 Ref<Object>::adopt);

  // Bad data that a kernel has reported came before whatever the host has failed on since.
  context_.stream().endRepeatable();
  if (options_.waits)
    context_.synchronize();
  else if (!context_.isCaptured())
    context_.raiseFaults();
  if (error_)
    throw LocatedError(*error_);
  for (const Ref<Object> &result : results)
    if (result->kind() == Object::Kind::Tensor)
      static_cast<Tensor &>(*result).materialize(context_);
  return results;
}

std::optional<std::string> Run::errorOf(const Site *site, FunctionRef<void()> work) noexcept {
  std::optional<std::string> message;
  auto located = [&](const char *cause) {
    return site ? site->describe(cause) : concat("error: ", cause);
  };
  context_.beginOp(site);
  try {
    work();
  } catch (const LocatedError &error) {
    message = error.what();
  } catch (const std::bad_alloc &) {
    message = located("out of memory on the host");
  } catch (const std::exception &error) {
    message = located(error.what());
  }
  context_.endOp();
  return message;
}

void Run::attempt(const Site &site, FunctionRef<void()> work) noexcept {
  if (!error_)
    error_ = errorOf(&site, work);
}

void Run::runWithHints(OpBody body, const Site &site, Object **slots) {
  if (hints_) {
    readOnly_.clear();
    for (const Object *operand : std::span(slots, site.consumes.size()))
      readOnly_.push_back(memoryOf(operand));
    hints_->beginOp(context_.stream());
  }
  body(Call(*this, context_, site, slots));
  if (hints_) {
    // An op writes to an operand only to make a result of it.
    for (const Object *result : std::span(slots + site.consumes.size(), site.results.size()))
      std::erase(readOnly_, memoryOf(result));
    hints_->endOp(context_.stream(), readOnly_);
  }
}

void Run::invoke(OpBody body, const Site &site, Object **slots) noexcept {
  std::fill_n(slots + site.consumes.size(), site.results.size(), nullptr);
  attempt(site, [&] {
    if (observer_) {
      context_.synchronize();
      observer_->before(site);
    }
    runWithHints(body, site, slots);
    if (context_.isHost())
      context_.raiseFaults();
    if (observer_) {
      context_.synchronize();
      observer_->after(site);
    }
  });
  for (size_t index = 0; index < site.consumes.size(); ++index)
    if (site.consumes[index])
      sparse_rt_release(slots[index]);
}

void Run::failIfInterrupted() const {
  if (options_.isInterrupted && options_.isInterrupted())
    fail("the call was interrupted");
}

bool Run::proceed() noexcept {
  // A long loop must not run to its end on bad data, nor wait for the device every time.
  constexpr int64_t kIterationsBetweenChecks = 1024;
  if (!error_)
    error_ = errorOf(nullptr, [&] {
      context_.stream().endRepeatable();
      Allocator::endRound();
      failIfInterrupted();
      if (++iterations_ % kIterationsBetweenChecks == 0 && !context_.isCaptured())
        context_.raiseFaults();
    });
  return !error_;
}

bool Run::enter(const Site &site) noexcept {
  constexpr int kDeepestCall = 1000;
  attempt(site, [&] {
    failIfInterrupted();
    if (depth_ == kDeepestCall)
      fail("calls are nested more than ", kDeepestCall, " deep; use a loop");
    if (isStackShort())
      fail("calls are nested ", depth_, " deep, which fills this thread's stack; use a loop");
    ++depth_;
  });
  return !error_;
}

} // namespace sparse_mlir::runtime
