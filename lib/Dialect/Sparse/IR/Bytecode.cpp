#include "Bytecode.h"

#include "sparse-mlir/Support/Version.h"

#include "mlir/AsmParser/AsmParser.h"

namespace sparse_mlir::compiler {

using namespace mlir;

void VersionedBytecode::writeVersion(DialectBytecodeWriter &writer) const {
  for (uint64_t number : majorAndMinorVersion())
    writer.writeVarInt(number);
}

std::unique_ptr<DialectVersion>
VersionedBytecode::readVersion(DialectBytecodeReader &reader) const {
  std::array<uint64_t, 2> version = {};
  if (failed(reader.readVarInt(version[0])) || failed(reader.readVarInt(version[1])))
    return nullptr;
  if (version > majorAndMinorVersion()) {
    reader.emitError("the bytecode was written by sparse-mlir ")
        << version[0] << "." << version[1] << ", and this is " << versionText()
        << "; use that version or a later one";
    return nullptr;
  }
  return std::make_unique<DialectVersion>();
}

LogicalResult VersionedBytecode::writeType(Type type, DialectBytecodeWriter &writer) const {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  // The writer keeps no copy, and the context does.
  writer.writeOwnedString(StringAttr::get(getContext(), text).getValue());
  return success();
}

Type VersionedBytecode::readType(DialectBytecodeReader &reader) const {
  StringRef text;
  return succeeded(reader.readString(text)) ? parseType(text, getContext()) : Type();
}

} // namespace sparse_mlir::compiler
