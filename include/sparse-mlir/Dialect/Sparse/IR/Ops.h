// The families that most passes need. The others are included where they are used.
#pragma once

#include "sparse-mlir/Dialect/ControlOps.h"
#include "sparse-mlir/Dialect/ElementwiseOps.h"
#include "sparse-mlir/Dialect/InternalOps.h"
#include "sparse-mlir/Dialect/KernelOps.h"
#include "sparse-mlir/Dialect/MathOps.h"
#include "sparse-mlir/Dialect/PlanOps.h"
#include "sparse-mlir/Dialect/StructureOps.h"
