// Which rows a rank needs, and who sends them. These plans are made on the host.
#include "Runtime/Core/BadElements.h"
#include "Shard.h"
#include "sparse-mlir/Runtime/Calls/Shard.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>

namespace sparse_mlir::runtime {
namespace {

using List = std::vector<int64_t>;

template <class Element>
Ref<Tensor> tabulate(Context &context, DType dtype, const Shape &shape, const Element &element) {
  return dispatch<IndexTypes>(dtype, [&]<class Index>() {
    std::vector<Index> elements(shape.elements());
    for (int64_t at = 0; at < std::ssize(elements); ++at)
      elements[at] = static_cast<Index>(element(at));
    return Tensor::upload(context, dtype, shape, elements.data());
  });
}

Ref<Tensor> toTensor(Context &context, const List &list, DType dtype = DType::I64) {
  return tabulate(context, dtype, {std::ssize(list)}, [&](int64_t at) { return list[at]; });
}

/// The distinct ones among some numbers below `bound`, and the position of each among those.
class Distinct {
public:
  template <class Number>
  Distinct(int64_t count, int64_t bound, const Number &number) {
    // A bit for each possible number, unless there are few.
    if (count < bound / kBits) {
      for (int64_t at = 0; at < count; ++at)
        numbers.push_back(number(at));
      std::ranges::sort(numbers);
      numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
      return;
    }
    words_.resize(bound / kBits + 1);
    for (int64_t at = 0; at < count; ++at)
      words_[number(at) / kBits].bits |= uint64_t{1} << number(at) % kBits;
    for (int64_t index = 0; index < std::ssize(words_); ++index) {
      words_[index].before = std::ssize(numbers);
      for (uint64_t bits = words_[index].bits; bits != 0; bits &= bits - 1)
        numbers.push_back(index * kBits + std::countr_zero(bits));
    }
  }

  int64_t positionOf(int64_t number) const {
    if (words_.empty())
      return std::ranges::lower_bound(numbers, number) - numbers.begin();
    auto [bits, before] = words_[number / kBits];
    return before + std::popcount(bits & ((uint64_t{1} << number % kBits) - 1));
  }

  List numbers;

private:
  static constexpr int64_t kBits = 64;
  struct Word {
    uint64_t bits;
    int64_t before;
  };
  std::vector<Word> words_;
};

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
  HostCopy columns(context, *pattern.columns());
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
  HostCopy columns(context, *pattern.columns());
  HostCopy offsets(context, *pattern.offsets(context));
  List rows;
  List entries;
  List ends = {0};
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
  HostCopy index(context, call.index());
  int64_t size = Division::of(call.division()).total;
  int64_t before = startsOf(Ranks::all().allGather(index.size))[Ranks::all().rank()];
  for (int64_t at = 0; at < index.size; ++at)
    if (index[at] < -size || index[at] >= size)
      fail(describeBadIndex(before + at, index[at], size));
  auto rowOf = [&](int64_t at) { return index[at] + (index[at] < 0 ? size : 0); };
  Distinct named(index.size, size, rowOf);
  call.setRows(toTensor(context, named.numbers));
  call.setPositions(tabulate(context, DType::I64, call.index().shape(),
                             [&](int64_t at) { return named.positionOf(rowOf(at)); }));
}

PlannedExchange planExchange(Context &context, std::span<const int64_t> needed, int64_t ownRows) {
  Ranks &ranks = Ranks::all();
  Counts starts = startsOf(ranks.allGather(ownRows));
  Counts received(ranks.size());
  List atOwners(needed.size());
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

void execute(const ShardPlanRedivideCall &call) {
  Division from = Division::of(call.from());
  Division to = Division::of(call.to());
  auto overlaps = [](const Division &own, const Division &others) {
    Counts starts = startsOf(Ranks::all().allGather(others.length()));
    Counts counts(starts.size() - 1);
    for (size_t rank = 0; rank < counts.size(); ++rank)
      counts[rank] = std::max<int64_t>(
          std::min(own.last, starts[rank + 1]) - std::max(own.first, starts[rank]), 0);
    return counts;
  };
  if (from.total != to.total)
    fail("expected ", to.total, " rows, found ", from.total);
  Counts sent = overlaps(from, to);
  call.setPlan(make<Exchange>(sent, overlaps(to, from)));
}

} // namespace sparse_mlir::runtime
