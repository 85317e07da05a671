#include "Sniffer.h"

#include "ColumnNames.h"

#include <numeric>

namespace sparse_mlir::io {
namespace {

constexpr std::string_view kSizeComment = "# size: ";

std::optional<Shape> findSizeComment(Lines lines) {
  for (std::string_view line; startsComment(line = trim(lines.next()));)
    if (line.starts_with(kSizeComment))
      return parseShape(line.substr(kSizeComment.size()));
  return std::nullopt;
}

std::vector<Title> commentsAbove(Lines lines, int64_t firstRow) {
  std::vector<Title> comments;
  while (lines.number() + 1 < firstRow && comments.size() < kSampleRows)
    if (std::string_view line = trim(lines.next()); startsComment(line))
      comments.push_back({line, lines.number()});
  return comments;
}

/// Fails on a text without a row of numbers, unless it is an empty value of a given size.
void checkIsEmpty(Lines &lines, bool hasSize) {
  std::string_view first = lines.nextRow();
  if (!Lines(lines).nextRow().empty())
    throw LineError(lines.number(),
                    concat("found no row of numbers alone, here ", quote(trim(first)),
                           " or below; --columns=LIST leaves other columns out"));
  if (!hasSize)
    fail("the file holds no row of numbers",
         first.empty() ? "" : concat(", only ", quote(trim(first))),
         "; if it is meant to be empty, give its size with --size");
}

/// Whether a row has a cell after each tab, if only an empty one. Otherwise tabs just align cells.
bool dividesAtEachTab(const TableHead &head, const Sample &sample, bool columnsAreGiven) {
  auto tabsIn = [](std::string_view line) { return std::ranges::count(line, '\t'); };
  int64_t tabs = tabsIn(sample.lines[0]);
  if (tabs == 0 ||
      std::ranges::any_of(sample.lines, [&](auto line) { return tabsIn(line) != tabs; }))
    return false;
  Sample tabbed(head.body, '\t');
  auto isPair = [](std::string_view cell) {
    return kindOf(cell.substr(0, cell.find(' '))) == CellKind::Number && cell.find(' ') != kNowhere;
  };
  if (std::ranges::any_of(tabbed.rows[0], isPair))
    return false;
  if (!head.titles.empty() && tabsIn(head.titles.back().text) == tabs) {
    std::vector<std::string_view> names = splitCells(head.titles.back().text, '\t');
    auto firstName = std::ranges::find_if_not(names, namesRowLabels);
    // With double tabs in the header as in the rows, they align.
    if (std::ranges::none_of(firstName, names.end(), &std::string_view::empty) &&
        (firstName != names.begin() || tabbed.rows != sample.rows))
      return true;
  }
  bool hasGaps = tabbed.rows != sample.rows;
  for (size_t column = 0; column < tabbed.width(); ++column)
    if (tabbed.rows[0][column].empty() &&
        std::ranges::all_of(tabbed.column(column), &std::string_view::empty))
      return false;
  return hasGaps || columnsAreGiven;
}

/// Whether rows such as `1,5` and `2,25` are one number each, because the type has one column.
bool hasCommasWithinNumbers(const TableHead &head, const Sample &sample, const RowForm &form) {
  if (form.indices != 0 || form.values != 1 || sample.delimiter != ',' || sample.rows.size() < 2)
    return false;
  if (!head.titles.empty() && namesIn(head.titles.back().text, ',').size() > 1 &&
      head.titles.back().text.find(", ") == kNowhere)
    return false;
  if (std::ranges::all_of(sample.column(1), &std::string_view::empty))
    return false;
  for (std::string_view line : sample.lines) {
    std::vector<std::string_view> cells = splitCells(line, kBlanks);
    if (cells.size() != 1 || !(isMissing(cells[0]) || isOneNumber(cells[0])))
      return false;
  }
  constexpr size_t kFewestNumbered = 3;
  if (sample.rows.size() >= kFewestNumbered && countsFrom(sample.column(0), 0))
    throw LineError(sample.firstLine,
                    concat("the comma in ", quote(trim(sample.lines[0])),
                           " may mark decimals or follow the number of the row; say which with "
                           "--decimal=, or --columns=2"));
  return true;
}

/// The first row's width, unless that row ends in empty cells that the header or later rows fill.
size_t countColumns(const TableHead &head, const Sample &sample, bool mayBeRagged) {
  size_t count = std::max<size_t>(sample.width(), 1);
  char last = sample.lines[0][sample.lines[0].find_last_not_of(" \r")];
  if (!mayBeRagged && last != sample.delimiter && last != '\t')
    return count;
  if (!head.titles.empty() && sample.delimiter != kBlanks &&
      namesIn(head.titles.back().text, sample.delimiter).size() == count + 1)
    ++count;
  for (const auto &row : sample.rows)
    count = std::max(count, row.size());
  return count;
}

/// KONECT's first line, which says what the columns are: two nodes, a weight and a time.
bool isKonect(std::span<const Title> comments, std::initializer_list<std::string_view> kinds) {
  if (comments.empty() || !comments[0].text.starts_with('%'))
    return false;
  std::vector<std::string_view> words = namesIn(comments[0].text, kBlanks);
  return words.size() == 2 && std::ranges::count(kinds, words[0]) > 0;
}

/// Whether titles or comments say that a text without a usable header is a graph.
bool speaksOfGraph(const TableHead &head, std::span<const Title> comments, const Sample &sample) {
  auto startsWithNodes = [&](const Title &title) {
    std::vector<std::string_view> names = namesIn(title.text, sample.delimiter);
    return title.line + 1 == sample.firstLine && names.size() >= 2 &&
           namesNodes(names[0], names[1]);
  };
  auto countsNodes = [](const Title &comment) { return comment.text.starts_with("# Nodes: "); };
  return std::ranges::any_of(head.titles, startsWithNodes) ||
         std::ranges::any_of(comments, startsWithNodes) ||
         std::ranges::any_of(comments, countsNodes) || isKonect(comments, {"sym", "asym"});
}

/// The columns to read: not the row labels, and in an edge list only the indices and the value.
std::vector<size_t> chooseColumns(size_t width, const std::optional<Header> &header,
                                  std::span<const Title> comments, const Sample &sample,
                                  const RowForm &form) {
  constexpr size_t kTimeColumn = 3;
  std::vector<size_t> columns(header ? header->names.size() : width);
  std::iota(columns.begin(), columns.end(), 0);
  if (header) {
    size_t labels = std::ranges::find_if_not(header->names, namesRowLabels) - header->names.begin();
    std::erase_if(columns, [&](size_t column) {
      return column < labels || header->names[column].starts_with("Unnamed: 0");
    });
    if (form.isEdgeList)
      columns = chooseEdgeColumns(columns, *header, sample, form);
  } else if (form.isEdgeList && form.indices == 2 && width == kTimeColumn + 1 &&
             (sample.delimiter == kColons || isKonect(comments, {"sym", "asym", "bip"}) ||
              areUnixTimes(sample.column(kTimeColumn)))) {
    columns.pop_back();
  }
  return columns;
}

/// Fails on an empty first cell, for which the usual advice of --fill might make a header data.
void checkFirstCell(const Sample &sample) {
  if (sample.rows.size() > 1 && sample.width() > 1 && sample.rows[0][0].empty())
    throw LineError(sample.firstLine,
                    concat("a value is missing in ", quote(trim(sample.lines[0])),
                           "; --fill=NUMBER supplies it, or if this is a header beside row labels, "
                           "give --skip-rows=",
                           sample.firstLine, " --columns=2-", sample.width()));
}

} // namespace

SniffedTable sniffTable(Lines lines, const TextOptions &options, const RowForm &form) {
  SniffedTable table{.body = lines, .layout = {}};
  table.size = options.size ? options.size : findSizeComment(lines);
  while (!lines.isDone() && lines.number() < options.skipRows.value_or(0))
    lines.next();
  auto withoutRows = [&] {
    checkIsEmpty(lines, table.size.has_value());
    return SniffedTable{.body = lines, .layout = {}, .size = table.size};
  };
  std::optional<TableHead> head = findHead(lines, options, form.indices == 0);
  if (!head)
    return withoutRows();

  bool columnsAreGiven = !options.columns.empty();
  Sample sample(head->body, head->delimiter);
  if (sample.delimiter == kBlanks && dividesAtEachTab(*head, sample, columnsAreGiven))
    sample = Sample(head->body, '\t');
  if (!columnsAreGiven && hasCommasWithinNumbers(*head, sample, form))
    sample = Sample(head->body, kBlanks);
  std::vector<Title> comments = commentsAbove(lines, sample.firstLine);
  std::optional<Header> header = findHeader(head->titles, sample, form, columnsAreGiven);
  if (!header && form.indices > 0)
    header = findCommentHeader(comments, sample);
  if (head->titles.empty() && !columnsAreGiven && options.fill.empty())
    checkFirstCell(sample);

  size_t width = countColumns(*head, sample, !options.fill.empty());
  std::vector<size_t> columns =
      columnsAreGiven ? options.columns : chooseColumns(width, header, comments, sample, form);
  if (head->hasWords && !hasRowOfNumbers(head->body, sample.delimiter, columns))
    return withoutRows();
  if (header)
    width = std::max(width, header->names.size());
  auto nameOf = [&](size_t position) {
    bool isNamed = header && position < columns.size() && columns[position] < header->names.size();
    return isNamed ? header->names[columns[position]] : "";
  };
  bool hasAttributes = form.isEdgeList && sample.width() == 3 && isAttributes(sample.rows[0][2]);

  table.body = head->body;
  table.columnCount = std::ssize(columns);
  table.isGraph = form.indices == 2 && (hasAttributes || namesNodes(nameOf(0), nameOf(1)) ||
                                        (!header && speaksOfGraph(*head, comments, sample)));
  table.isBare = head->titles.empty() && !header && !options.skipRows && !findSizeComment(lines);
  if (!columnsAreGiven && columns.size() == width && std::ranges::is_sorted(columns))
    columns.clear();
  table.layout = {.delimiter = sample.delimiter,
                  .decimalMark = hasAttributes ? '.' : options.decimalMark,
                  .columns = columns,
                  .width = width,
                  .ignoresRest = columnsAreGiven,
                  .hasAttributes = hasAttributes,
                  .fill = options.fill};
  return table;
}

std::string sizeComment(const Shape &shape) { return concat(kSizeComment, shape, "\n"); }

} // namespace sparse_mlir::io
