#include "Titles.h"

#include "Sample.h"

namespace sparse_mlir::io {
namespace {

/// Such as `New York`, but not `1 2`.
bool isPhrase(std::string_view cell) {
  return cell.find(' ') != kNowhere && !cell.starts_with('{') &&
         std::ranges::any_of(splitCells(cell, kBlanks), [](std::string_view word) {
           return kindOf(word) != CellKind::Number;
         });
}

char delimiterOf(std::string_view row, const TextOptions &options) {
  char delimiter = findDelimiter(row);
  if (delimiter == ',' && options.decimalMark == ',' && row.find('"') == kNowhere)
    delimiter = kBlanks;
  if (delimiter != kBlanks || row.find('\t') == kNowhere)
    return delimiter;
  // With a fill, a second tab means an empty cell rather than alignment.
  return !options.fill.empty() || std::ranges::any_of(splitCells(row, '\t'), isPhrase) ? '\t'
                                                                                       : kBlanks;
}

/// Counts the kinds of cell among the chosen columns of a row.
struct Census {
  int64_t cells = 0, numbers = 0, words = 0;
  /// How many of the words are garbled numbers, and how many nearly numbers.
  int64_t garbled = 0, near = 0;
  /// How many numbers come before the first word.
  int64_t leadingNumbers = 0;

  Census(std::string_view row, char delimiter, const std::vector<size_t> &columns) {
    std::vector<std::string_view> all = splitCells(row, delimiter);
    cells = columns.empty() ? std::ssize(all) : std::ssize(columns);
    for (int64_t index = 0; index < cells; ++index) {
      size_t column = columns.empty() ? index : columns[index];
      std::string_view cell = column < all.size() ? all[column] : "";
      CellKind kind = column >= 2 && isAttributes(cell) ? CellKind::Number : kindOf(cell);
      numbers += kind == CellKind::Number ? 1 : 0;
      words += kind > CellKind::Number ? 1 : 0;
      garbled += kind == CellKind::GarbledNumber ? 1 : 0;
      near += kind == CellKind::NearNumber ? 1 : 0;
      if (words == 0)
        leadingNumbers = numbers;
    }
  }

