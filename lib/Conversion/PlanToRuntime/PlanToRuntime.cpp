#include "sparse-mlir/Conversion/PlanToRuntime.h"

#include "KernelTable.h"
#include "sparse-mlir/Conversion/SparseToPlan.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Runtime/Transforms/PlanMemory.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

namespace sparse_mlir::compiler {
namespace {

/// Row-major and little-endian, with a byte for each `i1`.
std::string bytesOf(ElementsAttr attribute) {
  auto elements = dyn_cast<DenseIntOrFPElementsAttr>(attribute);
  if (!elements)
    fail("must list its elements as dense<...>");
  if (elements.getElementType().isInteger(1))
    return {elements.value_begin<bool>(), elements.value_end<bool>()};
  std::string bytes;
  for (int64_t copy = 0; copy < (elements.isSplat() ? elements.size() : 1); ++copy)
    bytes.append(elements.getRawData().begin(), elements.getRawData().end());
  return bytes;
}

NamedAttrList parametersOf(Operation *op, KernelTable &kernels) {
  if (auto fused = dyn_cast<FusedOp>(op))
    return kernels.add(fused);
  if (auto map = dyn_cast<EdgeMapOp>(op))
    return kernels.add(map);
  Builder builder(op);
  if (auto constant = dyn_cast<ConstantOp>(op))
    return NamedAttrList(
        {{"shape", builder.getI64ArrayAttr(constant.getValue().getShapedType().getShape())},
         {"bytes", builder.getStringAttr(bytesOf(constant.getValue()))}});
  return NamedAttrList(dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()));
}

Operation *callFor(GraphBuilder &builder, Operation *op, KernelTable &kernels, bool allowsTf32) {
  if (sparse::isDerivative(op) || isa<StopGradientOp, SurrogateOp, KnownRootOp>(op))
    fail("must be expanded by --sparse-autodiff first");
  auto calling = dyn_cast<CallingOp>(op);
  if (!calling || calling.getRuntimeCallee().empty())
    fail(op->hasTrait<Elementwise>() && calling ? "must be put in a region by --sparse-fuse first"
                                                : "has no call of the runtime to become");
  NamedAttrList parameters = parametersOf(op, kernels);
  if (allowsTf32 && op->hasTrait<MayRoundToTf32>())
    parameters.append("tf32", builder.getUnitAttr());
  return rt::CallOp::create(
      builder, op->getLoc(), op->getResultTypes(), calling.getRuntimeCallee(), op->getOperands(),
      parameters.empty() ? nullptr : parameters.getDictionary(op->getContext()),
      op->getAttrOfType<ArrayAttr>(kConsumes));
}

/// Null for an op that stays: a scalar one, control flow or a count of references.
Operation *convert(Operation *op, KernelTable &kernels, bool allowsTf32) {
  if (!isa_and_nonnull<PlanDialect, SparseDialect>(op->getDialect()) &&
      !isa<tensor::ExtractOp>(op) && !needsSplitting(op))
    return nullptr;
  GraphBuilder builder(op);
  auto as = [&]<class Op>(Op, GraphBuilder::Attributes attributes = {}) {
    return builder.build<Op>(op->getResultTypes(), op->getOperands(), attributes);
  };
  return TypeSwitch<Operation *, Operation *>(op)
      .Case([&](BoxOp box) { return as(rt::BoxOp(), {{"shape", box.getShape()}}); })
      .Case([&](tensor::ExtractOp) { return as(rt::UnboxOp()); })
      .Case([&](RequireOp check) {
        return as(rt::RequireOp(), {{"message", check.getMessageAttr()}});
      })
      .Case([&](CacheHasOp) { return as(rt::CacheHasOp()); })
      .Case([&](CacheGetOp) { return as(rt::CacheGetOp()); })
      .Default([&](Operation *) { return callFor(builder, op, kernels, allowsTf32); });
}

} // namespace

LogicalResult convertToRuntime(ModuleOp module, StringRef device, bool reuse, StringRef precision) {
  if (device != "cpu" && device != "cuda")
    return emitError(module.getLoc(), "unknown device '") << device << "'; expected cpu or cuda";
  if (precision != "full" && precision != "tf32")
    return emitError(module.getLoc(), "unknown precision '")
           << precision << "'; expected full or tf32";
  for (Operation &op : module.getOps())
    if (!isa<func::FuncOp>(op) || !op.removeAttr(kSplit))
      return op.emitOpError(
          "cannot be lowered: a graph holds only functions, split by --sparse-split");
  sparse::rememberMarks(module);
  // Any pass since --sparse-plan-memory, such as --cse, may have made its counts wrong.
  for (auto function : module.getOps<func::FuncOp>()) {
    rt::eraseReferenceCounts(function);
    rt::planMemory(function, reuse);
  }
  KernelTable kernels(module.getContext(), device == "cuda");
  Operation *current = module;
  try {
    forEachOp(module, [&](Operation *op) {
      if (Operation *converted = convert(current = op, kernels, precision == "tf32")) {
        op->replaceAllUsesWith(converted);
        op->erase();
      }
    });
  } catch (const Error &error) {
    return current->emitOpError(error.what());
  }
  module->setAttr(rt::kDevice, StringAttr::get(module.getContext(), device));
  return kernels.finish(module);
}

std::string describeLocation(Location location) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (!place)
    return "<unknown>";
  return concat(place.getFilename().str(), ":", place.getLine(), ":", place.getColumn());
}

StringRef sourceOpOf(Location location, StringRef fallback) {
  auto named = dyn_cast<NameLoc>(location);
  return named ? named.getName().getValue() : fallback;
}

} // namespace sparse_mlir::compiler
