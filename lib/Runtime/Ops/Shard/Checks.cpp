// Checks of a rank's share, whose messages count positions in the whole value.
#include "Runtime/Core/BadElements.h"
#include "Runtime/Ops/Control/Inspect.h"
#include "Shard.h"
#include "sparse-mlir/Runtime/Calls/Shard.h"
#include "sparse-mlir/Runtime/Core/Compare.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::runtime {
namespace {

/// A rank's share of a tensor that is split along `axis`.
struct Share {
  Context &context;
  const Tensor &x;
  Division own;
  int axis;
};

/// Fails on the first element that `isBad`.
void checkElements(const Share &checked, int64_t bound, Context::FaultMessage describe,
                   const auto &isBad) {
  const Tensor &x = checked.x;
  const Division &own = checked.own;
  int axis = checked.axis;
  HostCopy elements(checked.context, x);
  int64_t inner = x.shape().from(axis + 1).elements();
  int64_t share = x.shape()[axis] * inner;
  dispatch<IntegerTypes>(x.dtype(), [&]<class Element>() {
    using Stored = std::conditional_t<std::is_integral_v<Element>, Element, uint8_t>;
    for (int64_t at = 0; at < elements.size; ++at)
      if (auto value = static_cast<int64_t>(elements.array.as<Stored>()[at]); isBad(value))
        fail(describe((at / share * own.total + own.first) * inner + at % share, value, bound));
  });
}

void checkBelow(const Share &checked, int64_t bound, Context::FaultMessage describe) {
  checkElements(checked, bound, describe, [&](int64_t x) { return x < 0 || x >= bound; });
}

} // namespace

void execute(const ShardCheckCall &call) {
  int64_t bound = call.bound();
  Share share{call.context(), call.input(), Division::of(call.division()),
              static_cast<int>(call.axis())};
  if (call.role() == ShardCheckCall::Role::Index)
    checkElements(share, bound, describeBadIndex,
                  [&](int64_t x) { return x < -bound || x >= bound; });
  else if (call.role() == ShardCheckCall::Role::Label)
    checkBelow(share, bound, describeBadLabel);
  else if (call.role() == ShardCheckCall::Role::Group)
    checkBelow(share, bound, describeBadIndex);
  else if (bound > 0)
    checkElements(share, bound, describeZeroDivisor, [](int64_t x) { return x == 0; });
  call.setResult(&call.input());
}

void execute(const ShardSegmentsCall &call) {
  Division segments = Division::of(call.segments());
  checkBelow({call.context(), call.index(), Division::of(call.share()), 0}, segments.total,
             describeBadIndex);
  call.setResult(segments.length());
}

/// The rank with the worst element fails.
void execute(const ShardExpectCloseCall &call) {
  Ranks &ranks = Ranks::all();
  Division own = Division::of(call.division());
  auto axis = static_cast<int>(call.axis());
  HostValue got = onHost(call.context(), call.got());
  HostValue want = onHost(call.context(), call.want());
  if (got.shape != want.shape) {
    got.shape[axis] = want.shape[axis] = own.total;
    fail(describeOtherShapes(got.shape, want.shape));
  }
  Comparison comparison = compareElements(got, want, call.atol(), call.rtol());
  comparison.mismatches = startsOf(ranks.allGather(comparison.mismatches)).back();
  if (comparison.mismatches == 0)
    return;
  comparison.compared = startsOf(ranks.allGather(comparison.compared)).back();
  std::vector<long double> distances = ranks.allGather<long double>({&comparison.distance, 1});
  if (std::ranges::max_element(distances) - distances.begin() == ranks.rank()) {
    comparison.position[axis] += own.first;
    fail(comparison.describe());
  }
  // Waits for the failing rank. This one would otherwise go on, and might report a later failure.
  ranks.allGather(0);
}

} // namespace sparse_mlir::runtime
