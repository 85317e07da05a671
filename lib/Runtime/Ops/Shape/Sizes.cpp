// The ops that the host does alone: constants, arithmetic on sizes, and checks of sizes.
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Ops/Selection/Ranges.h"
#include "sparse-mlir/Runtime/Calls/Shape.h"
#include "sparse-mlir/Runtime/Core/Run.h"
#include "sparse-mlir/Support/Progression.h"

namespace sparse_mlir::runtime {
namespace {

/// `sizes` with its one -1, if any, set so that it holds the elements of `shape`.
Shape inferSizes(const Shape &shape, const Shape &sizes) {
  Shape inferred = sizes;
  auto open = static_cast<int>(std::ranges::find(sizes, -1) - sizes.begin());
  if (open < sizes.rank())
    inferred[open] = 1;
  if (std::ranges::any_of(inferred, [](int64_t size) { return size < 0; }))
    fail("one size may be -1, and no other can be negative, but the sizes are ", sizes);
  if (open < sizes.rank() && inferred.elements() == 0)
    fail("cannot tell the '?' of ", sizes, " when another size is 0; give the sizes");
  if (open < sizes.rank())
    inferred[open] = shape.elements() / inferred.elements();
  if (inferred.elements() != shape.elements())
    fail("cannot reshape ", shape, " (", shape.elements(), " elements) to ", sizes);
  return inferred;
}

} // namespace

void execute(const ConstantCall &call) { call.setResult(call.run().program().constant(call)); }

void execute(const ShapeCall &call) { call.setResult(shapeOf(call.input())); }

void execute(const MakeShapeCall &call) {
  Shape sizes(call.sizes());
  for (std::span picks = call.picks(); picks.size() >= 3; picks = picks.subspan(3)) {
    Shape source = call.sources()[static_cast<int>(picks[1])];
    if (picks[2] >= source.rank())
      fail("needs more than ", source.rank(), " sizes");
    if (int64_t &size = sizes[static_cast<int>(picks[0])]; size == 1)
      size = source[static_cast<int>(picks[2])];
  }
  call.setResult(Tensor::ofIntegers(sizes, call.resultType().shape.rank()));
}

void execute(const CountElementsCall &call) { call.setResult(call.shape().elements()); }

void execute(const AddSizesCall &call) {
  int64_t sum = 0;
  for (int64_t size : call.sizes())
    sum = addSizes(sum, size);
  call.setResult(sum);
}

void execute(const InferSizesCall &call) { call.setResult(inferSizes(call.shape(), call.sizes())); }

void execute(const ReshapeCall &call) {
  call.setResult(call.input().reshaped(inferSizes(call.input().shape(), call.shape())));
}

void execute(const RefineCall &call) {
  checkDeclared(shapeOf(call.input()), Shape(call.sizes()));
  call.setResult(&call.input());
}

void execute(const CheckShapeCall &call) {
  checkExpected(shapeOf(call.input()), call.shape(), call.what());
  call.setResult(&call.input());
}

void execute(const CheckFitsCall &call) {
  checkFits(call.input().shape(), call.pattern().shape());
  call.setResult(&call.input());
}

void execute(const CheckSizesCall &call) {
  using enum CheckSizesCall::Rule;
  OperandRange<Shape> shapes = call.shapes();
  auto heads = static_cast<int>(call.headDims());
  auto sizes = [&](int index) { return checkedSizes(shapes[index]); };
  auto factor = [&](int index, int headRank) {
    Shape shape = sizes(index);
    if (shape.rank() < 2 + headRank)
      fail("a factor has too few dimensions");
    return shape;
  };
  switch (call.rule()) {
  case Elementwise:
    for (Shape all; const Shape &shape : shapes)
      all = broadcast(all, checkedSizes(shape));
    return;
  case Broadcast:
    return checkStretches(sizes(0), sizes(1));
  case Refine:
    return checkDeclared(sizes(0), shapes[1]);
  case CheckShape:
    return checkExpected(sizes(0), sizes(1), call.what().value_or(""));
  case CheckFits:
    return checkFits(sizes(0), sizes(1));
  case ReadAt:
    return checkReadable(sizes(0), sizes(1));
  case Patterns:
    return checkEqualPatterns(sizes(0), sizes(1));
  case Join:
    for (const Shape &shape : shapes) {
      if (call.axis() >= shape.rank() || shape.rank() != shapes[0].rank())
        fail("the parts differ in rank, or lack the axis");
      requireJoinable(sizes(0), checkedSizes(shape), static_cast<int>(call.axis()));
    }
    return;
  case Gemm:
    checkGemm(factor(0, heads), factor(1, heads));
    return;
  case Spmm:
    checkSpmm(factor(0, heads), factor(1, heads), heads);
    return;
  case Sddmm:
    checkSddmm(factor(0, 0), factor(1, heads), factor(2, heads), heads);
  }
}

} // namespace sparse_mlir::runtime
