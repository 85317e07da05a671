// ZIP archives of NumPy arrays.
#pragma once

#include "RawArray.h"
#include "sparse-mlir/IO/OutputFiles.h"

struct zip;

namespace sparse_mlir::io {

class ArchiveReader {
public:
  /// `bytes` must outlive the reader.
  ArchiveReader(runtime::Context &host, std::string_view bytes);

  /// Of the arrays, without `.npy`.
  const std::vector<std::string> &names() const { return names_; }
  bool contains(std::string_view name) const { return std::ranges::count(names_, name) > 0; }
  RawArray read(const std::string &name) const;

private:
  runtime::Context &host_;
  std::unique_ptr<zip, void (*)(zip *)> archive_;
  std::vector<std::string> names_;
};

struct ArchiveMember {
  std::string name;
  RawType type;
  Shape shape;
  std::string_view elements;
};

/// Without compression, which would take far longer than the disk.
void writeArchive(Sink sink, std::span<const ArchiveMember> members);

} // namespace sparse_mlir::io
