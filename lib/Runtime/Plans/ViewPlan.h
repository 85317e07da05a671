// Plans that kernels see as one struct of sizes and pointers.
#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::runtime {

/// Owns what such a struct points to.
class PlanArrays : public Plan {
public:
  template <class T>
  T *allocate(Context &context, int64_t count) {
    return own<T>(context.allocate(DType::UI8, {count, sizeof(T)}));
  }
  template <class T>
  T *zeros(Context &context, int64_t count) {
    return own<T>(context.zeros(DType::UI8, {count, sizeof(T)}));
  }
  void clear() { arrays_.clear(); }

  int64_t bytes() const override {
    int64_t total = 0;
    for (const Ref<Tensor> &array : arrays_)
      total += array->bytes();
    return total;
  }

private:
  template <class T>
  T *own(Ref<Tensor> array) {
    return arrays_.emplace_back(std::move(array))->array().as<T>();
  }

  std::vector<Ref<Tensor>> arrays_;
};

template <class View>
struct ViewPlan final : PlanArrays {
  View view{};
};

/// The cached view for `key`, from `build(arrays)` if there is none. Valid until the current
/// op ends.
template <class View, class Build>
View cachedView(Context &context, const PlanKey &key, const Build &build) {
  auto plan = context.plans().get<ViewPlan<View>>(key, [&] {
    auto built = make<ViewPlan<View>>();
    built->view = build(*built);
    return built;
  });
  return context.keep(plan).view;
}

} // namespace sparse_mlir::runtime
