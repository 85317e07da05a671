#include "ContractionOrder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

// Guesses for what types leave open: a sparse dimension counts nodes, and a dense one features.
constexpr double kSparseSize = 1e5;
constexpr double kDenseSize = 64;
constexpr double kEntriesInARow = 16;

// Costs, in multiplications of a sparse kernel.
constexpr double kDenseMultiplication = 0.125;
constexpr double kWrittenElement = 2;
constexpr double kMovedEntry = 8;
/// For a tensor that `mayBeDense` rules out. There is always a way without one.
constexpr double kForbidden = 1e200;

/// Up to this many terms, every order is tried.
constexpr size_t kMostTermsSearched = 6;

/// Whether `masked_matmul` can give the product of two tensors at the entries of `mask`.
bool canSample(const Outline &lhs, const Outline &rhs, const Outline &mask, const Labels &kept) {
  Labels rows = without(lhs.dense, rhs.dense);
  Labels columns = without(rhs.dense, lhs.dense);
  return !rows.empty() && !columns.empty() && hasAll(mask.sparse, rows + columns) &&
         hasAll(lhs.dense + rhs.dense, mask.sparse) &&
         !hasAll(kept + mask.labels(), common(lhs.dense, rhs.dense));
}

} // namespace

Labels neededBeside(ArrayRef<Outline> terms, ArrayRef<size_t> chosen, const Labels &output) {
  Labels needed = output;
  for (auto [index, term] : llvm::enumerate(terms))
    if (!llvm::is_contained(chosen, index))
      needed = merged(needed, term.labels());
  return needed;
}

ContractionOrder::ContractionOrder(const Equation &equation, ArrayRef<Outline> operands,
                                   bool resultIsDense)
    : equation_(equation), terms_(operands) {
  for (const Outline &operand : operands) {
    sparseLabels_ = merged(sparseLabels_, operand.sparse);
    if (!operand.isSparse())
      tensors_.push_back(operand.dense);
  }
  tensors_.push_back(resultIsDense ? equation.output : Labels());
  for (auto [index, term] : llvm::enumerate(terms_)) {
    Labels needed = neededBeside(operands, index, equation.output);
    double longest = 1;
    for (Label label : term.sparse)
      longest = std::max(longest, volumeOf({label}));
    // Labels that one operand has alone are summed before any product.
    term.sparse = common(term.sparse, needed);
    term.dense = common(term.dense, needed);
    if (term.isSparse())
      term.entries = std::min(kEntriesInARow * longest, volumeOf(term.sparse));
  }
}

bool ContractionOrder::mayBeDense(const Labels &labels) const {
  return llvm::any_of(tensors_, [&](const Labels &tensor) {
    return hasAll(tensor, common(labels, sparseLabels_));
  });
}

double ContractionOrder::volumeOf(const Labels &labels) const {
  // The bound keeps every cost finite, and below `kForbidden`.
  constexpr double kLargest = 1e40;
  double volume = 1;
  for (Label label : labels) {
    int64_t size = equation_.sizes.at(label);
    double guess = has(sparseLabels_, label) ? kSparseSize : kDenseSize;
    volume = std::min(kLargest, volume * (size == kAnySize ? guess : std::max<double>(size, 1)));
  }
  return volume;
}

double ContractionOrder::elementsOf(const Outline &term) const {
  return std::max(term.entries, 1.0) * volumeOf(term.dense);
}

ContractionOrder::Candidate ContractionOrder::weigh(ArrayRef<Outline> terms,
                                                    ArrayRef<size_t> chosen) const {
  Contraction step{{chosen.begin(), chosen.end()}, neededBeside(terms, chosen, equation_.output)};
  // All multiplications, before any sum, as if they were a term.
  Outline all;
  for (size_t index : chosen) {
    const Outline &term = terms[index];
    if (all.isSparse() && term.isSparse()) {
      double keys =
          std::min(volumeOf(common(all.sparse, term.sparse)), std::max(all.entries, term.entries));
      all.entries *= term.entries / keys * volumeOf(common(all.dense, term.sparse)) *
                     volumeOf(common(all.sparse, term.dense));
    } else {
      all.entries += term.entries;
    }
    all.sparse = merged(all.sparse, term.sparse);
    all.dense = without(merged(all.dense, term.dense), all.sparse);
  }
  Outline product{common(all.sparse, step.kept), common(all.dense, step.kept)};
  product.entries = std::min(all.entries, volumeOf(product.sparse));

  double cost = elementsOf(all) * (all.isSparse() ? 1 : kDenseMultiplication) +
                kWrittenElement * elementsOf(product);
  if (!all.isSparse() && !mayBeDense(product.dense))
    cost += kForbidden;
  // A sum that is not along a term's last sparse labels takes a transpose.
  for (size_t index : chosen)
    if (const Outline &term = terms[index];
        !term.sparse.starts_with(common(term.sparse, step.kept)))
      cost += kMovedEntry * elementsOf(term);
  return {step, product, cost};
}

SmallVector<ContractionOrder::Candidate>
ContractionOrder::candidates(ArrayRef<Outline> terms) const {
  SmallVector<Candidate> found;
  for (size_t rhs = 1; rhs < terms.size(); ++rhs)
    for (size_t lhs = 0; lhs < rhs; ++lhs) {
      found.push_back(weigh(terms, {lhs, rhs}));
      if (terms[lhs].isSparse() || terms[rhs].isSparse())
        continue;
      Labels kept = found.back().step.kept;
      for (auto [index, mask] : llvm::enumerate(terms))
        if (canSample(terms[lhs], terms[rhs], mask, kept))
          found.push_back(weigh(terms, {lhs, rhs, index}));
    }
  llvm::sort(found, [](const Candidate &a, const Candidate &b) {
    return a.cost != b.cost ? a.cost < b.cost : a.step.terms < b.step.terms;
  });
  return found;
}

void ContractionOrder::search(const SmallVector<Outline> &terms, const Path &path,
                              Path &best) const {
  if (terms.size() == 1) {
    best = path;
    return;
  }
  for (const Candidate &candidate : candidates(terms)) {
    Path longer{path.steps, path.cost + candidate.cost};
    if (longer.cost >= best.cost)
      return;
    longer.steps.push_back(candidate.step);
    SmallVector<Outline> rest = terms;
    candidate.step.replaceTerms(rest, candidate.product);
    search(rest, longer, best);
    if (terms.size() > kMostTermsSearched)
      return;
  }
}

SmallVector<Contraction> ContractionOrder::steps() const {
  Path best{{}, std::numeric_limits<double>::infinity()};
  search(terms_, {}, best);
  return best.steps;
}

} // namespace sparse_mlir::compiler::sparse
