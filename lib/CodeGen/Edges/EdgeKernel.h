// The generators of kernels on edges, and what they share.
#pragma once

#include "CodeGen/Scalar/Lanes.h"
#include "sparse-mlir/Dialect/Plan/IR/Ops.h"
#include "sparse-mlir/Kernels/Edges/Ports.h"

namespace sparse_mlir::compiler {

/// A port, as the body of a `plan.edge_map` sees it.
struct BodyPort {
  kernels::EdgeRole role;
  /// An argument of the body, or what it yields.
  Value value;
  DType dtype;
  /// Null without one.
  Value plan;
  /// It is known to have one row for all edges.
  bool isParameter;
  bool hasBase;
};

SmallVector<BodyPort> portsOf(EdgeMapOp op);
/// Adds the values of the body's ops to those of its arguments.
void emitEdgeBody(Target &target, EdgeMapOp op, DenseMap<Value, Lanes> &values);
/// A step of a sum, a maximum or a minimum, in which a NaN wins.
llvm::Value *combine(Target &target, kernels::EdgeRole role, llvm::Value *known, llvm::Value *more);

/// LLVM IR for a `kernels::EdgeFunction`, for no processor in particular.
std::string emitHostEdgeKernel(EdgeMapOp op);
/// LLVM IR for NVPTX, in the form of `Kernels/Edges/Teams.h`.
std::string emitCudaEdgeKernel(EdgeMapOp op);

} // namespace sparse_mlir::compiler
