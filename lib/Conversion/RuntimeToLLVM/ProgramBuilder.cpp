#include "ProgramBuilder.h"

#include "sparse-mlir/Runtime/Core/Abi.h"

namespace sparse_mlir::compiler {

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

int32_t ProgramBuilder::addSite(rt::CallOp call) {
  NamedAttrList site = describeSite(call.getLoc(), call.getFunction(), call.getResultTypes(),
                                    NamedAttrList(call.getParametersAttr()));
  SmallVector<bool> consumes(call->getNumOperands());
  for (int64_t operand : toIntegers(call.getConsumesAttr()))
    consumes[operand] = true;
  SmallVector<int64_t> unused;
  for (OpResult result : call->getResults())
    if (llvm::all_of(result.getUsers(), llvm::IsaPred<rt::ReleaseOp>))
      unused.push_back(result.getResultNumber());
  site.set("consumes", getBoolArrayAttr(consumes));
  if (!unused.empty())
    site.set("unused", getI64ArrayAttr(unused));
  sites_.push_back(getDictionaryAttr(site));
  return static_cast<int32_t>(sites_.size() - 1);
}

void ProgramBuilder::addEntry(func::FuncOp function, StringRef symbol) {
  entries_.push_back(
      getDictionaryAttr({{"name", function.getSymNameAttr()},
                         {"symbol", getStringAttr(symbol)},
                         {"location", getStringAttr(describeLocation(function.getLoc()))},
                         {"type", function.getFunctionTypeAttr()}}));
}

DictionaryAttr ProgramBuilder::finish(Attribute device) {
  return getDictionaryAttr({{"abi", getI64IntegerAttr(runtime::kAbiVersion)},
                            {"device", device},
                            {"entries", getArrayAttr(entries_)},
                            {"sites", getArrayAttr(sites_)},
                            {"kernels", getArrayAttr(kernels_)}});
}

} // namespace sparse_mlir::compiler
