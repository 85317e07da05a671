#pragma once

#include "sparse-mlir/Execution/Executable.h"
#include "sparse-mlir/IO/File.h"

namespace sparse_mlir::driver {

struct Options {
  enum class Action : uint8_t { Run, Batch, Help, Version, ListDevices };
  /// The default, `WherePaying`, is `Metis` unless that would gain little over `Rows`.
  enum class Partition : uint8_t { WherePaying, Metis, Rows };

  Action action = Action::Run;
  bool isInBatch = false;
  std::string graph;
  CompileOptions compile;

  std::vector<io::File> inputs, outputs, expectedOutputs;
  std::optional<double> atol, rtol;

  std::string device = "cpu";
  kernels::StreamOptions stream;
  std::optional<int64_t> memoryLimit;
  Partition partition = Partition::WherePaying;
  std::string checkpoint;
  std::optional<double> checkpointSeconds;

  /// 0 for a single run.
  int64_t benchmarkCalls = 0;
  std::string report, benchmarkLock;
  bool profile = false;
  std::string trace;

  int64_t readersOfStandardInput() const;
};

Options parseOptions(std::span<const std::string> arguments);
/// Parses a line of `--batch`, which is a JSON list of arguments.
Options parseBatchLine(const std::string &line);
std::string helpText();

} // namespace sparse_mlir::driver
