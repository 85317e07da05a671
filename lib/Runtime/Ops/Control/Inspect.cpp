#include "Inspect.h"

#include "sparse-mlir/Runtime/Calls/Control.h"
#include "sparse-mlir/Runtime/Core/Compare.h"
#include "sparse-mlir/Runtime/Core/Format.h"
#include "sparse-mlir/Runtime/Distributed/Ranks.h"

#include <cstdio>

namespace sparse_mlir::runtime {

HostValue onHost(Context &context, Object &object) {
  Context host(Device::open("cpu"), {.threads = 1});
  return download(context, host, object, typeOf(context, object));
}

ValueType typeOf(Context &context, Object &object) {
  ValueType type{Layout::Coo, DType::I1, shapeOf(object)};
  if (object.kind() == Object::Kind::Tensor) {
    static_cast<Tensor &>(object).materialize(context);
    type = {Layout::Dense, static_cast<Tensor &>(object).dtype(), type.shape};
  } else if (object.kind() == Object::Kind::Sparse) {
    const Tensor &values = *static_cast<Sparse &>(object).values;
    type.dtype = values.dtype();
    type.denseDims = values.rank() - 1;
  } else {
    type.isPattern = true;
  }
  return type;
}

void execute(const PrintCall &call) {
  constexpr int64_t kMostElements = 200;
  if (Ranks::all().rank() != 0)
    return;
  std::string_view label = call.label().value_or("");
  std::string line = concat(label, label.empty() ? "" : ": ",
                            format(onHost(call.context(), call.input()), kMostElements), "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void execute(const ExpectCloseCall &call) {
  HostValue got = onHost(call.context(), call.got()), want = onHost(call.context(), call.want());
  if (std::optional<std::string> mismatch = findMismatch(got, want, call.atol(), call.rtol()))
    fail(*mismatch);
}

} // namespace sparse_mlir::runtime
