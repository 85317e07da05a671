// Checks of a rank's share, whose messages count positions in the whole value.
#include "Runtime/Core/BadElements.h"
#include "Runtime/Ops/Control/Inspect.h"
#include "Shard.h"
#include "sparse-mlir/Runtime/Core/Compare.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::runtime {
namespace {

/// Fails on the first element of operand 0 that `isBad`.
template <class Predicate>
void checkElements(const Call &call, Context::FaultMessage describe, const Predicate &isBad) {
  const Tensor &x = call.tensor(0);
  std::vector<char> copy;
  kernels::Array elements = x.array();
  if (!call.context().device().backend().isHost()) {
    copy.resize(x.bytes());
    x.download(call.context(), elements.data = copy.data());
  }
  Division own = Division::of(call, 1);
  int axis = static_cast<int>(call.integer("axis"));
  int64_t inner = x.shape().from(axis + 1).elements();
  int64_t share = x.shape()[axis] * inner;
  dispatch<IntegerTypes>(x.dtype(), [&]<class Element>() {
    using Stored = std::conditional_t<std::is_integral_v<Element>, Element, uint8_t>;
    for (int64_t at = 0, end = x.elements(); at < end; ++at)
      if (auto value = static_cast<int64_t>(elements.as<Stored>()[at]); isBad(value))
        fail(describe((at / share * own.total + own.first) * inner + at % share, value,
                      call.scalar(2)));
  });
}

} // namespace

SPARSE_RUNTIME_OP(shard_check) {
  int64_t bound = call.scalar(2);
  std::string_view role = call.text("role", "index");
  if (role == "index")
    checkElements(call, describeBadIndex, [&](int64_t x) { return x < -bound || x >= bound; });
  else if (role == "label")
    checkElements(call, describeBadLabel, [&](int64_t x) { return x < 0 || x >= bound; });
  else if (bound > 0)
    checkElements(call, describeZeroDivisor, [](int64_t x) { return x == 0; });
  call.setResult(0, &call.operand(0));
}

/// The rank with the worst element fails.
SPARSE_RUNTIME_OP(shard_expect_close) {
  Ranks &ranks = Ranks::all();
  Division own = Division::of(call, 2);
  int axis = static_cast<int>(call.integer("axis"));
  HostValue got = onHost(call, 0);
  HostValue want = onHost(call, 1);
  if (got.shape != want.shape) {
    got.shape[axis] = want.shape[axis] = own.total;
    fail(describeOtherShapes(got.shape, want.shape));
  }
  Comparison comparison = compareElements(got, want, call.number("atol"), call.number("rtol"));
  comparison.mismatches = startsOf(ranks.allGather(comparison.mismatches)).back();
  if (comparison.mismatches == 0)
    return;
  comparison.compared = startsOf(ranks.allGather(comparison.compared)).back();
  std::vector<long double> distances = ranks.allGather<long double>({&comparison.distance, 1});
  if (std::ranges::max_element(distances) - distances.begin() == ranks.rank()) {
    comparison.position[axis] += own.first;
    fail(comparison.describe());
  }
  // Or this rank would go on, and might tell of a later failure instead.
  ranks.allGather(0);
}

} // namespace sparse_mlir::runtime
