#include "sparse-mlir/Dialect/Plan/IR/Ops.h"

namespace sparse_mlir::compiler::plan {

bool Extent::operator==(const Extent &other) const {
  return constant == other.constant && std::ranges::is_permutation(atoms, other.atoms);
}

Extents constants(std::span<const int64_t> sizes) {
  return withConstants(unknown(static_cast<int>(sizes.size())), sizes);
}

Extents withConstants(Extents extents, std::span<const int64_t> sizes) {
  for (auto [extent, size] : llvm::zip(extents, sizes))
    if (size != kAnySize)
      extent = {size};
  return extents;
}

Extents withAxis(const Extents &extents, int64_t axis, ArrayRef<Extent> replacement) {
  return slice(extents, 0, axis) + replacement + slice(extents, axis + 1);
}

Extents permuted(const Extents &extents, ArrayAttr permutation) {
  Extents result;
  for (int64_t axis : toIntegers(permutation))
    result.push_back(extents[axis]);
  return result;
}

Extents operator+(Extents a, ArrayRef<Extent> b) {
  llvm::append_range(a, b);
  return a;
}

Extents slice(const Extents &extents, size_t first, size_t last) {
  return {extents.begin() + first, extents.begin() + std::min(last, extents.size())};
}

Extent join(Extent a, const Extent &b) {
  if (a.constant != 1 || b.constant != 1)
    return a.constant != 1 ? a : b;
  for (const SizeAtom &other : b.atoms)
    if (!llvm::is_contained(a.atoms, other))
      a.atoms.push_back(other);
  return a;
}

Extents join(const Extents &a, const Extents &b) {
  if (a.size() < b.size())
    return join(b, a);
  Extents joined = a;
  for (auto [extent, other] : llvm::zip(llvm::reverse(joined), llvm::reverse(b)))
    extent = join(extent, other);
  return joined;
}

bool isSurelyASize(const Extent &extent, ArrayRef<Extent> known) {
  return extent.constant >= 0 && llvm::all_of(extent.atoms, [&](const SizeAtom &atom) {
           Operation *source = atom.value.getDefiningOp();
           return atom.kind != SizeAtom::Kind::Element ||
                  (source && source->hasTrait<GivesSizes>()) ||
                  (isa_and_nonnull<SliceRangeOp>(source) && atom.index == 1) ||
                  llvm::any_of(known, [&](const Extent &size) {
                    return llvm::is_contained(size.atoms, atom);
                  });
         });
}

Extent SizeSource::side(Value plan, size_t index) {
  Extents sides = ofPlan(plan);
  return index < sides.size() ? sides[index] : Extent{kAnySize};
}

} // namespace sparse_mlir::compiler::plan
