#include "sparse-mlir/Runtime/Plans/Assembly.h"

#include "Contents.h"
#include "PatternArrays.h"

namespace sparse_mlir::runtime {
namespace {

/// Each operand of an op is watched for new contents on its own.
const void *secondOperandOf(const void *asker) {
  return asker ? static_cast<const char *>(asker) + 1 : nullptr;
}

} // namespace

GroupedPattern assembleCoo(Context &context, const Tensor &coords, const Shape &shape,
                           const void *asker) {
  auto build = [&] { return fromCoo(context, coords, shape); };
  Ref<Structure> contents = identifyContents(context, coords, asker, std::ranges::max(shape));
  return contents ? cachedWithPattern<Grouping>(context,
                                                {"from_coo", contents.get(), nullptr, shape}, build)
                  : build();
}

GroupedPattern assembleCsr(Context &context, const Tensor &offsets, const Tensor &columns,
                           const Shape &shape, const void *asker) {
  auto build = [&] { return fromCsr(context, offsets, columns, shape); };
  Ref<Structure> first = identifyContents(context, offsets, asker, columns.elements());
  Ref<Structure> second = identifyContents(context, columns, secondOperandOf(asker), shape.back());
  return first && second ? cachedWithPattern<Grouping>(
                               context, {"from_csr", first.get(), second.get(), shape}, build)
                         : build();
}

Ref<Pattern> assembleRanges(Context &context, const Tensor &starts, const Tensor &ends,
                            const Shape &shape, const void *asker) {
  auto build = [&] { return fromRanges(context, starts, ends, shape); };
  Ref<Structure> first = identifyContents(context, starts, asker);
  Ref<Structure> second = identifyContents(context, ends, secondOperandOf(asker));
  return first && second ? context.plans().get<Pattern>(
                               {"from_ranges", first.get(), second.get(), shape}, build)
                         : build();
}

} // namespace sparse_mlir::runtime
