#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {

Shape checkedSizes(const Shape &sizes) {
  for (int64_t size : sizes)
    if (size < 0)
      fail("a size cannot be negative, but one is ", size);
  return sizes;
}

Tensor &Call::tensorAt(int slot) const {
  auto &tensor = objectAt<Tensor>(slot);
  tensor.materialize(context_);
  return tensor;
}

void Call::failDamaged() { fail("an attribute of the lowered graph is damaged; lower it again"); }

std::optional<double> Call::numberNamed(std::string_view name) const {
  std::optional<double> number = find<double>(name);
  return number ? number : find<int64_t, double>(name);
}

std::optional<std::span<const std::string>> Call::textsNamed(std::string_view name) const {
  // An empty list has no element type, and is stored as one of integers.
  if (integersNamed(name))
    return std::span<const std::string>();
  return find<std::vector<std::string>, std::span<const std::string>>(name);
}

int Call::choiceNamed(std::string_view name,
                      std::initializer_list<std::string_view> choices) const {
  const auto *chosen = std::ranges::find(choices, textNamed(name).value_or(*choices.begin()));
  if (chosen == choices.end())
    failDamaged();
  return static_cast<int>(chosen - choices.begin());
}

void Call::store(int result, Ref<Object> value) const {
  Object *&slot = slots_[operandCount() + result];
  Ref<Object> previous = Ref<Object>::adopt(std::exchange(slot, value.detach()));
}

bool Call::mayOverwrite(const Tensor &operand) const {
  std::span operands(slots_, operandCount());
  // The same value may be another operand too, which the op still reads.
  return operand.isExclusive() && std::ranges::count(operands, &operand) == 1 &&
         site_.consumes[std::ranges::find(operands, &operand) - operands.begin()];
}

Ref<Tensor> Call::reuseOrAllocate(DType dtype, const Shape &shape,
                                  std::span<const Tensor *const> operands) const {
  for (const Tensor *operand : operands)
    if (mayOverwrite(*operand) && sizeOf(operand->dtype()) == sizeOf(dtype) &&
        operand->elements() == shape.elements())
      return make<Tensor>(dtype, shape, operand->buffer());
  return context_.allocate(dtype, shape);
}

Ref<Tensor> Call::reuseOrCopy(const Tensor &operand) const {
  Ref<Tensor> writable = reuseOrAllocate(operand.dtype(), operand.shape(), {&operand});
  if (writable->data() != operand.data())
    stream().copy(writable->data(), operand.data(), operand.bytes());
  return writable;
}

} // namespace sparse_mlir::runtime
