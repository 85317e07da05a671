#include "ProgramReader.h"

#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"

namespace sparse_mlir::compiler {
namespace {

template <class T>
T expect(Attribute attribute) {
  auto typed = dyn_cast_or_null<T>(attribute);
  if (!typed)
    fail("the attribute ", kProgram.str(), " is damaged; lower the graph again");
  return typed;
}

Attribute field(Attribute record, StringRef name) {
  return expect<DictionaryAttr>(record).get(name);
}
std::string text(Attribute attribute) { return expect<StringAttr>(attribute).str(); }
int64_t integer(Attribute attribute) {
  return expect<IntegerAttr>(attribute).getValue().getSExtValue();
}

/// An absent list is empty.
template <class Convert>
auto list(Attribute attribute, Convert convert) {
  std::vector<decltype(convert(attribute))> converted;
  if (attribute)
    for (Attribute element : expect<ArrayAttr>(attribute))
      converted.push_back(convert(element));
  return converted;
}

runtime::Site::Attribute readAttribute(Attribute attribute) {
  if (isa<UnitAttr>(attribute))
    return int64_t{1};
  if (isa<IntegerAttr>(attribute))
    return integer(attribute);
  if (isa<FloatAttr>(attribute))
    return toDouble(attribute);
  if (isa<StringAttr>(attribute))
    return text(attribute);
  if (llvm::any_of(expect<ArrayAttr>(attribute), llvm::IsaPred<StringAttr>))
    return list(attribute, text);
  return list(attribute, integer);
}

runtime::Site readSite(Attribute record) {
  runtime::Site site;
  site.location = text(field(record, "location"));
  site.callee = text(field(record, "callee"));
  site.sourceOp = text(field(record, "op"));
  if (!StringRef(site.sourceOp).contains('.'))
    site.sourceOp.insert(0, "sparse.");
  site.consumes =
      list(field(record, "consumes"), [](Attribute flag) { return integer(flag) != 0; });
  site.results = list(field(record, "results"), [](Attribute type) {
    return tryDescribe(expect<TypeAttr>(type).getValue()).value_or(ValueType());
  });
  std::vector<int64_t> unused = list(field(record, "unused"), integer);
  for (int64_t result = 0; result < std::ssize(site.results); ++result)
    site.isUsed.push_back(!llvm::is_contained(unused, result));
  if (Attribute attributes = field(record, "attributes"))
    for (NamedAttribute attribute : expect<DictionaryAttr>(attributes))
      site.attributes.emplace_back(attribute.getName().str(), readAttribute(attribute.getValue()));
  return site;
}

LoweredProgram::Entry readEntry(Attribute record, Attribute shardings) {
  Attribute split = shardings ? field(shardings, text(field(record, "name"))) : nullptr;
  Sharding sharding;
  if (split)
    sharding = {list(field(split, "arguments"), integer), list(field(split, "results"), integer),
                static_cast<bool>(field(split, "values"))};
  auto type =
      dyn_cast<FunctionType>(expect<TypeAttr>(field(split ? split : record, "type")).getValue());
  if (!type)
    expect<TypeAttr>({});
  auto describeOrTape = [](Type type) {
    return isa<TapeType>(type) ? ValueType() : describe(type);
  };
  Signature signature{text(field(record, "name")), text(field(record, "location")), {}, {}};
  for (Type argument : type.getInputs())
    signature.arguments.push_back(describeOrTape(argument));
  for (Type result : type.getResults())
    signature.results.push_back(describeOrTape(result));
  return {signature, sharding, text(field(record, "symbol"))};
}

} // namespace

void requireAbi(int64_t abi) {
  if (abi != runtime::kAbiVersion)
    fail("the graph was lowered for version ", abi, " of the runtime, and this is version ",
         runtime::kAbiVersion, "; lower its source again");
}

LoweredProgram readProgram(ModuleOp module, StringRef device) {
  Attribute record = module->getAttr(kProgram);
  requireAbi(integer(field(record, "abi")));
  LoweredProgram lowered;
  lowered.entries = list(field(record, "entries"), [&](Attribute entry) {
    return readEntry(entry, module->getAttr(sparse::kSharding));
  });
  lowered.program.sites = list(field(record, "sites"), readSite);
  lowered.program.constants.resize(lowered.program.sites.size());
  lowered.program.kernels = list(field(record, "kernels"), [&](Attribute source) {
    if (std::string target = text(field(record, "device")); target != device)
      fail("the graph was lowered for ", target,
           "; lower it with --sparse-lower=device=", device.str());
    kernels::GeneratedKernel kernel;
    kernel.summedOutputs = integer(field(source, "summed"));
    kernel.rank = static_cast<int>(integer(field(source, "rank")));
    kernel.entryName = kKernelName;
    (device == "cpu" ? lowered.hostKernels.emplace_back() : kernel.ptx) =
        text(field(source, "code"));
    return kernel;
  });
  return lowered;
}

} // namespace sparse_mlir::compiler
