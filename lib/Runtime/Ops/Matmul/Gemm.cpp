#include "sparse-mlir/Kernels/Matmul/Gemm.h"

#include "Products.h"
#include "sparse-mlir/Runtime/Calls/Matmul.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {
namespace {

/// An operand as it is multiplied, that is, after its flag has swapped its last two dimensions.
struct Matrices {
  Matrices(const Tensor &tensor, bool isTransposed)
      : tensor(tensor), isTransposed(isTransposed), batch(batchOf(tensor.shape())),
        rows(tensor.shape()[tensor.rank() - (isTransposed ? 1 : 2)]),
        columns(tensor.shape()[tensor.rank() - (isTransposed ? 2 : 1)]) {}

  Shape shape() const { return batch + Shape{rows, columns}; }

  /// The operand broadcast to `commonBatch`, which copies it only if a part of its batch stretches.
  /// Valid until the current op ends.
  kernels::GemmOperand under(Context &context, const Shape &commonBatch) const {
    kernels::GemmOperand operand{tensor.data(), 0, isTransposed ? 1 : columns,
                                 isTransposed ? rows : 1};
    if (batch.elements() == 1)
      return operand;
    Shape stretched = commonBatch + tensor.shape().from(batch.rank());
    operand.data = context.keep(broadcastTo(context, tensor, stretched)).data();
    operand.batchStride = rows * columns;
    return operand;
  }

  const Tensor &tensor;
  bool isTransposed;
  Shape batch;
  int64_t rows;
  int64_t columns;
};

} // namespace

void execute(const GemmCall &call) {
  Context &context = call.context();
  Matrices lhs(call.lhs(), call.transposeLhs());
  Matrices rhs(call.rhs(), call.transposeRhs());
  Shape batch = checkGemm(lhs.shape(), rhs.shape());
  Shape resultShape = batch + Shape{lhs.rows, rhs.columns};
  kernels::Epilogue epilogue = epilogueOf(context, call.bias(), call.relu(), resultShape);
  const Tensor &result = call.setResult(context.allocate(lhs.tensor.dtype(), resultShape));
  if (result.elements() == 0)
    return;
  kernels::GemmProblem problem{.batch = batch.elements(),
                               .rows = lhs.rows,
                               .columns = rhs.columns,
                               .depth = lhs.columns,
                               .lhs = lhs.under(context, batch),
                               .rhs = rhs.under(context, batch),
                               .epilogue = epilogue,
                               .result = result.array(),
                               .allowsTf32 = call.allowsTf32()};
  // A batch of matrices times one matrix is one tall product.
  if (rhs.batch.elements() == 1 && !lhs.isTransposed)
    problem.rows *= std::exchange(problem.batch, 1);
  call.kernels<kernels::GemmKernels>().multiply(call.stream(), problem);
}

void execute(const GemmWithCall &call) {
  Context &context = call.context();
  Matrices lhs(call.lhs(), false);
  Matrices rhs(call.rhs(), call.transposeRhs());
  checkGemm(lhs.shape(), rhs.shape());
  const Tensor &other = call.other();
  Shape shape = broadcast(Shape{lhs.rows, rhs.columns}, other.shape());
  // A `?` that turns out to be 1 is stretched. Otherwise this copies nothing.
  auto stretched = [&](const Tensor &tensor, const Shape &to) -> const Tensor & {
    return context.keep(broadcastTo(context, tensor, to));
  };
  auto factor = [&](const Matrices &given, int64_t rows, int64_t columns) {
    Shape stored = given.isTransposed ? Shape{columns, rows} : Shape{rows, columns};
    return Matrices(stretched(given.tensor, stored), given.isTransposed).under(context, {});
  };
  const Tensor &result =
      call.setResult(call.gates() ? context.allocate(other.dtype(), shape)
                                  : call.reuseOrAllocate(other.dtype(), shape, {&other}));
  if (result.elements() == 0)
    return;
  kernels::GemmProblem problem{.batch = 1,
                               .rows = shape[0],
                               .columns = shape[1],
                               .depth = lhs.columns,
                               .lhs = factor(lhs, shape[0], lhs.columns),
                               .rhs = factor(rhs, lhs.columns, shape[1]),
                               .epilogue = epilogueOf(context, call.bias(), call.relu(), shape),
                               .result = result.array(),
                               .allowsTf32 = call.allowsTf32()};
  (call.gates() ? problem.gate : problem.addend) = stretched(other, shape).data();
  call.kernels<kernels::GemmKernels>().multiply(call.stream(), problem);
}

} // namespace sparse_mlir::runtime
