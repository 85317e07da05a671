// What an op's record can say about it, so that no pass needs a list of ops.
#pragma once

#include "sparse-mlir/Support/DType.h"

#include "mlir/IR/OpDefinition.h"

namespace sparse_mlir::compiler {

using namespace mlir;

/// Op classes, or lists of them. The lists of a dialect's families are generated from its records.
template <class... Ops>
struct OpList {};

/// Calls `body` with an `OpList` for each family, or with a null op for each op.
template <class... Members, class Body>
void forEach(OpList<Members...>, Body body) {
  (body(Members()), ...);
}

template <class Op, class... Ops>
concept OneOf = (std::same_as<Op, Ops> || ...);

template <class Op, template <class> class Trait>
concept OpWith = Op::template hasTrait<Trait>();

/// The element types that an op takes.
enum class Domain : uint8_t { All, Numbers, Ordered, Inexact, Floats };
/// The element type of an elementwise result: the operands', their real part's, or `i1`.
enum class Yields : uint8_t { Same, Real, Flag };

/// On an op of `plan`: the operands whose references it takes over.
constexpr llvm::StringLiteral kConsumes = "runtime.consumes";

/// A type whose values the runtime counts references to.
template <class ConcreteType>
struct Counted : TypeTrait::TraitBase<ConcreteType, Counted> {};

LogicalResult verifyStrictly(Operation *op);

/// Refuses unknown attributes and unsupported types.
template <class ConcreteOp>
struct Strict : OpTrait::TraitBase<ConcreteOp, Strict> {
  static LogicalResult verifyTrait(Operation *op) { return verifyStrictly(op); }
};

#define SPARSE_OP_TRAIT(Name)                                                                      \
  template <class ConcreteOp>                                                                      \
  struct Name : OpTrait::TraitBase<ConcreteOp, Name> {}

/// One scalar function of broadcast operands. It needs no kernel: the code generator makes one.
SPARSE_OP_TRAIT(Elementwise);
/// Elementwise, and cheaper to compute again in a reader's kernel than to read from memory.
SPARSE_OP_TRAIT(Cheap);
/// On integers it fails if a divisor is 0, so no pass may skip an element.
SPARSE_OP_TRAIT(Dividing);
/// Like a call, it takes and gives values whole, with the types that the user wrote.
SPARSE_OP_TRAIT(WholeValues);

// Of `sparse`.

/// Its result depends on no stored value of an operand, only on sizes and seeds.
SPARSE_OP_TRAIT(FromSizes);
/// A sparse result has a pattern of its own, and not that of an operand.
SPARSE_OP_TRAIT(MakesPattern);
/// It reduces its first operand along `axes`.
SPARSE_OP_TRAIT(Reducing);

// Of `plan`.

/// Works on structure alone, and is worth doing once.
SPARSE_OP_TRAIT(Planning);
/// It has a gradient rule in `lib/Autodiff/Rules`, or the build fails.
SPARSE_OP_TRAIT(Differentiable);
/// Linear in each real or complex operand, unless it takes extremes or has an epilogue.
SPARSE_OP_TRAIT(Multilinear);
/// A product that `--precision=tf32` applies to.
SPARSE_OP_TRAIT(MayRoundToTf32);
/// Its region is the body of a generated kernel, and no place for passes.
SPARSE_OP_TRAIT(Generated);
/// Its only effect is to fail, so a second one on the same operands adds nothing.
SPARSE_OP_TRAIT(Assertion);
/// Gives its first operand back, if that has the right sizes.
SPARSE_OP_TRAIT(ChecksOperand);
/// A pattern that it gives has as many entries as its first operand.
SPARSE_OP_TRAIT(KeepsEntries);
/// No number that it gives is negative.
SPARSE_OP_TRAIT(GivesSizes);
/// Its results take no memory of their own, at least once fusion is done.
SPARSE_OP_TRAIT(SharesMemory);
/// Gives its result whatever its operands are, and at next to no cost.
SPARSE_OP_TRAIT(Trivial);
/// Sizes, constants and checks: what a drawing of the work leaves out.
SPARSE_OP_TRAIT(Bookkeeping);
/// It may talk to other ranks, so all ranks must run it equally often.
SPARSE_OP_TRAIT(OfRanks);

#undef SPARSE_OP_TRAIT

} // namespace sparse_mlir::compiler
