#include "Tool.h"

#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/Runtime/Distributed/Ranks.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/FloatingPointMode.h"
#include "sparse-mlir/Support/Version.h"
#include "sparse-mlir/Support/Words.h"

#include <fcntl.h>
#include <filesystem>
#include <iostream>
#include <pthread.h>
#include <unistd.h>

namespace sparse_mlir::driver {
namespace {

/// Opens each closed standard stream, or a file that is opened later would take its descriptor.
void occupyClosedStreams() {
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDONLY);
}

/// A new thread would get a stack of `ulimit -s`, which on clusters may be most of `ulimit -v`.
void limitThreadStacks() {
  constexpr size_t kStackBytes = 8 << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

void watchSignals() {
  try {
    io::OutputFiles::cleanUpOnSignals();
  } catch (const std::system_error &) {
    fail("cannot start a second thread; raise the limit on processes or on address space");
  }
}

} // namespace

int runTool(std::string_view tool, FunctionRef<void()> body) {
  std::string message;
  try {
    occupyClosedStreams();
    limitThreadStacks();
    watchSignals();
    checkEnvironment();
    DefaultFloatingPointMode mode;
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

void printVersion(std::string_view tool) { printText(concat(tool, " ", versionText(), "\n")); }

std::string formatOf(const io::File &input) {
  std::filesystem::path path = input.format.empty() ? input.name : "file." + input.format;
  return printable((path.extension() == ".gz" ? path.stem() : path).extension().string());
}

GraphFile::GraphFile(const std::string &path)
    : name(path == "-" ? "<stdin>" : path), bytes(prefixErrors(printable(name), [&] {
        return io::Bytes::ofFile(path, runtime::Device::open("cpu").backend().memoryBytes());
      })) {}

} // namespace sparse_mlir::driver
