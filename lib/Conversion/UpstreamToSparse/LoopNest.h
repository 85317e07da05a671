// A nest of loops runs all its iterations at once: each scalar in it becomes a whole value.
#pragma once

#include "Emitter.h"

namespace sparse_mlir::compiler::upstream {

using Loops = SmallVector<unsigned, 4>;

/// A scalar in every iteration. It is sparse if it is absent in some.
struct Field {
  bool isSparse() const { return value && compiler::isSparse(value.getType()); }
  Type element() const { return importedElement(value.getType()); }

  Value value = {};
  /// The loop that runs along each dimension. The scalar does not depend on the others.
  Loops loops = {};
  /// The number, if it is known.
  Attribute constant = {};
  /// Whether it counts the iterations of its one loop.
  bool isIndex = false;
};

/// A set of iterations: those in which this field is stored. One that is not sparse means all.
using Support = Field;

class LoopNest {
public:
  using Function = function_ref<Value(ValueRange)>;

  LoopNest(Emitter &emit, Extents extents)
      : emit(emit), extents_(std::move(extents)), pinned_(extents_.size()) {}

  Loops allLoops() const { return llvm::to_vector<4>(llvm::seq<unsigned>(extents_.size())); }
  Extents extentsOf(ArrayRef<unsigned> loops) const;
  /// From now on `loop` has only the iteration `index`.
  void pin(unsigned loop, Value index) { pinned_[loop] = index; }

  Field indexOf(unsigned loop);
  Field constant(Attribute number, Type element);
  /// The element of `value` that `map` names.
  Field read(Value value, AffineMap map);

  /// With a dimension for each of `loops`, in their order.
  Value stretched(const Field &field, ArrayRef<unsigned> loops);
  /// The same as a tensor, or as a sparse value that stores all of a field that is not sparse.
  Value whole(const Field &field, ArrayRef<unsigned> loops, bool sparse);

  /// Applies `function` to tensors that hold `operands` in the iterations of `support`. Unless
  /// `usesAll`, its result may lack the dimensions of some.
  Field map(const Support &support, ArrayRef<Field> operands, Function function,
            bool usesAll = true);
  /// By the op of `sparse`: "add", "subtract" or "multiply".
  Field arithmetic(StringRef name, const Field &a, const Field &b);
  /// The product of `factors`, summed over all their loops but `kept`.
  Field contract(ArrayRef<Field> factors, const Loops &kept, bool sparse);

  Support intersection(const Support &a, const Support &b);
  Support unionOf(const Support &a, const Support &b);
  /// `b` is sparse.
  Support difference(const Support &a, const Support &b);
  /// Where `flags` is stored and true.
  Support where(const Field &flags);
  /// Absent in every iteration.
  Field nowhere(Type element);

  Emitter &emit;

private:
  Field evaluate(AffineExpr expression);
  /// Ready to broadcast against a value that has `loops`.
  Value aligned(const Field &field, ArrayRef<unsigned> loops);
  Field onesAt(const Support &support, Type element);

  Extents extents_;
  SmallVector<Value> pinned_;
};

/// The loops of all `fields`, in an order that spares the largest a transposition.
Loops loopsOf(ArrayRef<Field> fields);

} // namespace sparse_mlir::compiler::upstream
