#include "Inference.h"

#include "sparse-mlir/Execution/ResultTypes.h"
#include "sparse-mlir/Support/Error.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>

namespace sparse_mlir::python {
namespace {

/// The layout, the element type, the shape, the number of dense dimensions, and if it is a pattern.
using Fields = std::tuple<std::string, std::string, std::vector<int64_t>, int, bool>;

/// In the order of `Layout`.
constexpr std::array<std::string_view, 3> kLayouts = {"dense", "coo", "csr"};
/// To the tracer, factors are a layout of their own.
constexpr std::string_view kFactors = "factors";

Layout layoutNamed(const std::string &name) {
  const auto *found = std::ranges::find(kLayouts, name);
  if (found == kLayouts.end())
    fail("the layout is '", name, "', but must be 'dense', 'coo' or 'csr'");
  return static_cast<Layout>(found - kLayouts.begin());
}

DType dtypeNamed(const std::string &name) {
  for (int number = 0; number <= static_cast<int>(DType::C64); ++number)
    if (auto dtype = static_cast<DType>(number); toString(dtype) == name)
      return dtype;
  fail("there is no element type ", name);
}

std::vector<ValueType> typesOf(const std::vector<Fields> &list) {
  std::vector<ValueType> types;
  types.reserve(list.size());
  for (const auto &[layout, element, shape, denseDims, isPattern] : list)
    types.push_back({layout == kFactors ? Layout::Csr : layoutNamed(layout), dtypeNamed(element),
                     Shape(shape), denseDims, isPattern, layout == kFactors});
  return types;
}

std::vector<Fields> infer(const std::string &op, const std::vector<Fields> &operands,
                          const std::string &attributes, const std::vector<Fields> &declared) {
  std::vector<Fields> results;
  for (const ValueType &type :
       inferResultTypes(op, typesOf(operands), attributes, typesOf(declared)))
    results.emplace_back(type.isFactors ? kFactors : kLayouts[static_cast<size_t>(type.layout)],
                         toString(type.dtype),
                         std::vector<int64_t>(type.shape.begin(), type.shape.end()), type.denseDims,
                         type.isPattern);
  return results;
}

} // namespace

void defineInference(nanobind::module_ &module) { module.def("infer_result_types", &infer); }

} // namespace sparse_mlir::python
