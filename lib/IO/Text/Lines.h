// Text as lines, whatever its encoding and its line ends.
#pragma once

#include "sparse-mlir/Support/Error.h"

#include <cstdint>

namespace sparse_mlir::io {

constexpr size_t kNowhere = std::string_view::npos;

/// A failure at a line of the file that is being read.
class LineError : public Error {
public:
  LineError(int64_t line, const std::string &cause) : Error(cause), line(line) {}
  int64_t line;
};

/// Runs `body`, and reports a failure at `line`.
template <class Body>
auto atLine(int64_t line, const Body &body) {
  try {
    return body();
  } catch (const Error &error) {
    throw LineError(line, error.what());
  }
}

/// UTF-8 without a byte-order mark, whose lines end in LF or CRLF. It lies in `bytes` or, if those
/// had to be changed, in `storage`. UTF-16 needs its byte-order mark.
std::string_view decodeText(std::string_view bytes, std::string &storage);

/// A cursor over lines.
class Lines {
public:
  explicit Lines(std::string_view text, int64_t linesBefore = 0)
      : rest_(text), number_(linesBefore) {}

  bool isDone() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  /// The number of the line that was returned last, from 1.
  int64_t number() const { return number_; }

  std::string_view next() {
    size_t end = std::min(rest_.find('\n'), rest_.size());
    std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    ++number_;
    return line;
  }

  /// Passes over comments and lines without a cell. Empty at the end.
  std::string_view nextRow();

private:
  std::string_view rest_;
  int64_t number_;
};

constexpr bool isDigit(char character) { return character >= '0' && character <= '9'; }
constexpr bool isLetter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}
/// Whether `text` starts with `#`, `%` or `//`, and not with a spreadsheet's error such as `#N/A`.
bool startsComment(std::string_view text);
/// Without blanks at either end, no-break spaces included.
std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
/// The start of `text` in quotes, fit for a message.
std::string quote(std::string_view text);

} // namespace sparse_mlir::io
