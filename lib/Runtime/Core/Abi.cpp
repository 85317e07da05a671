#include "sparse-mlir/Runtime/Calls/Symbols.h"
#include "sparse-mlir/Runtime/Core/Run.h"
#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::runtime {
namespace {

template <class Function>
std::pair<const char *, void *> symbol(const char *name, Function *function) {
  return {name, reinterpret_cast<void *>(function)};
}

/// For scalar `arith` on `bf16`, whose helpers libgcc has only from GCC 13 on. The result is in the
/// low half of a floating-point register.
template <class Real>
float truncateToBFloat16(Real number) {
  return bitCast<float>(uint32_t{BFloat16(static_cast<float>(number)).bits});
}

std::vector<std::pair<const char *, void *>> listSymbols() {
  std::vector table = {symbol("sparse_rt_retain", sparse_rt_retain),
                       symbol("sparse_rt_release", sparse_rt_release),
                       symbol("sparse_rt_box", sparse_rt_box),
                       symbol("sparse_rt_unbox", sparse_rt_unbox),
                       symbol("sparse_rt_require", sparse_rt_require),
                       symbol("sparse_rt_proceed", sparse_rt_proceed),
                       symbol("sparse_rt_enter", sparse_rt_enter),
                       symbol("sparse_rt_leave", sparse_rt_leave),
                       symbol("sparse_rt_cache_has", sparse_rt_cache_has),
                       symbol("sparse_rt_cache_get", sparse_rt_cache_get),
                       symbol("__truncsfbf2", truncateToBFloat16<float>),
                       symbol("__truncdfbf2", truncateToBFloat16<double>)};
  for (auto [name, function] : kCallSymbols)
    table.push_back(symbol(name, function));
  return table;
}

int64_t linearIndex(const Shape &shape, const int64_t *position) {
  int64_t linear = 0;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (position[axis] < 0 || position[axis] >= shape[axis])
      fail("the index ", position[axis], " is out of range for a size of ", shape[axis]);
    linear = linear * shape[axis] + position[axis];
  }
  return linear;
}

} // namespace

const std::vector<std::pair<const char *, void *>> &abiSymbols() {
  static const auto table = listSymbols();
  return table;
}

void invoke(OpBody body, Run *run, int32_t site, Object **slots) noexcept {
  run->invoke(body, run->program().sites[site], slots);
}

void sparse_rt_retain(Object *object) {
  if (object)
    object->retain();
}

void sparse_rt_release(Object *object) {
  if (object)
    object->release();
}

Object *sparse_rt_box(Run *run, int32_t site, const void *elements) {
  Ref<Tensor> tensor;
  const Site &at = run->program().sites[site];
  run->attempt(at, [&] {
    const ValueType &type = at.results[0];
    if (type.dtype == DType::I64 && type.shape.rank() == 0)
      tensor = Tensor::ofIntegers({*static_cast<const int64_t *>(elements)}, 0);
    else
      tensor = Tensor::upload(run->context(), type.dtype, type.shape, elements);
  });
  return tensor.detach();
}

void sparse_rt_unbox(Run *run, int32_t site, Object *tensor, const int64_t *position,
                     void *element) {
  run->attempt(run->program().sites[site], [&] {
    auto &source = static_cast<Tensor &>(*tensor);
    int64_t index = linearIndex(source.shape(), position);
    int64_t size = sizeOf(source.dtype());
    if (source.dtype() == DType::I64 && source.elements() <= Shape::kCapacity)
      *static_cast<int64_t *>(element) = source.integers(run->context())[static_cast<int>(index)];
    else
      run->context().download(element, source.array().as<char>() + index * size, size);
  });
}

void sparse_rt_require(Run *run, int32_t site, int32_t holds) {
  const Site &at = run->program().sites[site];
  if (holds == 0)
    run->attempt(at, [&] { fail(*at.find<std::string>("message")); });
}

int32_t sparse_rt_proceed(Run *run) { return run->proceed() ? 1 : 0; }

int32_t sparse_rt_enter(Run *run, int32_t site) {
  return run->enter(run->program().sites[site]) ? 1 : 0;
}

void sparse_rt_leave(Run *run) { run->leave(); }

int32_t sparse_rt_cache_has(Object *cache) {
  return cache && static_cast<LoopCache *>(cache)->isFilled() ? 1 : 0;
}

Object *sparse_rt_cache_get(Object *cache, int32_t index) {
  return cache ? static_cast<LoopCache *>(cache)->get(index).detach() : nullptr;
}

} // namespace sparse_mlir::runtime
