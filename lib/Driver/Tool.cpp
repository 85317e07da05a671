#include "Tool.h"

#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/Runtime/Context.h"
#include "sparse-mlir/Support/Words.h"

#include <fcntl.h>
#include <iostream>
#include <unistd.h>

namespace sparse_mlir::driver {
namespace {

/// Or a file that is opened later would take the place of a closed standard stream.
void occupyClosedStreams() {
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDONLY);
}

} // namespace

int runTool(std::string_view tool, FunctionRef<void()> body) {
  try {
    occupyClosedStreams();
    io::OutputFiles::cleanUpOnSignals();
    body();
    return 0;
  } catch (const runtime::LocatedError &error) {
    std::cerr << error.what() << "\n";
  } catch (const std::bad_alloc &) {
    std::cerr << tool << ": error: out of memory on the host\n";
  } catch (const std::exception &error) {
    std::cerr << tool << ": error: " << error.what() << "\n";
  }
  return 1;
}

void printText(const std::string &text) {
  io::OutputFiles outputs;
  outputs.add(outputs.reserve("-"), [&](io::Sink sink) { sink(text); });
  outputs.commit();
}

void printVersion(std::string_view tool) { printText(concat(tool, " " SPARSE_VERSION "\n")); }

GraphFile::GraphFile(const std::string &path)
    : name(path == "-" ? "<stdin>" : path), bytes(about(printable(name), [&] {
        return io::Bytes::ofFile(path, runtime::Device::open("cpu").backend().memoryBytes());
      })) {}

} // namespace sparse_mlir::driver
