// The plans that take values between the user's numbers and places. Where the partition has moved
// no row, their permutations are the identity, which costs nothing.
#include "Places.h"

#include "Runtime/Ops/Solve/HostTensor.h"
#include "Runtime/Plans/PatternArrays.h"
#include "sparse-mlir/Runtime/Calls/Shard.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

#include <numeric>

namespace sparse_mlir::runtime {
namespace {

Ref<Grouping> identity(int64_t count) {
  return make<Grouping>(Shape{count}, count, count, nullptr, nullptr);
}

/// Its `group_sum` takes the items `chosen`, out of `count`.
Ref<Grouping> choosing(Context &context, const IndexList &chosen, int64_t count) {
  if (std::ssize(chosen) == count && std::ranges::is_sorted(chosen))
    return identity(count);
  return make<Grouping>(Shape{count}, std::ssize(chosen), std::ssize(chosen), nullptr,
                        toTensor(context, chosen, context.indexTypeFor(count)));
}

IndexList numbersOf(const Division &own) {
  const Numbering *numbering = Numbering::of(own.total);
  return numbering ? numbering->numbers
                   : listOf(own.length(), [&](int64_t row) { return own.first + row; });
}

Ref<Tensor> orderFrom(Context &context, IndexList numbers, int64_t first) {
  for (int64_t &number : numbers)
    number -= first;
  return toTensor(context, numbers);
}

/// Where the entries of each index of the first dimension start, and the last end.
IndexList startsOfRows(Context &context, const Pattern &pattern) {
  bool isVector = pattern.rank() == 1;
  HostCopy rows(context, isVector ? *pattern.columns(context) : *pattern.rows(context));
  int64_t inEach = isVector ? 1 : pattern.shape().slice(1, pattern.rank() - 1).elements();
  IndexList starts(pattern.shape()[0] + 1);
  for (int64_t entry = 0; entry < rows.size; ++entry)
    ++starts[rows[entry] / inEach + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

class RenumberedPattern final : public Plan {
public:
  int64_t bytes() const override { return grouping->bytes() + pattern->bytes(); }

  Ref<Grouping> grouping;
  Ref<Pattern> pattern;
};

/// Collective.
Ref<RenumberedPattern> renumber(Context &context, const Pattern &pattern, int axis) {
  HostTensor coords(context, *indices(context, pattern));
  findPlaces(pattern.shape()[axis],
             coords.as<int64_t>().subspan(axis * pattern.nnz(), pattern.nnz()));
  auto [grouping, sorted] = fromCoo(context, *coords.toDevice(), pattern.shape());
  auto result = make<RenumberedPattern>();
  result->grouping = grouping;
  result->pattern =
      PatternArrays::of(context, *sorted, sorted->indexType(), pattern.hasOffsets()).finish();
  return result;
}

/// How many of this rank's rows in the division `own` each rank has in the division `others`.
Counts overlaps(const Division &own, const Division &others) {
  Counts starts = startsOf(Ranks::all().allGather(others.length()));
  Counts counts(starts.size() - 1);
  for (size_t rank = 0; rank < counts.size(); ++rank)
    counts[rank] = std::max<int64_t>(
        std::min(own.last, starts[rank + 1]) - std::max(own.first, starts[rank]), 0);
  return counts;
}

Route planRedivision(Context &context, const Division &from, const Tensor &order,
                     const Division &to, bool isInOrder) {
  bool isRenumbered = !isInOrder && Numbering::of(to.total);
  if (!isRenumbered && (!Numbering::isAnySet() || sumOverRanks(order.elements()) == 0)) {
    Counts sent = overlaps(from, to);
    return {identity(from.length()), make<Exchange>(sent, overlaps(to, from)),
            identity(to.length())};
  }
  HostCopy distances(context, order);
  if (distances.size > 0 && distances.size != from.length())
    fail("expected the order of ", from.length(), " rows, found that of ", distances.size);
  IndexList places = listOf(from.length(), [&](int64_t row) {
    return from.first + (distances.size > 0 ? distances[row] : row);
  });
  if (isRenumbered)
    findPlaces(to.total, places);
  return Route::to(context, places, startsOf(Ranks::all().allGather(to.length())));
}

} // namespace

Ref<Tensor> toTensor(Context &context, std::span<const int64_t> list, DType dtype) {
  if (dtype == DType::I64)
    return Tensor::upload(context, dtype, {std::ssize(list)}, list.data());
  HostList<int32_t> narrow(list.begin(), list.end());
  return Tensor::upload(context, dtype, {std::ssize(list)}, narrow.data());
}

/// The rank whose range holds a row's number finds how many entries come before it.
IndexList numbersOfEntries(Context &context, const Pattern &pattern, const Numbering &numbering) {
  Ranks &ranks = Ranks::all();
  if (pattern.shape()[0] != std::ssize(numbering.numbers))
    fail("expected ", numbering.numbers.size(), " rows on this rank, found ", pattern.shape()[0]);
  IndexList starts = startsOfRows(context, pattern);
  RemoteElements byNumber(numbering.starts, numbering.numbers);
  IndexList before(starts.size());
  byNumber.write([&](int64_t row) { return starts[row + 1] - starts[row]; },
                 [&](int64_t element, int64_t count) { before[element + 1] = count; });
  before[0] = startsOf(ranks.allGather(std::reduce(before.begin(), before.end())))[ranks.rank()];
  std::partial_sum(before.begin(), before.end(), before.begin());
  before = byNumber.read(before);

  IndexList numbers(pattern.nnz());
  for (size_t row = 0; row < before.size(); ++row)
    std::iota(numbers.begin() + starts[row], numbers.begin() + starts[row + 1], before[row]);
  return numbers;
}

Route Route::to(Context &context, std::span<const int64_t> places, const Counts &starts) {
  RemoteElements targets(starts, places);
  IndexList packed(places.size());
  for (int64_t row = 0; row < std::ssize(places); ++row)
    packed[targets.delivery.slotOf(row)] = row;
  IndexList unpacked(targets.asked.size());
  for (int64_t at = 0; at < std::ssize(unpacked); ++at)
    unpacked[targets.asked[at]] = at;
  return {choosing(context, packed, std::ssize(packed)),
          make<Exchange>(targets.delivery.sent, targets.delivery.received),
          choosing(context, unpacked, std::ssize(unpacked))};
}

Ref<Tensor> Route::move(Context &context, Ref<Tensor> rows) const {
  rows = groupSum(context, *pack, *rows);
  rows = Ranks::all().exchange(context, std::move(rows), exchange->sent, exchange->received);
  return groupSum(context, *unpack, *rows);
}

void execute(const ShardPlanNumbersCall &call) {
  call.setNumbers(toTensor(call.context(), numbersOf(Division::of(call.division()))));
}

void execute(const ShardPlanOrderCall &call) {
  Division own = Division::of(call.division());
  IndexList numbers = Numbering::of(own.total) ? numbersOf(own) : IndexList();
  call.setOrder(orderFrom(call.context(), std::move(numbers), own.first));
}

void execute(const ShardPlanEntryOrderCall &call) {
  Context &context = call.context();
  const Numbering *numbering = Numbering::of(Division::of(call.division()).total);
  const Grouping *plan = call.plan();
  if (!numbering) {
    bool moves = plan && plan->order;
    call.setOrder(moves ? withIndexType(context, *plan->order, DType::I64) : toTensor(context, {}));
    return;
  }
  Ranks &ranks = Ranks::all();
  int64_t first = startsOf(ranks.allGather(call.pattern().nnz()))[ranks.rank()];
  Ref<Tensor> order =
      orderFrom(context, numbersOfEntries(context, call.pattern(), *numbering), first);
  call.setOrder(plan ? groupSum(context, *plan, *order) : order);
}

void execute(const ShardPlanCutCall &call) {
  Division own = Division::of(call.division());
  call.setPlan(choosing(call.context(), numbersOf(own), own.total));
}

void execute(const ShardPlanRenumberCall &call) {
  Context &context = call.context();
  Pattern &pattern = call.pattern();
  auto axis = static_cast<int>(call.axis());
  if (!Numbering::of(pattern.shape()[axis])) {
    call.setPlan(identity(pattern.nnz()));
    call.setResult(&pattern);
    return;
  }
  // If one rank must make its plan again, it needs the help of all.
  PlanKey key{"by places", &pattern, nullptr, {axis}};
  Ref<Structure> plan = context.plans().find(key);
  if (sumOverRanks(plan ? 0 : 1) > 0) {
    plan = renumber(context, pattern, axis);
    context.plans().insert(key, plan);
  }
  const auto &result = static_cast<const RenumberedPattern &>(*plan);
  call.setPlan(result.grouping);
  call.setResult(result.pattern);
}

void execute(const ShardPlanRedivideCall &call) {
  Division from = Division::of(call.from());
  Division to = Division::of(call.to());
  if (from.total != to.total)
    fail("expected ", from.total, " rows, found ", to.total);
  Route route = planRedivision(call.context(), from, call.order(), to, call.inOrder());
  call.setPack(route.pack);
  call.setPlan(route.exchange);
  call.setUnpack(route.unpack);
}

} // namespace sparse_mlir::runtime
