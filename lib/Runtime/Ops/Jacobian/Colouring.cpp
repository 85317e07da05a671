// The plan by which one product for each colour gives all entries of a matrix.
#include "ColumnColours.h"
#include "Runtime/Plans/PatternArrays.h"
#include "sparse-mlir/Kernels/Selection/Copy.h"
#include "sparse-mlir/Runtime/Calls/Jacobian.h"
#include "sparse-mlir/Runtime/Core/Run.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"
#include "sparse-mlir/Support/Progression.h"

namespace sparse_mlir::runtime {

/// See `plan.colour`.
class Colouring final : public Plan {
public:
  /// The elements that are kept of a colour's product, and where they start among those of all.
  struct Class {
    Ref<Grouping> kept;
    int64_t first;
  };

  int64_t bytes() const override {
    int64_t total = ofColumns->bytes() + ofRows->bytes() + order->bytes();
    for (const Class &each : classes)
      total += each.kept->bytes();
    return total;
  }

  Ref<Tensor> ofColumns, ofRows;
  int64_t columnColours = 0;
  std::vector<Class> classes;
  Ref<Grouping> order;
};

namespace {

HostRows downloadRows(Context &context, Context &host, const Pattern &pattern) {
  HostRows rows(host, pattern.rowCount(), pattern.columnCount(), pattern.nnz());
  PatternArrays arrays = PatternArrays::of(context, pattern, DType::I64, true);
  arrays.offsets->download(context, rows.offsets.data());
  arrays.columns->download(context, rows.columns.data());
  return rows;
}

/// The length above which a row is better found on its own. The longest row that stays takes as
/// many colours as it has entries, and each that goes takes at most one backward pass.
int64_t longestRowByColumns(Context &host, const HostRows &rows) {
  constexpr int64_t kPassesPerRow = 3;
  int64_t best = rows.longest();
  HostArray<int64_t> rowsOfLength(host, best + 1);
  for (int64_t row = 0; row < rows.rowCount; ++row)
    ++rowsOfLength[rows[row].size()];
  for (int64_t length = best, least = best, longer = 0; length >= 0; --length) {
    if (int64_t passes = length + kPassesPerRow * longer; passes < least) {
      least = passes;
      best = length;
    }
    longer += rowsOfLength[length];
  }
  return best;
}

Ref<Grouping> uploadGrouping(Context &context, std::span<const int64_t> keys, int64_t groupCount) {
  int64_t count = std::ssize(keys);
  Ref<Tensor> wide = Tensor::upload(context, DType::I64, {count}, keys.data());
  return make<Grouping>(
      withIndexType(context, *wide, context.indexTypeFor(std::max(count, groupCount))), groupCount);
}

/// Lays the colours' products end to end. One that is mostly entries is kept whole.
void layOut(Context &context, Context &host, const HostRows &rows, const ColumnColours &ofColumns,
            const ColumnColours &ofRows, Colouring &plan) {
  auto forEachEntry = [&](const auto &visit) {
    for (int64_t row = 0; row < rows.rowCount; ++row)
      for (int64_t column : rows[row])
        if (int32_t colour = ofRows.colours[row]; colour != ColumnColours::kNone)
          visit(colour, column);
        else
          visit(ofColumns.colours[column], row);
  };
  int64_t count = ofColumns.count + ofRows.count;
  HostArray<int64_t> entries(host, count);
  HostArray<int64_t> firsts(host, count + 1);
  forEachEntry([&](int32_t colour, int64_t) { ++entries[colour]; });
  auto lengthOf = [&](int64_t colour) {
    return colour < ofColumns.count ? rows.rowCount : rows.columnCount;
  };
  auto isWhole = [&](int64_t colour) { return 2 * entries[colour] > lengthOf(colour); };
  for (int64_t colour = 0; colour < count; ++colour)
    firsts[colour + 1] = firsts[colour] + (isWhole(colour) ? lengthOf(colour) : entries[colour]);

  HostArray<int64_t> kept(host, firsts.back());
  HostArray<int64_t> places(host, std::ssize(rows.columns));
  HostArray<int64_t> placed(host, count);
  int64_t entry = 0;
  forEachEntry([&](int32_t colour, int64_t element) {
    int64_t place = firsts[colour] + (isWhole(colour) ? element : placed[colour]++);
    kept[place] = element;
    places[entry++] = place;
  });
  plan.order = uploadGrouping(context, places, firsts.back());
  for (int64_t colour = 0; colour < count; ++colour) {
    int64_t length = lengthOf(colour);
    plan.classes.push_back(
        {isWhole(colour)
             ? make<Grouping>(Shape{length}, length, length, Ref<Tensor>(), Ref<Tensor>())
             : uploadGrouping(context, kept.subspan(firsts[colour], entries[colour]), length),
         firsts[colour]});
  }
}

Ref<Colouring> colour(const PlanColourCall &call) {
  Context &context = call.context();
  std::optional<Context> cpu;
  Context &host = context.isHost() ? context : cpu.emplace(Device::open("cpu"));
  auto poll = [&] { call.run().failIfInterrupted(); };
  HostRows rows = downloadRows(context, host, call.pattern());
  int64_t longest = call.byRows() ? longestRowByColumns(host, rows) : rows.longest();
  ColumnColours ofColumns = colourColumns(host, rows, rows.transposed(host, 0, longest), poll);
  HostRows longRows = rows.transposed(host, longest, INT64_MAX);
  ColumnColours ofRows =
      colourColumns(host, longRows, longRows.transposed(host, 0, INT64_MAX), poll);
  for (int32_t &colour : ofRows.colours)
    colour += colour == ColumnColours::kNone ? 0 : ofColumns.count;

  auto plan = make<Colouring>();
  plan->ofColumns =
      Tensor::upload(context, DType::I32, {rows.columnCount}, ofColumns.colours.data());
  plan->ofRows = Tensor::upload(context, DType::I32, {rows.rowCount}, ofRows.colours.data());
  plan->columnColours = ofColumns.count;
  layOut(context, host, rows, ofColumns, ofRows, *plan);
  return plan;
}

} // namespace

void execute(const PlanColourCall &call) {
  PlanKey key{"colouring", &call.pattern(), nullptr, {call.byRows()}};
  const Colouring &plan =
      call.setPlan(call.context().plans().get<Colouring>(key, [&] { return colour(call); }));
  call.setOfColumns(plan.ofColumns);
  call.setOfRows(plan.ofRows);
  call.setColumnCount(plan.columnColours);
  call.setCount(std::ssize(plan.classes));
  call.setSize(plan.order->groupCount);
  call.setOrder(plan.order);
}

void execute(const ColourClassCall &call) {
  const std::vector<Colouring::Class> &classes = call.plan().classes;
  if (call.colour() >= std::ssize(classes))
    fail("there is no colour ", call.colour(), " among ", classes.size());
  const auto &[kept, first] = classes[call.colour()];
  call.setKept(kept);
  call.setRange({first, kept->memberCount});
}

void execute(const WriteRangeCall &call) {
  const Tensor &part = call.part();
  Shape bounds = call.range();
  if (bounds.rank() != 2 || bounds[1] != part.elements())
    fail("cannot write ", part.elements(), " elements to the range ", bounds);
  Progression range = Progression{bounds[0], bounds[1], 1}.within(call.base().elements());
  const Tensor &result = call.setResult(call.reuseOrCopy(call.base()));
  kernels::StridedCopy copy{{part.array().as<char>(), 0, 0},
                            {result.array().as<char>() + range.first * sizeOf(part.dtype()), 0, 0},
                            1,
                            part.bytes()};
  if (range.count > 0)
    call.kernels<kernels::CopyKernels>().copy(call.stream(), 1, {&copy, 1});
}

} // namespace sparse_mlir::runtime
