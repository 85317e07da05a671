#include "Cells.h"

#include <algorithm>
#include <array>
#include <utility>

namespace sparse_mlir::io {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

char otherMark(char mark) { return mark == '.' ? ',' : '.'; }

/// Whether `cell` holds `mark`, and only between groups of three digits, as in `-12,345,678.9`.
bool isGrouped(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+'))
    cell.remove_prefix(1);
  auto digits = [&] { return std::ranges::find_if_not(cell, isDigit) - cell.begin(); };
  if (digits() < 1 || digits() > 3 || cell[0] == '0')
    return false;
  cell.remove_prefix(digits());
  if (!cell.starts_with(mark))
    return false;
  while (cell.starts_with(mark)) {
    cell.remove_prefix(1);
    if (digits() != 3)
      return false;
    cell.remove_prefix(3);
  }
  return cell.empty() || (cell[0] == otherMark(mark) && cell.find(mark) == kNowhere);
}

/// The decimal mark that a cell proves, or 0.
char decimalMarkOf(std::string_view cell) {
  size_t first = cell.find_first_of(".,");
  if (first == kNowhere || cell.find_first_not_of("0123456789.,+-eEdDij()") != kNowhere)
    return 0;
  if (!isGrouped(cell, cell[first]))
    return cell[first];
  return cell.find_last_of(".,") == first ? 0 : otherMark(cell[first]);
}

} // namespace

std::optional<std::string_view> Cells::next() {
  if (startsComment({next_, end_}))
    next_ = end_;
  if (isAtEnd())
    return std::exchange(owesCell_, false) ? std::optional(std::string_view()) : std::nullopt;
  const char *stop = next_;
  if (*stop == '"' || *stop == '\'')
    stop = std::find(stop + 1, end_, *stop);
  for (; stop != end_ && *stop != delimiter_; ++stop)
    if (isBlank(*stop) && (delimiter_ == kBlanks || startsComment({stop + 1, end_})))
      break;
  std::string_view cell = trim({next_, stop});
  passDelimiter(skipBlanks(stop));
  if (cell.size() >= 2 && (cell[0] == '"' || cell[0] == '\'') && cell.back() == cell[0])
    return trim(cell.substr(1, cell.size() - 2));
  return cell;
}

std::vector<std::string_view> splitCells(std::string_view line, char delimiter) {
  std::vector<std::string_view> all;
  Cells cells(line, delimiter);
  while (std::optional<std::string_view> cell = cells.next())
    all.push_back(*cell);
  while (!all.empty() && all.back().empty())
    all.pop_back();
  return all;
}

char findDelimiter(std::string_view row) {
  auto divides = [&](char delimiter) {
    Cells cells(row, delimiter);
    return cells.next() && cells.next();
  };
  for (char delimiter : {';', '|'})
    if (divides(delimiter))
      return delimiter;
  // In `1 2 0,5` the comma belongs to a number.
  auto holdsTwoNumbers = [](std::string_view cell) {
    return cell.find_first_of(" \t") != kNowhere && (isDigit(cell[0]) || cell[0] == '-');
  };
  return divides(',') && std::ranges::none_of(splitCells(row, ','), holdsTwoNumbers) ? ','
                                                                                     : kBlanks;
}

bool isMissing(std::string_view cell) {
  constexpr std::array<std::string_view, 6> kWords = {"", "na", "n/a", "#n/a", "null", "none"};
  return cell.size() <= 4 && std::ranges::count(kWords, lowercase(cell)) > 0;
}

char findDecimalMark(Lines rows, char delimiter) {
  // Most files show it at once; the others seldom hold a comma in a cell at all.
  constexpr int kRowsBeforeSearch = 16;
  std::string_view unclear;
  int64_t unclearLine = 0;
  for (int64_t row = 0; !rows.isDone(); ++row) {
    if (row == kRowsBeforeSearch && unclear.empty() &&
        rows.rest().find(delimiter == ',' ? '"' : ',') == kNowhere)
      break;
    Cells cells(rows.nextRow(), delimiter);
    while (std::optional<std::string_view> cell = cells.next()) {
      if (char mark = decimalMarkOf(*cell))
        return mark;
      if (unclear.empty() && isGrouped(*cell, ',')) {
        unclear = *cell;
        unclearLine = rows.number();
      }
    }
  }
  if (!unclear.empty())
    throw LineError(unclearLine, concat("the comma in ", quote(unclear),
                                        " may mark decimals or thousands; say which mark is "
                                        "decimal with --decimal=, or --decimal=."));
  return '.';
}

std::string withDecimalPoint(std::string_view cell, char decimalMark) {
  std::string plain(cell);
  char groupMark = otherMark(decimalMark);
  if (isGrouped(cell, groupMark))
    std::erase(plain, groupMark);
  else if (cell.find(groupMark) != kNowhere)
    fail("expected a number with a decimal ", decimalMark == '.' ? "point" : "comma", ", found ",
         quote(cell));
  std::ranges::replace(plain, ',', '.');
  return plain;
}

} // namespace sparse_mlir::io
