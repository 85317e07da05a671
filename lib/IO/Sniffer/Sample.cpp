#include "Sample.h"

#include "IO/Values/Numbers.h"

#include <charconv>

namespace sparse_mlir::io {
namespace {

/// `1.2.3` is a number gone wrong, not a name.
bool isNumeral(std::string_view cell) {
  cell.remove_prefix(cell.starts_with('-') ? 1 : 0);
  return std::ranges::any_of(cell, isDigit) &&
         std::ranges::all_of(cell, [](char c) { return isDigit(c) || c == '.' || c == ','; });
}

bool isNumber(std::string_view cell) {
  if (isNumeral(cell))
    return true;
  std::string plain(cell);
  std::erase(plain, ',');
  return parseNumber(plain).has_value();
}

/// The kind of a cell that is no number.
CellKind kindOfText(std::string_view cell) {
  constexpr int kLettersOfUnit = 2;
  // The full-width digits of East Asian text.
  bool isWide = cell >= "\uFF10" && cell < "\uFF1A";
  if (isWide || (cell.starts_with('#') && !startsComment(cell)))
    return CellKind::GarbledNumber;
  if (cell == "?" || cell == "-" || cell == ".")
    return CellKind::NearNumber;
  if (std::ranges::none_of(cell, isDigit) || isDate(cell))
    return CellKind::Word;
  std::string mended(cell);
  std::ranges::replace_if(mended, [](char c) { return c == 'O' || c == 'o'; }, '0');
  std::ranges::replace_if(mended, [](char c) { return c == 'l' || c == 'I'; }, '1');
  auto first = std::ranges::find_if(cell, [](char c) { return isDigit(c) || isLetter(c); });
  size_t mark = mended.find_first_of(".,");
  bool hasFraction = mark != kNowhere && isDigit(mended[mark + 1]);
  if (isNumber(mended))
    return isDigit(*first) || hasFraction ? CellKind::GarbledNumber : CellKind::NearNumber;
  if (!isDigit(*first) || std::ranges::count_if(cell, isLetter) > kLettersOfUnit)
    return CellKind::Word;
  return hasFraction ? CellKind::GarbledNumber : CellKind::NearNumber;
}

} // namespace

CellKind kindOf(std::string_view cell) {
  if (isNumber(cell))
    return CellKind::Number;
  return isMissing(cell) ? CellKind::Missing : kindOfText(cell);
}

std::optional<int64_t> plainInteger(std::string_view cell) {
  int64_t number = 0;
  auto [stop, status] = std::from_chars(cell.begin(), cell.end(), number);
  if (status != std::errc() || stop != cell.end() || !isDigit(cell[0]))
    return std::nullopt;
  return number;
}

bool countsFrom(std::span<const std::string_view> cells, int64_t first) {
  return std::ranges::all_of(cells,
                             [&](std::string_view cell) { return cell == toString(first++); });
}

bool areUnixTimes(std::span<const std::string_view> cells) {
  return std::ranges::all_of(cells, [](std::string_view cell) {
    constexpr long double kEarliest = 3.15e8, kLatest = 2.24e9;
    long double number = parseNumber(cell).value_or(Exact{}).re;
    return std::ranges::any_of(std::array{1e0, 1e3, 1e6, 1e9}, [&](double perSecond) {
      return number >= kEarliest * perSecond && number <= kLatest * perSecond;
    });
  });
}

Sample::Sample(Lines text, char delimiter) : delimiter(delimiter) {
  // Of very long rows, two must do.
  constexpr size_t kEnoughBytes = 1 << 18;
  for (size_t bytes = 0; rows.size() < 2 || (rows.size() < kSampleRows && bytes < kEnoughBytes);) {
    std::string_view line = text.nextRow();
    if (line.empty())
      return;
    if (rows.empty())
      firstLine = text.number();
    lines.push_back(line);
    rows.push_back(splitCells(line, delimiter));
    bytes += line.size();
  }
}

std::vector<std::string_view> Sample::column(size_t index) const {
  std::vector<std::string_view> cells;
  cells.reserve(rows.size());
  for (const auto &row : rows)
    cells.push_back(index < row.size() ? row[index] : "");
  return cells;
}

} // namespace sparse_mlir::io
