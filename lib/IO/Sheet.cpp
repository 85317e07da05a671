#include "Sheet.h"

#include "Numbers.h"
#include "sparse-mlir/Runtime/Entries.h"
#include "sparse-mlir/Runtime/Format.h"
#include "sparse-mlir/Support/Words.h"

namespace sparse_mlir::io {
namespace {

using namespace runtime;

constexpr std::string_view kSizeComment = "# size: ";
/// How many rows are looked at to learn a file's form.
constexpr int kSampleRows = 100;

std::optional<Shape> findSizeComment(Lines lines) {
  for (std::string_view line; startsComment(line = trim(lines.next()));)
    if (line.starts_with(kSizeComment))
      return parseShape(line.substr(kSizeComment.size()));
  return std::nullopt;
}

char delimiterOf(std::string_view row, const TextOptions &options) {
  char delimiter = findDelimiter(row);
  if (delimiter == ',' && options.decimalMark == ',' && row.find('"') == std::string_view::npos)
    delimiter = kBlanks;
  // Only then does a second tab mean an empty cell, rather than alignment.
  if (delimiter == kBlanks && !options.fill.empty() && row.find('\t') != std::string_view::npos)
    return '\t';
  return delimiter;
}

/// Counts the kinds of cell among the chosen columns of a row.
struct Census {
  int64_t cells = 0, numbers = 0, words = 0;
  /// Before the first word.
  int64_t leadingNumbers = 0;

