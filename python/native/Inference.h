#pragma once

#include <nanobind/nanobind.h>

namespace sparse_mlir::python {

/// Adds `infer_result_types`, by which the tracer learns the type of each value.
void defineInference(nanobind::module_ &module);

} // namespace sparse_mlir::python
