#pragma once

#include "sparse-mlir/IO/File.h"
#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::io {

struct Format;

/// Writes values to files, each in the format of its suffix. `FILE:NAME` replaces one tensor of a
/// file and keeps the rest.
class ValueWriter {
public:
  /// Fails unless each file can be written and can hold a value of its type.
  ValueWriter(OutputFiles &outputs, std::span<const File> files, std::span<const ValueType> types);

  /// Takes a canonical value for each file. They are written when the outputs are committed.
  void add(runtime::Context &host, std::span<const runtime::HostValue> values) const;

private:
  struct Target {
    OutputFiles::Destination destination;
    const Format *format;
    bool isCompressed;
    /// For each value in this file: its name there, and its position among all the values.
    std::vector<std::pair<std::string, size_t>> members;
  };

  Target &targetFor(const std::string &path, const File &file);

  OutputFiles &outputs_;
  std::vector<Target> targets_;
};

} // namespace sparse_mlir::io
