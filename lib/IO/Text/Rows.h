// What all text formats share: rows of indices followed by values.
#pragma once

#include "Cells.h"
#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/IO/Shard.h"
#include "sparse-mlir/Runtime/Core/HostValue.h"

namespace sparse_mlir::io {

struct RowLayout {
  char delimiter = kBlanks;
  /// 0 leaves it to the contents.
  char decimalMark = 0;
  /// The columns to read, in this order; if empty, all of them.
  std::vector<size_t> columns = {};
  /// How many columns the file has, with those that are not read.
  size_t width = 0;
  /// The size of the dimension of each index, or `kAnySize`.
  Shape sizes = {};
  int64_t base = 0;
  int64_t valueCount = 0;
  /// A value is two cells: its real and its imaginary part.
  bool splitsComplex = false;
  /// A row may have more cells than are read, and than `width`.
  bool ignoresRest = false;
  /// A value is the weight in a dictionary of attributes.
  bool hasAttributes = false;
  /// What a missing value stands for; if empty, it is an error.
  std::string_view fill = {};
};

/// Counts and parses rows, in parallel. Comments and blank lines may lie between them.
class RowReader {
public:
  struct Columns {
    /// `[indices, rows]`, from 0.
    runtime::Ref<runtime::Tensor> coords;
    /// `[rows, values]`.
    runtime::Ref<runtime::Tensor> values;
  };

  /// With a shard, pages of the text are dropped from memory once they are read.
  RowReader(runtime::Context &host, Lines body, const Shard *shard = nullptr);

  int64_t count() const { return count_; }
  /// The line of a row; for `count()`, the last line.
  int64_t lineOf(int64_t row) const;
  /// Whether `holds` is true of any chunk of the text. A chunk is made of whole lines.
  bool anyChunk(FunctionRef<bool(std::string_view)> holds) const;
  /// Parses all the rows, or only those of a shard.
  Columns parse(RowLayout layout, const ValueType &type, Shard *shard = nullptr) const;

private:
  struct Chunk {
    Lines lines;
    int64_t firstRow;
  };

  void release(std::string_view text) const {
    if (shard_)
      shard_->release(text);
  }
  char decimalMarkFor(const RowLayout &layout) const;

  runtime::Context &host_;
  Lines body_;
  const Shard *shard_;
  std::vector<Chunk> chunks_;
  int64_t count_ = 0;
};

/// Writes the text that `append(text, begin, end)` makes for chunks of `[0, count)`, in parallel.
void writeInChunks(runtime::Context &host, Sink sink, int64_t count,
                   FunctionRef<void(std::string &, int64_t, int64_t)> append);

/// Appends each coordinate plus `base`, with `delimiter` after it.
void appendIndices(std::string &text, const Shape &position, int64_t base, char delimiter);

} // namespace sparse_mlir::io
