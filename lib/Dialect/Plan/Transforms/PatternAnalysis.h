#pragma once

#include "sparse-mlir/Dialect/Plan/Transforms/FlowAnalysis.h"

#include <map>
#include <set>

namespace sparse_mlir::compiler::plan {

/// A pattern as a union of intersections of atoms, with no intersection inside another. Two
/// patterns that are equal by the laws of sets have the same form.
using PatternForm = std::set<std::set<int>>;

class PatternAnalysis final : public FlowAnalysis<PatternForm> {
public:
  PatternForm of(Value pattern) { return factOf(pattern); }
  /// Whether every position of `a` is surely in `b`.
  static bool isInside(const PatternForm &a, const PatternForm &b);

private:
  /// A pattern that nothing more is known about, or else the transpose of a form.
  struct Atom {
    Value value;
    PatternForm transposed = {};
    std::vector<int64_t> permutation = {};
    /// How many plain atoms it is written with.
    size_t size = 1;
  };

  bool tracks(Type type) const override { return isPattern(type); }
  PatternForm infer(Value value) override;
  PatternForm merge(const PatternForm &a, const PatternForm &b, Value target,
                    Operation *owner) override;
  PatternForm opaque(Value value) override;

  PatternForm transposeOf(const PatternForm &form, std::vector<int64_t> permutation);
  size_t sizeOf(const PatternForm &form) const;
  /// Whether it is given, or the op that makes it also serves the values.
  bool isMadeAnyway(const Atom &atom) const;
  bool mentionsInside(const PatternForm &form, Operation *op) const;

  std::vector<Atom> atoms_;
  DenseMap<Value, int> byValue_;
  std::map<std::pair<PatternForm, std::vector<int64_t>>, int> byTranspose_;
};

} // namespace sparse_mlir::compiler::plan
