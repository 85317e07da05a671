#include "Header.h"

#include "ColumnNames.h"

#include <ranges>
#include <set>

namespace sparse_mlir::io {
namespace {

bool holds(std::string_view text, char character) { return text.find(character) != kNowhere; }

bool isDividedBySpaces(std::string_view title, const Sample &sample) {
  if (sample.delimiter == kBlanks || sample.delimiter == '\t')
    return !holds(trim(title), '\t') && !title.starts_with('"');
  // As in `Cora, cleaned` above rows without spaces.
  return title.find(std::string{sample.delimiter, ' '}) != kNowhere && !holds(sample.lines[0], ' ');
}

bool linesUp(size_t names, const Sample &sample) {
  // The first row may end in empty cells.
  size_t cells = 0;
  for (Cells row(sample.lines[0], sample.delimiter); cells < names && row.next();)
    ++cells;
  auto isFull = [&](const auto &row) { return row.size() == names; };
  return names >= sample.width() && (cells == names || std::ranges::any_of(sample.rows, isFull));
}

/// Programs divide the header as they divide the rows, and end both alike.
bool isWrittenLikeRows(std::string_view title, size_t names, const Sample &sample) {
  std::string_view row = trim(sample.lines[0]);
  title = trim(title);
  if (sample.delimiter == kBlanks || sample.delimiter == '\t')
    return names == 1 || holds(title, '\t') == holds(row, '\t');
  return title.find(std::string{sample.delimiter, ' '}) == kNowhere &&
         title.ends_with(sample.delimiter) == row.ends_with(sample.delimiter);
}

/// R's `write.table` and pandas' `to_string` give the column of row labels no cell in the header.
/// Nothing if that is likely but not sure.
std::optional<bool> hasRowLabels(const Title &title, std::span<const std::string_view> names,
                                 const Sample &sample, const RowForm &form) {
  std::vector<std::string_view> labels = sample.column(0);
  auto width = static_cast<int64_t>(sample.width());
  bool isWidthKnown = !form.isEdgeList && form.values != kAnySize;
  if (width <= form.indices || (isWidthKnown && width == form.indices + form.values) ||
      std::set(labels.begin(), labels.end()).size() < labels.size())
    return false;
  std::string_view row = trim(sample.lines[0]);
  auto isWord = [](std::string_view cell) { return kindOf(cell) > CellKind::Number; };
  if ((title.text.starts_with('"') && row.starts_with('"') && !row.ends_with('"')) ||
      std::ranges::all_of(labels, isWord))
    return true;
  auto areIntegers = [&](size_t column) {
    return std::ranges::all_of(sample.column(column), [](std::string_view cell) {
      return plainInteger(cell).has_value();
    });
  };
  // A single row may be all of a vector.
  if (!areIntegers(0) || !areIntegers(form.indices) || (labels.size() == 1 && names.size() == 1))
    return false;

  bool isIndented = title.text.starts_with(' ') && !sample.lines[0].starts_with(' ');
  if (isIndented && (namesEnds(names) || !isWord(names[0])))
    return true;
  bool isForced = isWidthKnown && width == form.indices + form.values + 1 && labels.size() > 1;
  bool isHeader = isForced || isIndented || names[0] == "V1" || namesEnds(names) ||
                  !isWord(names[0]) || (names.size() > 1 && !isDividedBySpaces(title.text, sample));
  // R counts from 1, and pandas from 0.
  if (countsFrom(labels, 1) && (isHeader || names.size() == 1))
    return isHeader;
  if (countsFrom(labels, 0) && (isForced || isIndented || !isWord(names[0])))
    return true;
  if (isHeader ||
      (countsFrom(labels, 1) && labels.size() > 1 && title.line + 1 == sample.firstLine))
    return std::nullopt;
  return false;
}

} // namespace

std::vector<std::string_view> namesIn(std::string_view title, char delimiter) {
  if (startsComment(trim(title))) {
    title.remove_prefix(std::min(title.find_first_not_of("#%/ \t"), title.size()));
    delimiter = findDelimiter(title);
  }
  if (delimiter != kBlanks || !holds(trim(title), '\t'))
    return splitCells(title, delimiter);
  // Between tabs, a name may hold spaces.
  std::vector<std::string_view> names = splitCells(title, '\t');
  std::erase(names, "");
  return names;
}

std::optional<Header> findHeader(std::span<const Title> titles, const Sample &sample,
                                 const RowForm &form, bool columnsAreGiven) {
  std::optional<Header> found;
  // A row of units may lie under the header.
  for (const Title &title : std::views::reverse(titles)) {
    Header header{namesIn(title.text, sample.delimiter), title.line,
                  isDividedBySpaces(title.text, sample)};
    if (linesUp(header.names.size(), sample)) {
      if (namesEnds(header.names))
        return header;
      if (!found)
        found = header;
    }
  }
  if (found || titles.empty())
    return found;

  const Title &title = titles.back();
  Header header{namesIn(title.text, sample.delimiter), title.line};
  if (header.names.empty() || header.names.size() + 1 != sample.width() || header.names[0].empty())
    return std::nullopt;
  if (!isWrittenLikeRows(title.text, header.names.size(), sample))
    return std::nullopt;
  std::optional<bool> hasLabels = hasRowLabels(title, header.names, sample, form);
  if (!hasLabels && !columnsAreGiven)
    throw LineError(title.line,
                    concat(quote(trim(title.text)),
                           " has one name fewer than the rows have cells: ",
                           "if the first column holds row labels, give --columns=2-",
                           sample.width(), "; if it is data, --columns=1-", sample.width()));
  if (!hasLabels.value_or(false))
    return std::nullopt;
  header.names.insert(header.names.begin(), "");
  return header;
}

std::optional<Header> findCommentHeader(std::span<const Title> comments, const Sample &sample) {
  for (const Title &comment : std::views::reverse(comments)) {
    Header header{namesIn(comment.text, sample.delimiter), comment.line, true};
    if (header.names.size() != sample.width())
      continue;
    bool startsWithEnds = header.names.size() >= 2 && namesEnds(std::span(header.names).first(2));
    if (startsWithEnds || (roleOf(header.names.back()) >= Role::MaybeTime &&
                           areUnixTimes(sample.column(sample.width() - 1))))
      return header;
  }
  return std::nullopt;
}

} // namespace sparse_mlir::io
