#pragma once

#include "sparse-mlir/Dialect/Runtime/IR/Ops.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DECL
#include "sparse-mlir/Dialect/Passes.h.inc"

} // namespace sparse_mlir::compiler
