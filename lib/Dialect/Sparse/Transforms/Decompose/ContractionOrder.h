// Chooses in which order the terms of an `einsum` are multiplied.
#pragma once

#include "Dialect/Sparse/IR/Equation.h"

namespace sparse_mlir::compiler::sparse {

/// What is known of a term before it is built.
struct Outline {
  Labels sparse, dense;
  /// A guess of its stored entries; 0 for a tensor.
  double entries = 0;

  bool isSparse() const { return entries > 0; }
  Labels labels() const { return sparse + dense; }
};

/// Takes terms out of the list, and puts their product at its end.
struct Contraction {
  /// Two terms; or two tensors, and a sparse term at whose entries alone they are multiplied.
  SmallVector<size_t, 3> terms;
  /// The labels that the output or a further term has, with those of the output first.
  Labels kept;

  template <class Term>
  void replaceTerms(SmallVector<Term> &list, Term product) const {
    SmallVector<Term> rest;
    for (auto [index, term] : llvm::enumerate(list))
      if (!llvm::is_contained(terms, index))
        rest.push_back(term);
    rest.push_back(std::move(product));
    list = std::move(rest);
  }
};

class ContractionOrder {
public:
  /// `operands` have no repeated labels, and their entries are not guessed yet.
  ContractionOrder(const Equation &equation, ArrayRef<Outline> operands, bool resultIsDense);

  /// The cheapest steps by the guessed sizes, or for many terms the cheapest one each time.
  SmallVector<Contraction> steps() const;
  /// Whether a tensor may span these labels. Those that are sparse anywhere must all be in one
  /// dense operand, or in a dense result.
  bool mayBeDense(const Labels &labels) const;

private:
  struct Candidate {
    Contraction step;
    Outline product;
    double cost = 0;
  };
  struct Path {
    SmallVector<Contraction> steps;
    double cost = 0;
  };

  double volumeOf(const Labels &labels) const;
  double elementsOf(const Outline &term) const;
  Candidate weigh(ArrayRef<Outline> terms, ArrayRef<size_t> chosen) const;
  SmallVector<Candidate> candidates(ArrayRef<Outline> terms) const;
  void search(const SmallVector<Outline> &terms, const Path &path, Path &best) const;

  const Equation &equation_;
  SmallVector<Outline> terms_;
  Labels sparseLabels_;
  /// The labels of each dense operand, and of a dense result.
  SmallVector<Labels> tensors_;
};

/// The labels of the output, then those of the terms that are not `chosen`.
Labels neededBeside(ArrayRef<Outline> terms, ArrayRef<size_t> chosen, const Labels &output);

} // namespace sparse_mlir::compiler::sparse
