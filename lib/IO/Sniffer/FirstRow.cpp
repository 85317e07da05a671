// Detects a first row of numbers that may not be data.
#include "Sniffer.h"

#include <charconv>

namespace sparse_mlir::io {
namespace {

template <class T>
bool isShortestAs(std::string_view cell) {
  T number{};
  std::array<char, 32> digits{};
  std::from_chars(cell.begin(), cell.end(), number);
  return cell ==
         std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

bool isOurSpelling(std::string_view cell) {
  return isShortestAs<int64_t>(cell) || isShortestAs<double>(cell) || isShortestAs<float>(cell);
}

/// Such as `2.0`, which pandas writes for every whole float and we never do.
bool holdsPointZero(std::string_view text) {
  for (size_t at = 0; (at = text.find(".0", at)) != kNowhere; at += 2)
    if (at + 2 == text.size() || (!isDigit(text[at + 2]) && text[at + 2] != 'e'))
      return true;
  return false;
}

bool mayBeColumnNumbers(const Sample &sample, const RowReader &rows, const RowForm &form) {
  if (sample.rows.size() < 2)
    return false;
  bool isQuoted = sample.lines[0].starts_with('"');
  auto isPlain = [](std::string_view cell) { return plainInteger(cell).has_value(); };
  if (isQuoted && sample.lines[1].find('"') == kNowhere &&
      std::ranges::all_of(sample.rows[0], isPlain))
    return true;
  if (!countsFrom(sample.rows[0], 0))
    return false;
  bool hasFloats = false;
  for (const auto &row : sample.rows) {
    for (std::string_view cell : row) {
      if (isShortestAs<int64_t>(cell) || kindOf(cell) != CellKind::Number)
        continue;
      if (!isOurSpelling(cell))
        return true;
      hasFloats = true;
    }
  }
  // Lists of edges, and of labels, often start so.
  bool isOtherDelimiter =
      sample.width() > 1 && (sample.delimiter == ';' || sample.delimiter == '|');
  if (!hasFloats)
    return isOtherDelimiter && form.indices == 0;
  return isOtherDelimiter || isQuoted || sample.lines[0].ends_with('\r') ||
         rows.anyChunk(&holdsPointZero);
}

/// Such as `nodes edges`, or `rows columns entries`.
bool mayBeSizes(const Sample &sample, const RowReader &rows) {
  constexpr int64_t kFewestEntries = 3;
  const std::vector<std::string_view> &first = sample.rows[0];
  int64_t entries = rows.count() - 1;
  if (entries < kFewestEntries || first.size() < 2 || first.size() > 3 ||
      plainInteger(first.back()) != entries)
    return false;
  for (size_t axis = 0; axis < 2; ++axis) {
    std::optional<int64_t> size = plainInteger(first[first.size() == 3 ? axis : 0]);
    std::vector<std::string_view> indices = sample.column(axis);
    if (std::any_of(indices.begin() + 1, indices.end(),
                    [&](std::string_view index) { return plainInteger(index) > size; }))
      return false;
  }
  // We write rows in ascending order.
  return plainInteger(sample.rows[1][0]) < plainInteger(first[0]);
}

} // namespace

void checkFirstRow(const SniffedTable &table, const RowReader &rows, const RowForm &form) {
  std::string_view first = trim(Lines(table.body).nextRow());
  if (!table.isBare || (!form.isEdgeList && !first.starts_with('0') && !first.starts_with('"')))
    return;
  Sample sample(table.body, table.layout.delimiter);
  auto failOnDoubt = [&](std::string_view other) {
    throw LineError(sample.firstLine, concat(quote(first), " may be data or ", other,
                                             "; --skip-rows=", sample.firstLine,
                                             " leaves it out, and --skip-rows=0 reads it"));
  };
  if (mayBeColumnNumbers(sample, rows, form))
    failOnDoubt("a header of numbers, as pandas writes");
  if (form.isEdgeList && form.indices == 2 && mayBeSizes(sample, rows))
    failOnDoubt("a line of sizes that ends in the number of entries");
}

} // namespace sparse_mlir::io
