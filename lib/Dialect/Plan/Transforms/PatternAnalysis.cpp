#include "PatternAnalysis.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// Forms can grow exponentially; a larger one is given up on.
constexpr size_t kMostAtoms = 128;

bool hasTermAround(const PatternForm &form, const std::set<int> &term) {
  return llvm::any_of(
      form, [&](const std::set<int> &other) { return std::ranges::includes(term, other); });
}

void addTerm(PatternForm &form, const std::set<int> &term) {
  if (hasTermAround(form, term))
    return;
  std::erase_if(form,
                [&](const std::set<int> &other) { return std::ranges::includes(other, term); });
  form.insert(term);
}

std::set<int> atomsOf(const PatternForm &form) {
  std::set<int> atoms;
  for (const std::set<int> &term : form)
    atoms.insert(term.begin(), term.end());
  return atoms;
}

PatternForm unite(PatternForm a, const PatternForm &b) {
  for (const std::set<int> &term : b)
    addTerm(a, term);
  return a;
}

PatternForm intersect(const PatternForm &a, const PatternForm &b) {
  PatternForm result;
  for (const std::set<int> &left : a)
    for (std::set<int> term : b) {
      term.insert(left.begin(), left.end());
      addTerm(result, term);
    }
  return result;
}

} // namespace

bool PatternAnalysis::isInside(const PatternForm &a, const PatternForm &b) {
  return llvm::all_of(a, [&](const std::set<int> &term) { return hasTermAround(b, term); });
}

PatternForm PatternAnalysis::opaque(Value value) {
  auto [entry, isNew] = byValue_.try_emplace(value, atoms_.size());
  if (isNew)
    atoms_.push_back({value});
  return {{entry->second}};
}

PatternForm PatternAnalysis::transposeOf(const PatternForm &form,
                                         std::vector<int64_t> permutation) {
  if (form.size() == 1 && form.begin()->size() == 1)
    if (Atom inner = atoms_[*form.begin()->begin()]; !inner.value) {
      for (int64_t &axis : permutation)
        axis = inner.permutation[axis];
      return transposeOf(inner.transposed, permutation);
    }
  if (llvm::is_sorted(permutation))
    return form;
  auto [entry, isNew] = byTranspose_.try_emplace({form, permutation}, atoms_.size());
  if (isNew)
    atoms_.push_back({{}, form, permutation, sizeOf(form)});
  return {{entry->second}};
}

size_t PatternAnalysis::sizeOf(const PatternForm &form) const {
  size_t size = 0;
  for (const std::set<int> &term : form)
    for (int index : term)
      size += atoms_[index].size;
  return size;
}

bool PatternAnalysis::isMadeAnyway(const Atom &atom) const {
  if (!atom.value)
    return llvm::all_of(atomsOf(atom.transposed),
                        [&](int inner) { return isMadeAnyway(atoms_[inner]); });
  Operation *op = atom.value.getDefiningOp();
  return !op || isa<PatternOp, RefineOp>(op) || llvm::any_of(op->getResults(), [](Value result) {
    return !isPattern(result.getType()) && !result.use_empty();
  });
}

PatternForm PatternAnalysis::infer(Value value) {
  Operation *op = ownerOf(value);
  auto operand = [&](unsigned index) { return of(op->getOperand(index)); };
  PatternForm form;
  if (op->hasTrait<ChecksOperand>()) {
    form = operand(0);
  } else if (isa<UnionOp>(op)) {
    form = unite(operand(0), operand(1));
  } else if (isa<IntersectOp>(op)) {
    form = intersect(operand(0), operand(1));
  } else if (auto transpose = dyn_cast<TransposePatternOp>(op)) {
    SmallVector<int64_t> permutation = toIntegers(transpose.getPermutation());
    form = transposeOf(operand(0), {permutation.begin(), permutation.end()});
  }
  if (form.empty() || sizeOf(form) > kMostAtoms)
    return opaque(value);
  // An atom that the form does without must still be made, if only to fail on bad data.
  std::set<int> kept = atomsOf(form);
  auto isSpared = [&](int atom) { return kept.contains(atom) || isMadeAnyway(atoms_[atom]); };
  if (isa<UnionOp, IntersectOp>(op) &&
      !(llvm::all_of(atomsOf(operand(0)), isSpared) && llvm::all_of(atomsOf(operand(1)), isSpared)))
    return opaque(value);
  return form;
}

bool PatternAnalysis::mentionsInside(const PatternForm &form, Operation *op) const {
  return llvm::any_of(form, [&](const std::set<int> &term) {
    return llvm::any_of(term, [&](int index) {
      const Atom &atom = atoms_[index];
      return atom.value ? isDefinedIn(atom.value, op) : mentionsInside(atom.transposed, op);
    });
  });
}

PatternForm PatternAnalysis::merge(const PatternForm &a, const PatternForm &b, Value target,
                                   Operation *owner) {
  return a == b && !mentionsInside(a, owner) ? a : opaque(target);
}

} // namespace sparse_mlir::compiler::plan
