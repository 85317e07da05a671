#include "ProgramBuilder.h"

#include "CodeGen/Map/Kernel.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Runtime/Core/Abi.h"
#include "sparse-mlir/Runtime/Core/Site.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/IR/Threading.h"

namespace sparse_mlir::compiler {
namespace {

/// The op that the user wrote.
StringRef sourceOpOf(Location location, StringRef fallback) {
  auto named = dyn_cast<NameLoc>(location);
  return named ? named.getName().getValue() : fallback;
}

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

} // namespace

std::string describeLocation(Location location) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (!place)
    return "<unknown>";
  return concat(place.getFilename().str(), ":", place.getLine(), ":", place.getColumn());
}

std::string ProgramBuilder::calleeOf(Operation *op) {
  std::string name = op->getName().stripDialect().str();
  llvm::replace(name, '.', '_');
  return name;
}

NamedAttrList ProgramBuilder::describeSite(Location location, StringRef callee, TypeRange results,
                                           ArrayRef<NamedAttribute> attributes) {
  StringRef source = sourceOpOf(location, callee);
  source.consume_front("sparse.");
  NamedAttrList site;
  site.set("location", getStringAttr(describeLocation(location)));
  site.set("op", getStringAttr(source));
  site.set("callee", getStringAttr(callee));
  site.set("results", getTypeArrayAttr(results));
  if (!attributes.empty())
    site.set("attributes", getDictionaryAttr(attributes));
  return site;
}

int32_t ProgramBuilder::addSite(Location location, StringRef callee, TypeRange results,
                                ArrayRef<NamedAttribute> attributes) {
  sites_.push_back(getDictionaryAttr(describeSite(location, callee, results, attributes)));
  return static_cast<int32_t>(sites_.size() - 1);
}

int32_t ProgramBuilder::addSite(Operation *op) {
  NamedAttrList site =
      describeSite(op->getLoc(), calleeOf(op), op->getResultTypes(), attributesOf(op));
  SmallVector<bool> consumes(op->getNumOperands());
  for (int64_t operand : toIntegers(op->getAttrOfType<ArrayAttr>(kConsumes)))
    consumes[operand] = true;
  SmallVector<int64_t> unused;
  for (OpResult result : op->getResults())
    if (llvm::all_of(result.getUsers(), llvm::IsaPred<ReleaseOp>))
      unused.push_back(result.getResultNumber());
  site.set("consumes", getBoolArrayAttr(consumes));
  if (!unused.empty())
    site.set("unused", getI64ArrayAttr(unused));
  sites_.push_back(getDictionaryAttr(site));
  return static_cast<int32_t>(sites_.size() - 1);
}

NamedAttrList ProgramBuilder::attributesOf(Operation *op) {
  if (isa<FusedOp>(op))
    return addKernel(op);
  NamedAttrList attributes;
  if (auto constant = dyn_cast<ConstantOp>(op)) {
    attributes.set("shape", getI64ArrayAttr(constant.getValue().getShapedType().getShape()));
    attributes.set("bytes", getStringAttr(bytesOf(constant.getValue())));
    return attributes;
  }
  for (NamedAttribute attribute : op->getAttrDictionary())
    if (!attribute.getNameDialect())
      attributes.push_back(attribute);
  // The defaults that are not zero or the first choice.
  if (auto dropout = dyn_cast<DropoutOp>(op))
    attributes.set("rate", getF64FloatAttr(dropout.getRate()));
  if (auto expect = dyn_cast<ExpectCloseOp>(op)) {
    attributes.set("atol", getF64FloatAttr(expect.getAtol()));
    attributes.set("rtol", getF64FloatAttr(expect.getRtol()));
  }
  if (auto winners = dyn_cast<PlanWinnersOp>(op))
    attributes.set("reduce", getStringAttr(winners.getReduce()));
  return attributes;
}

NamedAttrList ProgramBuilder::addKernel(Operation *fused) {
  KernelBody body(cast<FusedOp>(fused));
  Kernel kernel{device_ == "cuda" ? emitCudaKernel(body) : emitHostKernel(body), 0, body.rank,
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
  int64_t index = llvm::find_if(kernels_,
                                [&](const Kernel &other) {
                                  return other.code == kernel.code &&
                                         other.summedOutputs == kernel.summedOutputs;
                                }) -
                  kernels_.begin();
  if (index == std::ssize(kernels_))
    kernels_.push_back(std::move(kernel));
  return NamedAttrList({{"kernel", getI64IntegerAttr(index)},
                        {"depends", getI64ArrayAttr(depends)},
                        {"summed_to", getI64ArrayAttr(summedTo)},
                        {"joins", getI64ArrayAttr(joins)},
                        {"join_places", getArrayAttr(places)}});
}

void ProgramBuilder::addEntry(func::FuncOp function, StringRef symbol) {
  entries_.push_back(
      getDictionaryAttr({{"name", function.getSymNameAttr()},
                         {"symbol", getStringAttr(symbol)},
                         {"location", getStringAttr(describeLocation(function.getLoc()))},
                         {"type", function.getFunctionTypeAttr()}}));
}

DictionaryAttr ProgramBuilder::finish() {
  auto compile = [](Kernel &kernel) -> LogicalResult {
    try {
      kernel.code = compileToPtx(kernel.code);
      return success();
    } catch (const Error &error) {
      return mlir::emitError(kernel.location, "the generated kernel ") << error.what();
    }
  };
  if (device_ == "cuda" && failed(failableParallelForEach(context, kernels_, compile)))
    return {};
  auto kernels = llvm::map_to_vector(kernels_, [&](const Kernel &kernel) -> Attribute {
    return getDictionaryAttr({{"code", getStringAttr(kernel.code)},
                              {"summed", getI64IntegerAttr(kernel.summedOutputs)},
                              {"rank", getI64IntegerAttr(kernel.rank)}});
  });
  return getDictionaryAttr({{"abi", getI64IntegerAttr(runtime::kAbiVersion)},
                            {"device", getStringAttr(device_)},
                            {"entries", getArrayAttr(entries_)},
                            {"sites", getArrayAttr(sites_)},
                            {"kernels", getArrayAttr(kernels)}});
}

} // namespace sparse_mlir::compiler
