#include "Tape.h"

#include "Parts.h"
#include "sparse-mlir/Runtime/Core/Tape.h"

#include <unordered_map>
#include <unordered_set>

namespace sparse_mlir::python {
namespace {

using runtime::Object;
using runtime::Tensor;

/// The host may know such a tensor, and reads it without waiting for a device.
bool mayBeSizes(const Tensor &tensor) {
  return tensor.dtype() == DType::I64 && tensor.rank() <= 1 &&
         tensor.elements() <= Shape::kCapacity;
}

/// Visits each value of a tape and of the tapes on it once, though they may share frames.
void forEachValue(Object &root, FunctionRef<void(Ref<Object> &)> visit) {
  std::vector<Object *> pending = {&root};
  std::unordered_set<const Object *> seen;
  while (!pending.empty()) {
    auto &tape = static_cast<runtime::Tape &>(*pending.back());
    pending.pop_back();
    if (!tape.rest || (tape.isShared() && !seen.insert(&tape).second))
      continue;
    pending.push_back(tape.rest.get());
    for (Ref<Object> &value : tape.frame)
      if (value->kind() == Object::Kind::Tape)
        pending.push_back(value.get());
      else if (value->kind() == Object::Kind::Tensor || value->kind() == Object::Kind::Sparse)
        visit(value);
  }
}

} // namespace

std::vector<Ref<Tensor>> Tape::record(Ref<Object> residuals, bool cutsAll) {
  residuals_ = std::move(residuals);
  std::vector<Ref<Tensor>> sources;
  std::unordered_map<const runtime::Buffer *, size_t> numbers;
  forEachValue(*residuals_, [&](Ref<Object> &slot) {
    auto [pattern, tensor] = Parts::of(slot);
    const runtime::Buffer *buffer = tensor->buffer().get();
    if (!buffer || !(buffer->isBorrowed() || (cutsAll && !mayBeSizes(*tensor))))
      return;
    auto [entry, isNew] = numbers.try_emplace(buffer, sources.size());
    if (isNew)
      sources.push_back(tensor);
    else if (tensor->bytes() > sources[entry->second]->bytes())
      sources[entry->second] = tensor;
    gaps_.push_back({&slot, pattern, tensor->dtype(), tensor->shape(), entry->second});
    slot = {};
  });
  sourceCount_ = sources.size();
  return sources;
}

void Tape::replay(std::span<const Ref<Tensor>> saved, FunctionRef<void(const Ref<Object> &)> work) {
  if (saved.size() != sourceCount_)
    fail("expected ", sourceCount_, " saved tensors, but found ", saved.size());
  for (const Gap &gap : gaps_)
    if (const Tensor &tensor = *saved[gap.source];
        tensor.dtype() != gap.dtype || tensor.elements() < gap.shape.elements())
      fail("a tensor of ", gap.shape, " of ", gap.dtype,
           " was saved for the backward pass, but a hook has given back ", tensor.shape(), " of ",
           tensor.dtype());
  std::scoped_lock lock(mutex_);
  withCleanup(
      [&] {
        for (const Gap &gap : gaps_)
          *gap.slot = Parts{gap.pattern, saved[gap.source]->reshaped(gap.shape)}.assemble();
        work(residuals_);
      },
      [&] {
        for (const Gap &gap : gaps_)
          *gap.slot = {};
      });
}

} // namespace sparse_mlir::python
