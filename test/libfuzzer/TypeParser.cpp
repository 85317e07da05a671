// Parses bytes as what follows `!sparse.`. A type that is accepted must print as text that gives
// the same type.
#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

#include "mlir/AsmParser/AsmParser.h"

using namespace sparse_mlir::compiler;

namespace {

/// Types are never freed, so the context is replaced now and then.
MLIRContext &context() {
  constexpr int kUsesOfAContext = 10000;
  static std::optional<MLIRContext> current;
  static int uses = 0;
  if (uses++ % kUsesOfAContext == 0 || !current) {
    current.emplace(MLIRContext::Threading::DISABLED);
    current->loadDialect<SparseDialect>();
    current->getDiagEngine().registerHandler([](Diagnostic &) {});
  }
  return *current;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MLIRContext &mlir = context();
  Type type = parseType("!sparse." + std::string(data, data + size), &mlir);
  if (!type)
    return 0;
  std::string printed;
  llvm::raw_string_ostream(printed) << type;
  if (parseType(printed, &mlir) != type || (isShaped(type) && !tryDescribe(type))) {
    llvm::errs() << printed << " does not read back\n";
    std::abort();
  }
  return 0;
}
