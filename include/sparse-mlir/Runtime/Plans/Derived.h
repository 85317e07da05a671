#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

/// A plan that is a single index array.
class DerivedIndices final : public Plan {
public:
  explicit DerivedIndices(Ref<Tensor> indices) : indices(std::move(indices)) {}
  int64_t bytes() const override { return indices->bytes(); }

  const Ref<Tensor> indices;
};

/// The cached tensor for `key`, from `derive()` if there is none. Lives at least until the current
/// op ends.
template <class Derive>
Ref<Tensor> derived(Context &context, const PlanKey &key, const Derive &derive) {
  auto build = [&] { return make<DerivedIndices>(derive()); };
  Ref<Tensor> indices = context.plans().get<DerivedIndices>(key, build)->indices;
  context.keep(indices);
  return indices;
}

} // namespace sparse_mlir::runtime
