#include "sparse-mlir/Support/ValueType.h"

#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir {

std::string toString(const ValueType &type) {
  const char *layout = type.layout == Layout::Coo ? "coo" : "csr";
  if (type.isPattern)
    return concat("!sparse.pattern<", layout, ", ", type.shape, ">");
  if (type.isFactors) {
    Shape batch = type.shape.slice(0, type.shape.rank() - 2);
    return concat("!sparse.factors<", batch.rank() == 0 ? "" : concat(batch, "x"), type.dtype, ">");
  }
  std::string body = concat(type.shape.rank() == 0 ? "" : concat(type.shape, "x"), type.dtype);
  if (!type.isSparse())
    return concat("tensor<", body, ">");
  if (type.denseDims > 0)
    body += concat(", dense_dims = ", type.denseDims);
  return concat("!sparse.", layout, "<", body, ">");
}

std::string toString(const Signature &signature) {
  auto list = [](const std::vector<ValueType> &types) {
    std::string text;
    for (const ValueType &type : types)
      text += concat(text.empty() ? "" : ", ", type);
    return text;
  };
  return concat("@", signature.name, "(", list(signature.arguments), ") -> (",
                list(signature.results), ")");
}

} // namespace sparse_mlir