  bool isAllNumbers() const { return numbers > 0 && words == 0; }
};

/// A row that shows what the rows of data are like.
struct TypicalRow {
  std::string_view row;
  char delimiter;
  bool hasWords;
};

/// The first row that holds numbers and no words. Failing that, the last one with any number: a
/// header may tell which columns to leave out.
std::optional<TypicalRow> findTypicalRow(Lines lines, const TextOptions &options) {
  std::vector<std::string_view> rows;
  while (rows.size() < kSampleRows && !lines.isDone()) {
    std::string_view row = rows.emplace_back(lines.nextRow());
    if (char delimiter = delimiterOf(row, options);
        Census(row, delimiter, options.columns).isAllNumbers())
      return TypicalRow{row, delimiter, false};
  }
  for (; !rows.empty(); rows.pop_back()) {
    // Words may hold what looks like another delimiter.
    auto numbersWith = [&](char delimiter) {
      return Census(rows.back(), delimiter, options.columns).numbers;
    };
    char best = std::ranges::max({delimiterOf(rows.back(), options), '\t', ','}, {}, numbersWith);
    if (numbersWith(best) > 0)
      return TypicalRow{rows.back(), best, true};
  }
  return std::nullopt;
}

/// Whether a row with words is data with a fault, which must be reported, not dropped.
bool looksLikeData(const Census &row, int64_t width) {
  if (row.leadingNumbers >= 2 || row.numbers > row.words)
    return true;
  int64_t doubtful = row.garbled + (row.numbers + row.garbled > 0 || width == 1 ? row.near : 0);
  return row.cells == width && row.numbers + doubtful >= row.words - doubtful;
}

/// In a single column, a line such as `1.5 kg` or `about 1.5` is one cell. `Table 7` is a title,
/// unless a name stands above it.
bool looksLikeLoneValue(std::string_view line, std::span<const Title> above) {
  bool followsName = !above.empty() && splitCells(above.back().text, kBlanks).size() == 1;
  auto isValue = [&](std::string_view word) {
    return kindOf(word) == CellKind::Number && !isDate(word) &&
           (plainInteger(word) ? followsName : isDigit(word.back()));
  };
  return kindOf(trim(line)) != CellKind::Word ||
         std::ranges::any_of(splitCells(line, kBlanks), isValue);
}

void skipTitles(TableHead &head, const TypicalRow &typical, const std::vector<size_t> &columns) {
  if (Lines(head.body).nextRow().data() == typical.row.data())
    return;
  Census wanted(typical.row, head.delimiter, columns);
  for (bool followsHeader = false;;) {
    Lines after = head.body;
    std::string_view line = after.nextRow();
    if (line.data() == typical.row.data())
      return;
    Census census(line, head.delimiter, columns);
    // An empty cell above the header is a blank line.
    if (census.cells == 0 && Census(Lines(after).nextRow(), head.delimiter, columns).words > 0) {
      head.body = after;
      continue;
    }
    if (census.words == 0 || looksLikeData(census, wanted.cells) ||
        (followsHeader && census.numbers > 0))
      return;
    if (wanted.cells == 1 && columns.empty() && looksLikeLoneValue(line, head.titles))
      return;
    // Only spaces make a title fall into cells by chance.
    bool hasClearCells =
        head.delimiter != kBlanks || wanted.words > 0 || line.find('\t') != kNowhere;
    followsHeader =
        hasClearCells && census.words >= 2 && columns.empty() && census.cells + 1 >= wanted.cells;
    head.titles.push_back({line, after.number()});
    head.body = after;
  }
}

/// Whether a first row of numbers names the columns beside a column of row labels, as pandas'
/// `,0,1,2` does.
bool isNumberedHeader(std::string_view row, const Sample &below, const TextOptions &options,
                      bool isTable) {
  std::vector<std::string_view> cells = splitCells(row, below.delimiter);
  std::span<const std::string_view> names(std::ranges::find_if_not(cells, namesRowLabels),
                                          cells.end());
  std::vector<std::string_view> labels = below.column(0);
  auto isNumber = [](std::string_view cell) { return kindOf(cell) == CellKind::Number; };
  if (names.empty() || labels.empty() || !std::ranges::all_of(names, isNumber) ||
      std::ranges::any_of(labels, isMissing))
    return false;
  bool mayBeData = !options.fill.empty();
  if (names.size() == cells.size()) {
    bool isSetOff = (row[0] == ' ' && below.lines[0][0] != ' ') || row[0] == '"';
    if (below.width() != names.size() + 1)
      return false;
    if (row[0] == '"' && countsFrom(labels, 1))
      return true;
    return countsFrom(names, 0) && (isSetOff || std::ranges::none_of(labels, isNumber) ||
                                    (isTable && !mayBeData && countsFrom(labels, 0)));
  }
  if (std::ranges::any_of(cells, [&](auto cell) { return !cell.empty() && !isNumber(cell); }) ||
      std::ranges::none_of(labels, isNumber))
    return true;
  if (countsFrom(names, 0))
    return !mayBeData || countsFrom(labels, 0);
  // The nodes of an adjacency matrix.
  return labels.size() > 1 && labels.size() <= names.size() &&
         std::ranges::equal(labels, names.first(labels.size()));
}

bool takeNumberedHeader(TableHead &head, const TextOptions &options, bool isTable) {
  Lines after = head.body;
  std::string_view row = after.nextRow();
  // Most files start with a number other than 0, which no such header does.
  if (row.empty() || (isDigit(row[0]) && row[0] != '0'))
    return false;
  char delimiter = row.find('\t') == kNowhere ? delimiterOf(row, options) : '\t';
  if (!isNumberedHeader(row, Sample(after, delimiter), options, isTable))
    return false;
  head.titles.push_back({row, after.number()});
  head.body = after;
  head.delimiter = delimiter;
  return true;
}

} // namespace

bool namesRowLabels(std::string_view name) {
  return name.empty() || lowercase(name).starts_with("unnamed: ") || name == "...1";
}

bool hasRowOfNumbers(Lines lines, char delimiter, const std::vector<size_t> &columns) {
  for (int row = 0; row < kSampleRows && !lines.isDone(); ++row)
    if (Census(lines.nextRow(), delimiter, columns).isAllNumbers())
      return true;
  return false;
}

std::optional<TableHead> findHead(Lines lines, const TextOptions &options, bool isTable) {
  TableHead head{.titles = {}, .body = lines, .delimiter = kBlanks};
  if (takeNumberedHeader(head, options, isTable))
    return head;
  std::optional<TypicalRow> typical = findTypicalRow(head.body, options);
  if (!typical)
    return std::nullopt;
  head.delimiter = typical->delimiter;
  head.hasWords = typical->hasWords;
  skipTitles(head, *typical, options.columns);
  // Under a title of one cell there may still be a header.
  if (!head.titles.empty() && head.delimiter != kBlanks &&
      splitCells(head.titles.back().text, head.delimiter).size() == 1)
    takeNumberedHeader(head, options, isTable);
  return head;
}

} // namespace sparse_mlir::io
