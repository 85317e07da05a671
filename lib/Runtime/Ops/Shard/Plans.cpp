// Which rows a rank needs, and who sends them. These plans are made on the host.
#include "Places.h"
#include "sparse-mlir/Runtime/Calls/Shard.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::runtime {
namespace {

template <class Element>
Ref<Tensor> tabulate(Context &context, DType dtype, const Shape &shape, const Element &element) {
  return dispatch<IndexTypes>(dtype, [&]<class Index>() {
    HostList<Index> elements(shape.elements());
    for (int64_t at = 0; at < std::ssize(elements); ++at)
      elements[at] = static_cast<Index>(element(at));
    return Tensor::upload(context, dtype, shape, elements.data());
  });
}

/// A pattern in local numbering, without empty columns. It holds no reference to the original.
class Renumbered final : public Plan {
public:
  int64_t bytes() const override {
    return pattern->bytes() + columns->bytes() + (rows ? rows->bytes() + entries->bytes() : 0);
  }

  Ref<Pattern> pattern;
  /// For each of its columns, rows and entries, the number in the original.
  Ref<Tensor> columns, rows;
  Ref<Grouping> entries;
};

Ref<Renumbered> dropEmptyColumns(Context &context, const Pattern &pattern) {
  HostCopy columns(context, *pattern.columns(context));
  Distinct used(columns.size, pattern.columnCount(), [&](int64_t at) { return columns[at]; });
  auto result = make<Renumbered>();
  result->columns = toTensor(context, used.numbers);
  result->pattern = make<Pattern>(
      Shape{pattern.rowCount(), std::ssize(used.numbers)}, pattern.offsets(context), nullptr,
      tabulate(context, pattern.indexType(), {columns.size},
               [&](int64_t at) { return used.positionOf(columns[at]); }));
  return result;
}

Ref<Renumbered> findBorder(Context &context, const Pattern &pattern, const Division &own) {
  HostCopy columns(context, *pattern.columns(context));
  HostCopy offsets(context, *pattern.offsets(context));
  IndexList rows;
  IndexList entries;
  IndexList ends = {0};
  for (int64_t row = 0; row < pattern.rowCount(); ++row) {
    for (int64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
      if (!own.owns(columns[entry]))
        entries.push_back(entry);
    if (std::ssize(entries) > ends.back()) {
      rows.push_back(row);
      ends.push_back(std::ssize(entries));
    }
  }
  int64_t count = std::ssize(entries);
  auto columnOf = [&](int64_t at) { return columns[entries[at]]; };
  Distinct used(count, pattern.columnCount(), columnOf);
  DType type = pattern.indexType();
  auto result = make<Renumbered>();
  result->columns = toTensor(context, used.numbers);
  result->rows = toTensor(context, rows);
  result->entries =
      make<Grouping>(Shape{pattern.nnz()}, count, count, nullptr, toTensor(context, entries, type));
  result->pattern = make<Pattern>(
      Shape{std::ssize(rows), std::ssize(used.numbers)}, toTensor(context, ends, type), nullptr,
      tabulate(context, type, {count}, [&](int64_t at) { return used.positionOf(columnOf(at)); }));
  return result;
}

} // namespace

void execute(const ShardPlanColumnsCall &call) {
  const Pattern &pattern = call.pattern();
  auto plan = call.context().plans().get<Renumbered>(
      {"used columns", &pattern}, [&] { return dropEmptyColumns(call.context(), pattern); });
  call.setColumns(plan->columns);
  call.setResult(plan->pattern);
}

void execute(const ShardPlanBorderCall &call) {
  const Pattern &pattern = call.pattern();
  Division own = Division::of(call.division());
  auto plan = call.context().plans().get<Renumbered>(
      {"border", &pattern, nullptr, {own.first, own.last}},
      [&] { return findBorder(call.context(), pattern, own); });
  call.setColumns(plan->columns);
  call.setResult(plan->pattern);
  call.setRows(plan->rows);
  call.setPlan(plan->entries);
}

void execute(const ShardPlanDistinctCall &call) {
  Context &context = call.context();
  int64_t size = Division::of(call.division()).total;
  checkIndex(context, call.index(), size);
  HostCopy index(context, call.index());
  IndexList places =
      listOf(index.size, [&](int64_t at) { return index[at] + (index[at] < 0 ? size : 0); });
  findPlaces(size, places);
  Distinct named(index.size, size, [&](int64_t at) { return places[at]; });
  call.setRows(toTensor(context, named.numbers));
  call.setPositions(tabulate(context, DType::I64, call.index().shape(),
                             [&](int64_t at) { return named.positionOf(places[at]); }));
}

PlannedExchange planExchange(Context &context, std::span<const int64_t> needed, int64_t ownRows) {
  Ranks &ranks = Ranks::all();
  Counts starts = startsOf(ranks.allGather(ownRows));
  Counts received(ranks.size());
  IndexList atOwners(needed.size());
  for (int64_t at = 0, owner = 0; at < std::ssize(needed); ++at) {
    if (needed[at] < starts[owner] || needed[at] >= starts.back())
      fail("the row ", needed[at], " is out of order, or of range for a size of ", starts.back());
    while (needed[at] >= starts[owner + 1])
      ++owner;
    ++received[owner];
    atOwners[at] = needed[at] - starts[owner];
  }
  Counts sent = ranks.swapCounts(received);
  return {make<Exchange>(sent, received),
          ranks.exchange(context, toTensor(context, atOwners), received, sent)};
}

/// Never cached: one rank cannot know that the others' needs are still the same.
void execute(const ShardPlanExchangeCall &call) {
  HostCopy needed(call.context(), call.needed());
  auto [plan, sent] =
      planExchange(call.context(), {needed.array.as<int64_t>(), static_cast<size_t>(needed.size)},
                   Division::of(call.division()).length());
  call.setSent(sent);
  call.setPlan(plan);
}

} // namespace sparse_mlir::runtime
