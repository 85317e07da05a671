// The first rows of a table, from which its layout is guessed, and the kinds of their cells.
#pragma once

#include "IO/Text/Cells.h"

#include <algorithm>
#include <array>
#include <span>

namespace sparse_mlir::io {

/// How many rows are looked at.
constexpr int kSampleRows = 100;

enum class CellKind : uint8_t {
  Missing,
  Number,
  /// Such as `1.O` or `#DIV/0!`.
  GarbledNumber,
  /// Such as `12x` or `l0`, which may also be names.
  NearNumber,
  Word
};

CellKind kindOf(std::string_view cell);

/// The value of a cell that consists of digits alone.
std::optional<int64_t> plainInteger(std::string_view cell);
/// Whether `cells` are `first`, `first + 1`...
bool countsFrom(std::span<const std::string_view> cells, int64_t first);
/// Whether all `cells` could be seconds since 1970, or their thousandths, millionths or billionths,
/// for the years 1980 to 2040.
bool areUnixTimes(std::span<const std::string_view> cells);

struct Sample {
  Sample(Lines text, char delimiter);

  size_t width() const { return rows.empty() ? 0 : rows[0].size(); }
  /// A row that is too short gives an empty cell.
  std::vector<std::string_view> column(size_t index) const;

  char delimiter;
  int64_t firstLine = 0;
  std::vector<std::string_view> lines;
  std::vector<std::vector<std::string_view>> rows;
};

} // namespace sparse_mlir::io
