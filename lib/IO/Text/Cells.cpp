#include "Cells.h"

#include "IO/Values/Numbers.h"

#include <algorithm>
#include <array>
#include <utility>

namespace sparse_mlir::io {
namespace {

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

/// The first of `wanted` in Python source that lies in no string and no further brackets.
const char *findOutsideBrackets(const char *next, const char *last, std::string_view wanted) {
  for (int64_t depth = 0; next != last; ++next) {
    if (depth == 0 && wanted.find(*next) != kNowhere)
      break;
    if (*next == '(' || *next == '[' || *next == '{') {
      ++depth;
    } else if (*next == ')' || *next == ']' || *next == '}') {
      --depth;
    } else if (char quote = *next; quote == '"' || quote == '\'') {
      for (++next; next != last && *next != quote; ++next)
        next += *next == '\\' && next + 1 != last ? 1 : 0;
      if (next == last)
        break;
    }
  }
  return next;
}

} // namespace

std::optional<std::string_view> Cells::next() {
  if (startsComment({next_, end_}))
    next_ = end_;
  if (isAtEnd())
    return std::exchange(owesCell_, false) ? std::optional(std::string_view()) : std::nullopt;
  const char *stop = next_;
  if (*stop == '"' || *stop == '\'') {
    stop = std::find(stop + 1, end_, *next_);
    // A doubled quote stands for itself.
    while (end_ - stop > 1 && stop[1] == *next_)
      stop = std::find(stop + 2, end_, *next_);
  } else if (*stop == '{') {
    stop = findOutsideBrackets(stop + 1, end_, "}");
  }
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
  row = row.substr(0, row.find('{'));
  auto divides = [&](char delimiter) {
    Cells cells(row, delimiter);
    return row.find(delimiter) != kNowhere && cells.next() && cells.next();
  };
  for (char delimiter : {';', '|'})
    if (divides(delimiter))
      return delimiter;
  if (row.find("::") != kNowhere && divides(kColons) && row.find_first_of(",\t") > row.find("::"))
    return kColons;
  // In `1 2 0,5` the comma belongs to a number.
  auto holdsTwoNumbers = [](std::string_view cell) {
    return std::ranges::any_of(cell, [](char c) { return c == ' ' || c == '\t'; }) &&
           (isDigit(cell[0]) || cell[0] == '-') && !isDate(cell);
  };
  return divides(',') && std::ranges::none_of(splitCells(row, ','), holdsTwoNumbers) ? ','
                                                                                     : kBlanks;
}

bool isMissing(std::string_view cell) {
  constexpr std::array<std::string_view, 6> kWords = {"", "na", "n/a", "#n/a", "null", "none"};
  return cell.size() <= 4 && std::ranges::count(kWords, lowercase(cell)) > 0;
}

bool isDate(std::string_view cell) {
  constexpr std::string_view kDigits = "0123456789";
  size_t first = cell.find_first_not_of(kDigits);
  if (first == 0 || first > 4)
    return false;
  size_t second = std::min(cell.find_first_not_of(kDigits, first + 1), cell.size());
  if (cell[first] == ':')
    return first <= 2 && second == first + 3;
  return std::string_view("-/.").find(cell[first]) != kNowhere && second > first + 1 &&
         second <= first + 3 && second + 1 < cell.size() && cell[second] == cell[first] &&
         isDigit(cell[second + 1]);
}

std::string_view weightIn(std::string_view attributes) {
  if (!isAttributes(attributes))
    fail("expected attributes such as {'weight': 2.5}, found ", quote(attributes));
  const char *last = attributes.end() - 1;
  for (const char *next = attributes.begin() + 1; next < last;) {
    const char *colon = findOutsideBrackets(next, last, ":");
    const char *end = findOutsideBrackets(colon, last, ",");
    std::string key = lowercase(trim({next, colon}));
    if (colon == last && !key.empty())
      fail("expected attributes such as {'weight': 2.5}, found ", quote(attributes));
    if (key == "'weight'" || key == "\"weight\"") {
      std::string_view value = trim({colon + 1, end});
      // NumPy shows its scalars as `np.float64(2.5)`.
      if (size_t open = value.find('('); value.starts_with("np.") && value.ends_with(')'))
        return value.substr(open + 1, value.size() - open - 2);
      return value;
    }
    next = end + 1;
  }
  return "1";
}

bool isOneNumber(std::string_view cell) {
  return std::ranges::any_of(std::array{'.', ','}, [&](char mark) {
    return (isGrouped(cell, otherMark(mark)) || cell.find(otherMark(mark)) == kNowhere) &&
           parseNumber(withDecimalPoint(cell, mark));
  });
}

char findDecimalMark(Lines rows, char delimiter, const std::vector<size_t> &columns) {
  // Most files show it at once; the others seldom hold a comma in a cell at all.
  constexpr int kRowsBeforeSearch = 16;
  std::string_view unclear;
  int64_t unclearLine = 0;
  std::vector<size_t> sorted = columns;
  std::ranges::sort(sorted);
  for (int64_t row = 0; !rows.isDone(); ++row) {
    if (row == kRowsBeforeSearch && unclear.empty() &&
        rows.rest().find(delimiter == ',' ? '"' : ',') == kNowhere)
      break;
    Cells cells(rows.nextRow(), delimiter);
    for (size_t column = 0; std::optional<std::string_view> cell = cells.next(); ++column) {
      if (!sorted.empty() && !std::ranges::binary_search(sorted, column))
        continue;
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
