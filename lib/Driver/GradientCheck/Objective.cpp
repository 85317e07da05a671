#include "Objective.h"

#include "sparse-mlir/Runtime/Core/Compare.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

Pattern *patternOf(Object &object) {
  return object.kind() == Object::Kind::Sparse ? static_cast<Sparse &>(object).pattern.get()
                                               : nullptr;
}

Tensor &tensorOf(Object &object) {
  return patternOf(object) ? *static_cast<Sparse &>(object).values : static_cast<Tensor &>(object);
}

int64_t componentCount(const Tensor &tensor) {
  return tensor.elements() * (isComplex(tensor.dtype()) ? 2 : 1);
}

} // namespace

Objective::Objective(Executable &executable, Context &context, Context &host,
                     Executable::Values arguments, std::mt19937_64 &random)
    : executable_(executable), signature_(executable.signature()), context_(context), host_(host),
      arguments_(std::move(arguments)), results_(executable.call(arguments_)) {
  for (size_t result = 0; result < results_.size(); ++result) {
    if (!isDifferentiable(signature_.results[result]))
      continue;
    // Every element type holds these exactly, and none is so small as to hide an element.
    Components weights;
    append(weights, *results_[result]);
    for (double &weight : weights) {
      uint64_t bits = random();
      double drawn = static_cast<double>(32 + bits % 64) / (bits >> 63 != 0 ? 64 : -64);
      weight = std::isfinite(weight) ? drawn : 0;
    }
    cotangentValues_.push_back(like(*results_[result], weights));
    cotangents_.insert(cotangents_.end(), weights.begin(), weights.end());
  }
}

Components Objective::valuesOf(int argument) const {
  Components values;
  append(values, *arguments_[argument]);
  return values;
}

double Objective::round(int argument, double value) const {
  return dispatch<FloatTypes>(componentOf(signature_.arguments[argument].dtype), [&]<class T>() {
    return static_cast<double>(widen(narrow<T>(static_cast<Accumulator<T>>(value))));
  });
}

std::optional<Components> Objective::evaluate(int argument, const Components &values) const {
  Executable::Values results;
  try {
    results = executable_.call(argumentsWith(argument, values));
  } catch (const LocatedError &) {
    return std::nullopt;
  }
  Components components;
  for (size_t result = 0; result < results.size(); ++result) {
    if (!isDifferentiable(signature_.results[result]))
      continue;
    if (!hasFormOfResult(*results[result], result))
      return std::nullopt;
    append(components, *results[result]);
  }
  return components;
}

Objective::Point Objective::differentiate(int argument, Components values) const {
  Executable::Values operands = argumentsWith(argument, values);
  operands.insert(operands.end(), cotangentValues_.begin(), cotangentValues_.end());
  Executable::Values outputs = executable_.callVjp(std::move(operands));
  Point point{argument, std::move(values), {}, {}};
  for (size_t result = 0; result < results_.size(); ++result)
    if (isDifferentiable(signature_.results[result]))
      append(point.results, *outputs[result]);
  auto earlier = std::span(signature_.arguments).first(argument);
  append(point.gradient,
         *outputs[results_.size() + std::ranges::count_if(earlier, isDifferentiable)]);
  if (point.gradient.size() != point.values.size() || point.results.size() != cotangents_.size())
    fail("the gradient of argument ", argument + 1, " does not have the argument's size");
  return point;
}

Executable::Values Objective::argumentsWith(int argument, const Components &values) const {
  Executable::Values arguments = arguments_;
  arguments[argument] = like(*arguments_[argument], values);
  return arguments;
}

void Objective::append(Components &components, Object &object) const {
  const Tensor &tensor = tensorOf(object);
  dispatch<FloatTypes>(componentOf(tensor.dtype()), [&]<class T>() {
    std::vector<T> stored(componentCount(tensor));
    tensor.download(context_, stored.data());
    for (T component : stored)
      components.push_back(widen(component));
  });
}

Ref<Object> Objective::like(Object &model, std::span<const double> values) const {
  const Tensor &old = tensorOf(model);
  Ref<Tensor> tensor = dispatch<FloatTypes>(componentOf(old.dtype()), [&]<class T>() {
    std::vector<T> stored(values.size());
    std::ranges::transform(values, stored.begin(), [](double value) {
      return narrow<T>(static_cast<Accumulator<T>>(value));
    });
    return Tensor::upload(context_, old.dtype(), old.shape(), stored.data());
  });
  if (Pattern *pattern = patternOf(model))
    return make<Sparse>(pattern, tensor);
  return tensor;
}

bool Objective::hasFormOfResult(Object &object, size_t result) const {
  Object &model = *results_[result];
  if (tensorOf(object).shape() != tensorOf(model).shape())
    return false;
  if (patternOf(object) == patternOf(model))
    return true;
  ValueType type{.layout = Layout::Coo, .dtype = DType::I1, .isPattern = true};
  return !findMismatch(download(context_, host_, *patternOf(object), type),
                       download(context_, host_, *patternOf(model), type), 0, 0);
}

} // namespace sparse_mlir::driver
