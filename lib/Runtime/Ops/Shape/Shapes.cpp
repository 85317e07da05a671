// Ops that the host does alone: sizes, views, and taking sparse values apart.
#include "Runtime/Core/SizeChecks.h"
#include "sparse-mlir/Runtime/Core/Run.h"

namespace sparse_mlir::runtime {
namespace {

/// Unlike `Call::tensor`, it leaves sizes on the host.
Tensor &hostTensor(const Call &call, int index) {
  return static_cast<Tensor &>(call.operand(index));
}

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

SPARSE_RUNTIME_OP(constant) {
  call.setResult(0, call.run().program().constant(call.context(), call.site()));
}

SPARSE_RUNTIME_OP(shape) { call.setResult(0, Tensor::ofIntegers(call.shapeOf(0), 1)); }

SPARSE_RUNTIME_OP(nnz) {
  const Object &input = call.operand(0);
  const Pattern &pattern = input.kind() == Object::Kind::Sparse
                               ? *static_cast<const Sparse &>(input).pattern
                               : call.pattern(0);
  call.setResult(0, Tensor::ofIntegers({pattern.nnz()}, 0));
}

SPARSE_RUNTIME_OP(make_shape) {
  Shape sizes(call.integers("sizes"));
  std::span picks = call.integers("picks");
  for (; picks.size() >= 3; picks = picks.subspan(3)) {
    Shape source = hostTensor(call, static_cast<int>(picks[1])).integers(call.context());
    if (picks[2] >= source.rank())
      fail("needs more than ", source.rank(), " sizes");
    if (int64_t &size = sizes[static_cast<int>(picks[0])]; size == 1)
      size = source[static_cast<int>(picks[2])];
  }
  call.setResult(0, Tensor::ofIntegers(sizes, call.resultType(0).shape.rank()));
}

SPARSE_RUNTIME_OP(count_elements) {
  call.setResult(0, Tensor::ofIntegers({call.sizes(0).elements()}, 0));
}

SPARSE_RUNTIME_OP(refine) {
  checkDeclared(call.shapeOf(0), Shape(call.integers("sizes")));
  call.setResult(0, &call.operand(0));
}

SPARSE_RUNTIME_OP(check_shape) {
  checkExpected(call.shapeOf(0), call.sizes(1), call.text("what"));
  call.setResult(0, &call.operand(0));
}

SPARSE_RUNTIME_OP(check_fits) {
  checkFits(call.shapeOf(0), call.pattern(1).shape());
  call.setResult(0, &call.operand(0));
}

SPARSE_RUNTIME_OP(reshape) {
  Shape shape = inferSizes(call.shapeOf(0), hostTensor(call, 1).integers(call.context()));
  call.setResult(0, hostTensor(call, 0).reshaped(shape));
}

SPARSE_RUNTIME_OP(infer_sizes) {
  Shape sizes = inferSizes(call.sizes(0), hostTensor(call, 1).integers(call.context()));
  call.setResult(0, Tensor::ofIntegers(sizes, 1));
}

SPARSE_RUNTIME_OP(pattern) { call.setResult(0, static_cast<Sparse &>(call.operand(0)).pattern); }

SPARSE_RUNTIME_OP(values) { call.setResult(0, static_cast<Sparse &>(call.operand(0)).values); }

SPARSE_RUNTIME_OP(with_values) {
  auto sparse = make<Sparse>(&call.pattern(0), &call.tensor(1));
  // A result leaves with the arrays of its layout.
  if (call.resultType(0).layout == Layout::Csr)
    sparse->pattern->offsets(call.context());
  else
    sparse->pattern->rows(call.context());
  call.setResult(0, sparse);
}

} // namespace sparse_mlir::runtime
