#include "Inspect.h"

#include "sparse-mlir/Runtime/Core/Compare.h"
#include "sparse-mlir/Runtime/Core/Format.h"
#include "sparse-mlir/Runtime/Distributed/Ranks.h"

#include <cstdio>

namespace sparse_mlir::runtime {

HostValue onHost(const Call &call, int index) {
  Context host(Device::open("cpu"), {.threads = 1});
  return download(call.context(), host, call.operand(index), typeOfOperand(call, index));
}

ValueType typeOfOperand(const Call &call, int index) {
  Object &object = call.operand(index);
  ValueType type{Layout::Coo, DType::I1, call.shapeOf(index)};
  if (object.kind() == Object::Kind::Tensor) {
    type = {Layout::Dense, call.tensor(index).dtype(), type.shape};
  } else if (object.kind() == Object::Kind::Sparse) {
    const Tensor &values = *static_cast<Sparse &>(object).values;
    type.dtype = values.dtype();
    type.denseDims = values.rank() - 1;
  } else {
    type.isPattern = true;
  }
  return type;
}

SPARSE_RUNTIME_OP(print) {
  constexpr int64_t kMostElements = 200;
  if (Ranks::all().rank() != 0)
    return;
  std::string_view label = call.text("label");
  std::string line =
      concat(label, label.empty() ? "" : ": ", format(onHost(call, 0), kMostElements), "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
}

SPARSE_RUNTIME_OP(expect_close) {
  if (std::optional<std::string> mismatch =
          findMismatch(onHost(call, 0), onHost(call, 1), call.number("atol"), call.number("rtol")))
    fail(*mismatch);
}

} // namespace sparse_mlir::runtime
