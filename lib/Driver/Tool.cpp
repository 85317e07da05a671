#include "Tool.h"

#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/Runtime/Ranks.h"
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
  std::string message;
  try {
    occupyClosedStreams();
    io::OutputFiles::cleanUpOnSignals();
    body();
    return 0;
  } catch (const runtime::LocatedError &error) {
    message = error.what();
  } catch (const std::bad_alloc &) {
    message = concat(tool, ": error: out of memory on the host");
  } catch (const std::exception &error) {
    message = concat(tool, ": error: ", error.what());
  }
  runtime::Transport *others = runtime::Ranks::all().transport();
  if (others)
    others->claimFailure();
  std::cerr << message + "\n";
  if (others)
    others->abort();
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