  Census(std::string_view row, char delimiter, const TextOptions &options) {
    std::vector<std::string_view> all = splitCells(row, delimiter);
    cells = options.columns.empty() ? std::ssize(all) : std::ssize(options.columns);
    for (int64_t index = 0; index < cells; ++index) {
      size_t column = options.columns.empty() ? index : options.columns[index];
      std::string cell(column < all.size() ? all[column] : "");
      std::erase(cell, ',');
      // `1.2.3` is a number gone wrong, not a title.
      bool hasNumerals = std::ranges::any_of(cell, isDigit) &&
                         cell.find_first_not_of("0123456789.") == std::string::npos;
      if (hasNumerals || parseNumber(cell))
        ++numbers;
      else if (!isMissing(cell))
        ++words;
      if (words == 0)
        leadingNumbers = numbers;
    }
  }
};

/// The first row that holds numbers and no words.
std::string_view findModelRow(Lines lines, const TextOptions &options) {
  for (int row = 0; row < kSampleRows && !lines.isDone(); ++row) {
    std::string_view line = lines.nextRow();
    Census census(line, delimiterOf(line, options), options);
    if (census.numbers > 0 && census.words == 0)
      return line;
  }
  return {};
}

/// Moves past titles and the header, and returns the last of them. A row that looks much like
/// `model` is data with a fault, which must be reported, not dropped.
std::string_view skipHeader(Lines &lines, std::string_view model, char delimiter,
                            const TextOptions &options) {
  int64_t width = Census(model, delimiter, options).cells;
  for (std::string_view header;;) {
    Lines after = lines;
    std::string_view line = after.nextRow();
    Census census(line, delimiter, options);
    if (census.words == 0 || census.leadingNumbers >= 2 || census.numbers > census.words ||
        (census.cells == width && census.numbers == census.words))
      return header;
    header = line;
    lines = after;
  }
}

/// The first row's, unless it ends in empty cells that the header or later rows fill.
size_t countColumns(Lines lines, char delimiter, size_t names, bool mayBeRagged) {
  std::string_view first = lines.nextRow();
  size_t count = splitCells(first, delimiter).size();
  char last = first[first.find_last_not_of(" \r")];
  if (!mayBeRagged && last != delimiter && last != '\t')
    return count;
  if (names == count + 1 && delimiter != kBlanks)
    count = names;
  for (int row = 0; row < kSampleRows; ++row)
    count = std::max(count, splitCells(lines.nextRow(), delimiter).size());
  return count;
}

/// For a text without a row of numbers.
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

/// One more than the highest index in each dimension.
Shape extentOf(const HostValue &value) {
  Entries entries(value);
  Shape extent = Shape::filled(entries.rank(), 0);
  for (int axis = 0; axis < extent.rank(); ++axis)
    for (int64_t entry = 0; entry < entries.count(); ++entry)
      extent[axis] =
          std::max(extent[axis], indexAt(*value.coords, axis * entries.count() + entry) + 1);
  return extent;
}

/// Gives at most one open size of `block` the value that makes it hold `count` elements.
Shape closeBlock(Shape block, int64_t count) {
  auto open = static_cast<int>(std::ranges::find(block, kAnySize) - block.begin());
  if (std::ranges::count(block, kAnySize) > 1)
    fail("the file does not show the sizes of the dense dimensions; give them with --size");
  if (open < block.rank()) {
    block[open] = 1;
    block[open] = count / std::max<int64_t>(block.elements(), 1);
  }
  return block;
}

} // namespace

Sheet findSheet(Lines lines, const TextOptions &options) {
  Sheet sheet{.body = lines, .layout = {}};
  sheet.size = options.size ? options.size : findSizeComment(lines);
  while (!sheet.body.isDone() && sheet.body.number() < options.skipRows)
    sheet.body.next();
  std::string_view model = findModelRow(sheet.body, options);
  if (model.empty()) {
    checkIsEmpty(sheet.body, sheet.size.has_value());
    return sheet;
  }

  char delimiter = delimiterOf(model, options);
  std::vector<std::string_view> header =
      splitCells(skipHeader(sheet.body, model, delimiter, options), delimiter);
  size_t width = countColumns(sheet.body, delimiter, header.size(), !options.fill.empty());
  std::vector<size_t> columns = options.columns;
  // pandas leaves the column of row labels without a name.
  if (columns.empty() && width > 1 && header.size() == width && header[0].empty())
    for (size_t column = 1; column < width; ++column)
      columns.push_back(column);
  sheet.columnCount = static_cast<int64_t>(columns.empty() ? width : columns.size());
  sheet.layout = {.delimiter = delimiter,
                  .decimalMark = options.decimalMark,
                  .columns = columns,
                  .fill = options.fill};
  return sheet;
}

HostValue readEntries(const Reading &reading, Sheet sheet, int rank, int64_t base) {
  const ValueType &type = reading.type;
  Shape shape = sheet.size.value_or(type.shape);
  if (!conforms(shape, type.shape) && sheet.size)
    fail("expected ", type, ", but the size is given as ", shape);
  shape = shape.slice(0, rank) +
          closeBlock(shape.from(rank), std::max<int64_t>(sheet.columnCount - rank, 0));
  Shape block = shape.from(rank);
  bool hasValues = !type.isPattern && (sheet.columnCount > rank || block.rank() > 0);
  RowLayout &layout = sheet.layout;
  layout.sizes = shape.slice(0, rank);
  layout.base = reading.options.base.value_or(base);
  layout.valueCount = hasValues ? block.elements() : 0;
  layout.ignoresRest = type.isPattern;

  RowReader rows(reading.host, sheet.body, reading.share);
  if (rows.count() > 0 && !type.isPattern && sheet.columnCount - rank != layout.valueCount)
    throw LineError(rows.lineOf(0),
                    concat("expected ", rank, " indices and ", block.rank() > 0 ? "" : "at most ",
                           counted(block.elements(), "value"), " in a row, found ",
                           counted(sheet.columnCount, "column"), "; --columns=LIST picks some"));
  auto [coords, values] = rows.parse(layout, type);
  Shape count = coords->shape().from(1);
  HostValue value =
      cooValue(shape, coords,
               hasValues ? values->reshaped(count + block) : ones(reading.host, type.dtype, count));
  Shape extent = extentOf(value);
  if (reading.options.symmetric && rank == 2)
    extent[0] = extent[1] = std::max({extent[0], extent[1], shape[0], shape[1]});
  for (int axis = 0; axis < rank; ++axis)
    if (shape[axis] == kAnySize)
      value.shape[axis] = extent[axis];
  if (!reading.options.symmetric)
    return value;
  if (rank != 2 || value.shape[0] != value.shape[1])
    fail("--symmetric needs a square matrix, but the shape is ", value.shape);
  return mirrored(reading.host, value, Symmetry::Symmetric);
}

void writeEntries(const Writing &writing, const HostValue &value, int64_t base, char delimiter) {
  Context &host = writing.host;
  HostValue coo = widened(host, inLayout(host, withValues(host, value), Layout::Coo));
  int64_t count = Entries(coo).count();
  int64_t blockSize = value.values ? Entries(coo).blockShape().elements() : 0;
  if (count == 0 || extentOf(coo) != coo.shape)
    writing.sink(sizeComment(coo.shape));
  writeInPieces(host, writing.sink, count, [&](std::string &text, int64_t entry, int64_t end) {
    for (Entries entries(coo); entry < end; ++entry) {
      appendIndices(text, entries.position(entry), base, delimiter);
      for (int64_t element = 0; element < blockSize; ++element) {
        appendElement(text, coo.values->array(), entry * blockSize + element);
        text += delimiter;
      }
      text.back() = '\n';
    }
  });
}

std::string sizeComment(const Shape &shape) { return concat(kSizeComment, shape, "\n"); }

} // namespace sparse_mlir::io
