#include "sparse-mlir/Execution/Draw.h"
#include "sparse-mlir/Execution/Nesting.h"
#include "sparse-mlir/Execution/Pipeline.h"
#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Version.h"

#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace sparse_mlir;

namespace {

/// Unlike MLIR's own driver, this leaves an existing output file as it is unless the passes
/// succeed.
bool optimize(const std::string &input, const std::string &output,
              mlir::DialectRegistry &registry) {
  std::string problem;
  std::unique_ptr<llvm::MemoryBuffer> graph = mlir::openInputFile(input, &problem);
  if (!graph)
    fail("sparse-opt: error: ", problem);
  compiler::requireShallowNesting(graph->getBuffer(), input);
  std::string result;
  llvm::raw_string_ostream stream(result);
  if (failed(mlir::MlirOptMain(stream, std::move(graph), registry,
                               mlir::MlirOptMainConfig::createFromCLOptions())))
    return false;
  if (!compiler::pendingDrawings().empty())
    result = compiler::pendingDrawings();
  io::OutputFiles outputs;
  try {
    outputs.add(outputs.reserve(output), [&](io::Sink sink) { sink(result); });
    outputs.commit();
  } catch (const Error &error) {
    fail("sparse-opt: error: ", error.what());
  }
  return true;
}

} // namespace

int main(int argc, char **argv) {
  io::OutputFiles::cleanUpOnSignals();
  mlir::DialectRegistry registry;
  compiler::registerDialects(registry);
  compiler::registerPasses();
  llvm::cl::SetVersionPrinter(
      [](llvm::raw_ostream &text) { text << "sparse-opt " << versionText() << '\n'; });
  try {
    checkEnvironment();
    auto [input, output] = mlir::registerAndParseCLIOptions(argc, argv, "sparse-opt", registry);
    return optimize(input, output, registry) ? 0 : 1;
  } catch (const std::exception &error) {
    llvm::errs() << error.what() << '\n';
    return 1;
  }
}
