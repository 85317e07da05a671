// The JSON records that say which saves in a checkpoint folder are complete, and of which run.
#pragma once

#include "sparse-mlir/IO/File.h"
#include "sparse-mlir/Support/Error.h"

#include <dirent.h>
#include <filesystem>
#include <map>
#include <memory>
#include <span>

namespace sparse_mlir::driver {

struct SaveName {
  std::string record() const { return loop + ".json"; }
  std::string folder() const { return concat(loop, "-save-", serial); }

  /// Such as `loop-0`.
  std::string loop;
  /// From 1; 0 before the first save.
  int64_t serial = 0;
};

/// A loop's record names the folder of its last complete save. It is replaced only once that folder
/// is on the disk, so a run may be killed, or its machine go down, at any moment.
class CheckpointRecords {
public:
  /// Takes the folder for this run alone, and removes what interrupted saves have left there. Fails
  /// if it holds the records of another `graph` or other `inputs`.
  CheckpointRecords(std::filesystem::path folder, std::string_view graph,
                    std::span<const io::File> inputs);

  /// The serial number of a loop's last save by an earlier run, or 0.
  int64_t lastSerial(const std::string &loop) const;
  /// Fails unless the files of that save are as they were written.
  void requireIntact(const SaveName &save, std::span<const io::File> files) const;

  /// Makes the folder for the files.
  void begin(const SaveName &save) const;
  /// Records `save` as the loop's last one, and removes the one before.
  void commit(const SaveName &save, std::span<const io::File> files) const;

private:
  struct Record {
    int64_t serial;
    /// Missing in version 1 of the format.
    std::optional<uint64_t> checksum;
  };

  void lock();
  Record read(const std::filesystem::path &path) const;
  void removeLeftovers(std::span<const std::string> names) const;

  std::filesystem::path folder_;
  std::unique_ptr<DIR, int (*)(DIR *)> locked_{nullptr, closedir};
  uint64_t fingerprint_ = 0;
  std::vector<std::string> formats_;
  std::map<std::string, Record> found_;
};

} // namespace sparse_mlir::driver
