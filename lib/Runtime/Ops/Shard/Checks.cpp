// Checks of a rank's share, whose messages are those of one process: they name the first flaw, by
// its position in the user's whole value.
#include "Places.h"
#include "Runtime/Core/BadElements.h"
#include "Runtime/Ops/Control/Inspect.h"
#include "sparse-mlir/Runtime/Calls/Shard.h"
#include "sparse-mlir/Runtime/Core/Compare.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <limits>

namespace sparse_mlir::runtime {
namespace {

constexpr int64_t kNowhere = std::numeric_limits<int64_t>::max();

/// A rank's share of a tensor that is split along `axis`.
struct Share {
  Context &context;
  const Tensor &x;
  Division own;
  int axis;
  /// Null stands for the order of the rows of `own`.
  const Tensor *order = nullptr;
};

/// Collective. The rank that `isFirst` fails, and the others wait for that: they would otherwise go
/// on, and might report a later failure.
void failOnOneRank(bool isFirst, const std::string &message) {
  if (isFirst)
    fail(message);
  Ranks::all().allGather(0);
}

/// Fails on the first element that `isBad`. Collective if any rows are renumbered: the first flaw
/// is then not that of the lowest rank.
void checkElements(const Share &checked, int64_t bound, Context::FaultMessage describe,
                   const auto &isBad) {
  const Tensor &x = checked.x;
  const Division &own = checked.own;
  HostCopy elements(checked.context, x);
  int64_t inner = x.shape().from(checked.axis + 1).elements();
  int64_t length = x.shape()[checked.axis];
  std::optional<HostCopy> order;
  auto numberAt = [&](int64_t row) {
    if (!checked.order)
      return numberOf(own, row);
    if (!order)
      order.emplace(checked.context, *checked.order);
    return own.first + (row < order->size ? (*order)[row] : row);
  };
  int64_t first = kNowhere, found = 0;
  dispatch<IntegerTypes>(x.dtype(), [&]<class Element>() {
    using Stored = std::conditional_t<std::is_integral_v<Element>, Element, uint8_t>;
    for (int64_t at = 0; at < elements.size; ++at) {
      auto value = static_cast<int64_t>(elements.array.as<Stored>()[at]);
      if (!isBad(value))
        continue;
      int64_t slice = at / inner;
      int64_t position =
          (slice / length * own.total + numberAt(slice % length)) * inner + at % inner;
      if (position < first) {
        first = position;
        found = value;
      }
    }
  });
  int64_t least = Numbering::isAnySet() ? std::ranges::min(Ranks::all().allGather(first)) : first;
  if (least != kNowhere)
    failOnOneRank(first == least, describe(first, found, bound));
}

void checkBelow(const Share &checked, int64_t bound, Context::FaultMessage describe) {
  checkElements(checked, bound, describe, [&](int64_t x) { return x < 0 || x >= bound; });
}

void checkIndex(const Share &checked, int64_t size) {
  checkElements(checked, size, describeBadIndex, [&](int64_t x) { return x < -size || x >= size; });
}

/// The worst element of a rank, in a form that ranks can send.
struct Worst {
  bool isWorseThan(const Worst &other) const {
    return distance != other.distance
               ? distance > other.distance
               : std::ranges::lexicographical_compare(position, other.position);
  }

  long double distance;
  Shape position;
};

} // namespace

void checkIndex(Context &context, const Tensor &index, int64_t size) {
  Ranks &ranks = Ranks::all();
  Counts starts = startsOf(ranks.allGather(index.shape()[0]));
  Division own{starts.back(), starts[ranks.rank()], starts[ranks.rank() + 1]};
  checkIndex({context, index, own, 0}, size);
}

void execute(const ShardCheckCall &call) {
  int64_t bound = call.bound();
  Share share{call.context(), call.input(), Division::of(call.division()),
              static_cast<int>(call.axis()), &call.order()};
  if (call.role() == ShardCheckCall::Role::Index)
    checkIndex(share, bound);
  else if (call.role() == ShardCheckCall::Role::Label)
    checkBelow(share, bound, describeBadLabel);
  else if (call.role() == ShardCheckCall::Role::Group)
    checkBelow(share, bound, describeBadIndex);
  else
    checkElements(share, bound, describeZeroDivisor,
                  [&](int64_t x) { return x == 0 && bound > 0; });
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
  Comparison comparison = compareElements(got, want, call.atol(), call.rtol(), [&](Shape position) {
    position[axis] = numberOf(own, position[axis]);
    return position;
  });
  comparison.mismatches = sumOverRanks(comparison.mismatches);
  if (comparison.mismatches == 0)
    return;
  comparison.compared = sumOverRanks(comparison.compared);
  Worst worst{comparison.distance, comparison.position};
  std::vector<Worst> all = ranks.allGather<Worst>({&worst, 1});
  failOnOneRank(std::ranges::min_element(all, &Worst::isWorseThan) - all.begin() == ranks.rank(),
                comparison.describe());
}

} // namespace sparse_mlir::runtime
