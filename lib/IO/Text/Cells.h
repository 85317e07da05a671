// How a line of text divides into cells, and how a cell spells its number.
#pragma once

#include "Lines.h"

#include <optional>
#include <vector>

namespace sparse_mlir::io {

/// As a delimiter: any run of spaces and tabs.
constexpr char kBlanks = ' ';
/// As a delimiter: `::`, as in MovieLens.
constexpr char kColons = ':';

/// A cursor over the cells of a line, up to a comment.
class Cells {
public:
  Cells(std::string_view line, char delimiter)
      : next_(line.begin()), end_(line.end()), delimiter_(delimiter) {
    next_ = skipBlanks(next_);
  }

  bool isAtEnd() const { return next_ == end_; }
  /// The next cell, without its blanks and quotes.
  std::optional<std::string_view> next();

  /// Takes the next cell if `parse(first, last)` returns the cell's end.
  template <class Parse>
  bool tryNext(const Parse &parse) {
    const char *stop = isAtEnd() ? nullptr : parse(next_, end_);
    if (!stop)
      return false;
    const char *after = skipBlanks(stop);
    if (after != end_ && (delimiter_ == kBlanks ? after == stop : *after != delimiter_))
      return false;
    passDelimiter(after);
    return true;
  }

private:
  bool isBlank(char character) const {
    return character == ' ' || character == '\r' || (character == '\t' && delimiter_ != '\t');
  }
  const char *skipBlanks(const char *at) const {
    while (at != end_ && isBlank(*at))
      ++at;
    return at;
  }
  void passDelimiter(const char *at) {
    owesCell_ = at != end_ && *at == delimiter_;
    if (owesCell_ && delimiter_ == kColons && end_ - at > 1 && at[1] == kColons)
      ++at;
    next_ = owesCell_ ? skipBlanks(at + 1) : at;
  }

  const char *next_;
  const char *end_;
  char delimiter_;
  /// A delimiter at the end of the line has an empty cell after it.
  bool owesCell_ = false;
};

/// The cells up to the last that is not empty.
std::vector<std::string_view> splitCells(std::string_view line, char delimiter);

/// The delimiter of a row of numbers.
char findDelimiter(std::string_view row);

/// Whether a cell is empty or says that it is, as `NA` does.
bool isMissing(std::string_view cell);

/// Whether a cell starts with a date or a time, such as `2024-01-31`, `31/1/24` or `12:30`.
bool isDate(std::string_view cell);

/// Whether a cell is a dictionary of an edge's attributes, as NetworkX writes.
inline bool isAttributes(std::string_view cell) {
  return cell.starts_with('{') && cell.ends_with('}');
}
/// The attribute `weight`, or else 1.
std::string_view weightIn(std::string_view attributes);

/// Whether a cell is a number with one decimal mark or the other.
bool isOneNumber(std::string_view cell);

/// Returns `.` or `,`, by the first number that shows it in `columns` (if empty, in any column).
/// Fails if the only evidence is an ambiguous number such as `1,234`.
char findDecimalMark(Lines rows, char delimiter, const std::vector<size_t> &columns);

/// Rewrites a number with a decimal point, and without thousands separators.
std::string withDecimalPoint(std::string_view cell, char decimalMark);

} // namespace sparse_mlir::io
