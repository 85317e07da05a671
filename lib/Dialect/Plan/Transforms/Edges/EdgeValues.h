// Decides which tensors of edges x features are stored, and which are computed again wherever they
// are needed.
#pragma once

#include "Dialect/Plan/Transforms/Invariance.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler::plan {

/// What an op does in a function on edges.
enum class EdgeStep : uint8_t {
  None,
  /// Gives each edge a row of a table.
  Gather,
  /// Elementwise.
  Map,
  /// Changes no number, if sizes that the types leave open turn out to be equal.
  Pass,
  /// Combines the edges of each segment.
  Segment,
  /// Sums over features or edges.
  Sum,
};

/// The operand with the table of a `Gather`, or with the edge values of another step but a `Map`.
OpOperand &dataOf(Operation *step);

/// Ops that a kernel computes for each edge, operands first, and the stored tensors that they read.
struct EdgeExpression {
  SetVector<Operation *> ops;
  /// Not the tables.
  SetVector<Value> stored;
  SetVector<Operation *> gathers;

  void add(const EdgeExpression &other);
  /// Whether a kernel can hold it, and so many outputs.
  bool fitsWith(size_t outputs) const;
  bool computes() const;
  /// Whether it does no more than SpMM or SDDMM does for an entry.
  bool isProduct() const;
};

class EdgeValues {
public:
  explicit EdgeValues(func::FuncOp function);

  EdgeStep stepOf(Operation *op) const { return steps_.lookup(op); }
  /// The ops whose results a kernel gives, in the order of the function.
  ArrayRef<Operation *> roots() const { return roots_; }
  /// The value on the edges that `root` stores or reduces.
  Value valueOf(Operation *root) const;
  EdgeExpression expressionOf(Operation *root);
  /// The root that writes what `root` reduces, if there is one. Only its kernel can give `root`.
  Operation *writerOf(Operation *root) const;
  /// The step that makes the numbers of `op`, which may only pass them on.
  Operation *makerOf(Operation *op) const;
  /// Whether the op's result is written whole, rather than reduced.
  bool isWritten(Operation *root) const { return stepOf(root) < EdgeStep::Segment; }

  /// The results of `Gather`, `Map` and `Pass` steps that depend on a gather and are stored, each
  /// with the op that needs it whole; that is null if the value would keep too much else alive.
  ArrayRef<std::pair<Operation *, Operation *>> storedValues() const { return storedValues_; }
  /// Whether it has, or may have, enough features for a kernel.
  bool isWide(Value value);
  /// Whether `operand` may have as many numbers as `value`, which is computed from it.
  bool isAsLarge(Value operand, Value value) {
    return rankOf(operand) == rankOf(value) && isWide(operand);
  }

  /// As `isAsLarge`, and the function makes it itself.
  bool isTemporary(Value operand, Value value);
  /// Given the checks in front of it.
  bool cannotFail(Operation *op);

  SizeAnalysis sizes;
  const Invariance invariance;

private:
  EdgeStep classify(Operation *op);
  void decide(Operation *op);
  void collect(Operation *op, EdgeExpression &expression);
  void collect(OpOperand &operand, EdgeExpression &expression);
  bool takesUnstored(OpOperand &use);
  bool keepsLittleAlive(Value value, const EdgeExpression &expression);
  int lastStretchOf(Value value, Block *block);

  DenseMap<Operation *, EdgeStep> steps_;
  /// A *stretch* of a block lasts from one op that makes a tensor to the next.
  DenseMap<Operation *, int> stretches_;
  DenseMap<std::pair<Value, Block *>, int> lastStretches_;
  DenseSet<Operation *> unstored_, writers_;
  SmallVector<Operation *> roots_;
  SmallVector<std::pair<Operation *, Operation *>> storedValues_;
};

} // namespace sparse_mlir::compiler::plan
