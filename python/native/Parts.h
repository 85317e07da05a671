#pragma once

#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::python {

/// A tensor, a pattern or a sparse value, taken apart. Either part may be null.
struct Parts {
  runtime::Ref<runtime::Pattern> pattern;
  runtime::Ref<runtime::Tensor> values;

  static Parts of(const runtime::Ref<runtime::Object> &object) {
    if (object->kind() == runtime::Object::Kind::Tensor)
      return {{}, static_cast<runtime::Tensor *>(object.get())};
    if (object->kind() == runtime::Object::Kind::Pattern)
      return {static_cast<runtime::Pattern *>(object.get()), {}};
    const auto &sparse = static_cast<runtime::Sparse &>(*object);
    return {sparse.pattern, sparse.values};
  }

  runtime::Ref<runtime::Object> assemble() const {
    if (pattern && values)
      return runtime::make<runtime::Sparse>(pattern, values);
    return pattern ? runtime::Ref<runtime::Object>(pattern) : runtime::Ref<runtime::Object>(values);
  }
};

} // namespace sparse_mlir::python
