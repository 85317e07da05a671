#pragma once

#include "CheckpointRecords.h"
#include "Driver/Options.h"
#include "Driver/Timing/Stopwatch.h"
#include "sparse-mlir/Runtime/Distributed/Checkpoints.h"

#include <map>

namespace sparse_mlir::driver {

/// `--checkpoint`. A loop's values are saved whole and in the usual formats. Only rank 0 writes.
class CheckpointFolder final : public runtime::Checkpoints {
public:
  /// Becomes the runtime's current store. Fails if the folder is unwritable, or another run's.
  CheckpointFolder(const Options &options, std::string_view graph, runtime::Context &context,
                   runtime::Context &host);
  CheckpointFolder(const CheckpointFolder &) = delete;
  ~CheckpointFolder() { current() = nullptr; }

  void restore(Loop loop, std::span<Carried> values) override;
  bool isDue() override;
  void save(std::span<const Carried> values) override;

private:
  std::vector<io::File> filesOf(int64_t serial, std::span<const Carried> values) const;

  std::filesystem::path folder_;
  double interval_;
  runtime::Context &context_;
  runtime::Context &host_;
  /// Only rank 0 has the records.
  std::optional<CheckpointRecords> records_;
  /// How often each loop that repeats has started.
  std::map<int64_t, int64_t> visits_;
  /// The last save of the loop that is running.
  SaveName last_;
  Stopwatch sinceSave_;
};

} // namespace sparse_mlir::driver
