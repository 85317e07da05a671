#include "KernelTable.h"

#include "CodeGen/Edges/EdgeKernel.h"
#include "CodeGen/Map/Kernel.h"
#include "sparse-mlir/Conversion/PlanToRuntime.h"
#include "sparse-mlir/Runtime/Core/Site.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/IR/Threading.h"

namespace sparse_mlir::compiler {

namespace {

bool isProduct(Block &body) {
  if (body.back().getNumOperands() != 1)
    return false;
  Value result = body.back().getOperand(0);
  auto product = result.getDefiningOp<MultiplyOp>();
  if (!product)
    return body.getNumArguments() == 1 && result == body.getArgument(0);
  return body.getNumArguments() == 2 && product.getX() != product.getY() &&
         llvm::all_of(product->getOperands(), llvm::IsaPred<BlockArgument>);
}

} // namespace

NamedAttrList KernelTable::add(FusedOp fused) {
  KernelBody body(fused);
  Kernel kernel{isForCuda_ ? emitCudaKernel(body) : emitHostKernel(body), 0, body.rank,
                fused->getLoc()};
  SmallVector<int64_t> depends, summedTo, joins;
  for (auto [index, output] : llvm::enumerate(body.outputs)) {
    depends.push_back(output.depends);
    summedTo.push_back(output.summedTo);
    kernel.summedOutputs |= output.summedTo < 0 ? 0 : int64_t{1} << index;
  }
  SmallVector<Attribute> places;
  for (const KernelBody::Join &join : body.joins) {
    runtime::Site site;
    site.location = describeLocation(join.op->getLoc());
    site.sourceOp = sourceOpOf(join.op->getLoc(), join.op->getName().getStringRef());
    joins.append({join.lhs, join.rhs});
    places.push_back(getStringAttr(site.describe("")));
  }
  return NamedAttrList({{"kernel", numberOf(std::move(kernel))},
                        {"depends", getI64ArrayAttr(depends)},
                        {"summed_to", getI64ArrayAttr(summedTo)},
                        {"joins", getI64ArrayAttr(joins)},
                        {"join_places", getArrayAttr(places)}});
}

NamedAttrList KernelTable::add(EdgeMapOp map) {
  Kernel kernel{isForCuda_ ? emitCudaEdgeKernel(map) : emitHostEdgeKernel(map), 0, 0, map.getLoc()};
  NamedAttrList parameters({{"kernel", numberOf(std::move(kernel))}, {"ports", map.getPorts()}});
  if (isProduct(map.getBody().front()))
    parameters.append("product", getUnitAttr());
  return parameters;
}

IntegerAttr KernelTable::numberOf(Kernel kernel) {
  auto isEqual = [&](const Kernel &other) {
    return other.code == kernel.code && other.summedOutputs == kernel.summedOutputs;
  };
  int64_t index = llvm::find_if(kernels_, isEqual) - kernels_.begin();
  if (index == std::ssize(kernels_))
    kernels_.push_back(std::move(kernel));
  return getI64IntegerAttr(index);
}

LogicalResult KernelTable::finish(ModuleOp module) {
  auto compile = [](Kernel &kernel) -> LogicalResult {
    try {
      kernel.code = compileToPtx(kernel.code);
      return success();
    } catch (const Error &error) {
      return mlir::emitError(kernel.location, "the generated kernel ") << error.what();
    }
  };
  if (isForCuda_ && failed(failableParallelForEach(context, kernels_, compile)))
    return failure();
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  for (const Kernel &kernel : kernels_)
    rt::KernelOp::create(builder, kernel.location, kernel.code, kernel.summedOutputs, kernel.rank);
  return success();
}

} // namespace sparse_mlir::compiler
