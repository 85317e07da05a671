// ZIP archives of NumPy arrays.
#pragma once

#include "Npy.h"
#include "sparse-mlir/IO/OutputFiles.h"

struct zip;
struct zip_source;

namespace sparse_mlir::io {

class ArchiveReader {
public:
  /// `bytes` must outlive the reader.
  ArchiveReader(runtime::Context &host, std::string_view bytes, const Shard *shard);

  /// The names of the arrays, without `.npy`.
  const std::vector<std::string> &names() const { return names_; }
  bool contains(std::string_view name) const { return std::ranges::count(names_, name) > 0; }
  RawArray read(const std::string &name, const RowChoice &rows = {}) const;

private:
  RawArray readMember(const std::string &path, const RowChoice &rows) const;

  runtime::Context &host_;
  std::string_view bytes_;
  const Shard *shard_;
  std::unique_ptr<zip_source, void (*)(zip_source *)> source_;
  std::unique_ptr<zip, void (*)(zip *)> archive_;
  std::vector<std::string> names_;
};

struct ArchiveMember {
  std::string name;
  RawType type;
  Shape shape;
  std::string_view elements;
};

/// Writes without compression, which would take far longer than the disk.
void writeArchive(Sink sink, std::span<const ArchiveMember> members);

} // namespace sparse_mlir::io
