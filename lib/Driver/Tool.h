// What the tools' main functions share.
#pragma once

#include "sparse-mlir/IO/Bytes.h"
#include "sparse-mlir/IO/File.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::driver {

/// Runs `body`, and gives the exit status. A failure becomes one message on stderr.
int runTool(std::string_view tool, FunctionRef<void()> body);

void printText(const std::string &text);
void printVersion(std::string_view tool);

/// The suffix that says how to read an input. With another, the same bytes may mean something else.
std::string formatOf(const io::File &input);

struct GraphFile {
  /// `-` is the standard input.
  explicit GraphFile(const std::string &path);

  std::string name;
  io::Bytes bytes;
};

} // namespace sparse_mlir::driver
