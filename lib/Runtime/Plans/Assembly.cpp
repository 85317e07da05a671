#include "sparse-mlir/Runtime/Plans/Assembly.h"

#include "Contents.h"
#include "PatternArrays.h"

namespace sparse_mlir::runtime {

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
  const void *other = asker ? static_cast<const char *>(asker) + 1 : nullptr;
  Ref<Structure> first = identifyContents(context, offsets, asker, columns.elements());
  Ref<Structure> second = identifyContents(context, columns, other, shape.back());
  return first && second ? cachedWithPattern<Grouping>(
                               context, {"from_csr", first.get(), second.get(), shape}, build)
                         : build();
}

} // namespace sparse_mlir::runtime
