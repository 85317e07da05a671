#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {

Tensor &Call::tensor(int index) const {
  auto &tensor = static_cast<Tensor &>(operand(index));
  tensor.materialize(context_);
  return tensor;
}

Shape Call::shapeOf(int index) const {
  const Object &object = operand(index);
  if (object.kind() == Object::Kind::Tensor)
    return static_cast<const Tensor &>(object).shape();
  if (object.kind() == Object::Kind::Pattern)
    return static_cast<const Pattern &>(object).shape();
  return static_cast<const Sparse &>(object).shape();
}

Shape Call::sizes(int index) const {
  Shape sizes = static_cast<Tensor &>(operand(index)).integers(context_);
  for (int64_t size : sizes)
    if (size < 0)
      fail("a size cannot be negative, but one is ", size);
  return sizes;
}

int64_t Call::scalar(int index) const {
  return static_cast<Tensor &>(operand(index)).integers(context_)[0];
}

int64_t Call::integer(std::string_view name, int64_t absent) const {
  const auto *value = site_.find<int64_t>(name);
  return value ? *value : absent;
}

double Call::number(std::string_view name, double absent) const {
  if (const auto *whole = site_.find<int64_t>(name))
    return static_cast<double>(*whole);
  const auto *value = site_.find<double>(name);
  return value ? *value : absent;
}

std::string_view Call::text(std::string_view name, std::string_view absent) const {
  const auto *value = site_.find<std::string>(name);
  return value ? *value : absent;
}

std::span<const int64_t> Call::integers(std::string_view name) const {
  const auto *value = site_.find<std::vector<int64_t>>(name);
  return value ? *value : std::span<const int64_t>();
}

void Call::setResult(int index, Ref<Object> result) const {
  Object *&slot = slots_[operandCount() + index];
  Ref<Object> previous = Ref<Object>::adopt(slot);
  slot = result.detach();
}

bool Call::mayOverwrite(int index) const {
  // The same value may be another operand too, which the op still reads.
  return site_.consumes[index] && static_cast<Tensor &>(operand(index)).isExclusive() &&
         std::count(slots_, slots_ + operandCount(), slots_[index]) == 1;
}

Ref<Tensor> Call::reuseOrAllocate(DType dtype, const Shape &shape,
                                  std::span<const int> operands) const {
  for (int index : operands) {
    if (!mayOverwrite(index))
      continue;
    const Tensor &donor = tensor(index);
    if (sizeOf(donor.dtype()) == sizeOf(dtype) && donor.elements() == shape.elements())
      return make<Tensor>(dtype, shape, donor.buffer());
  }
  return context_.allocate(dtype, shape);
}

} // namespace sparse_mlir::runtime
