#pragma once

#include "Options.h"
#include "Stopwatch.h"
#include "sparse-mlir/Runtime/Checkpoints.h"

#include <filesystem>

namespace sparse_mlir::driver {

/// `--checkpoint`. For loop `N` the folder has `loop-N.json`, which names the folder that holds the
/// last complete set of values, whole and in the usual formats. Only rank 0 writes.
class CheckpointFolder final : public runtime::Checkpoints {
public:
  /// Becomes the current one. Fails if the folder cannot be written.
  CheckpointFolder(const Options &options, std::string_view graph, runtime::Context &context,
                   runtime::Context &host);
  CheckpointFolder(const CheckpointFolder &) = delete;
  ~CheckpointFolder() { current() = nullptr; }

  bool isDue() override;
  void save(int64_t loop, std::span<const Carried> values) override;
  void restore(int64_t loop, std::span<Carried> values) override;

private:
  std::filesystem::path recordOf(int64_t loop) const;
  std::filesystem::path folderOf(int64_t loop, int64_t serial) const;
  /// That of the last save, or 0.
  int64_t readSerial(int64_t loop) const;

  std::filesystem::path folder_;
  double interval_;
  /// Of the graph and the inputs, on rank 0.
  uint64_t fingerprint_ = 0;
  runtime::Context &context_;
  runtime::Context &host_;
  Stopwatch sinceSave_;
};

} // namespace sparse_mlir::driver
