// Delimited text: an edge list for a sparse type, a table for a dense one.
#include "Sheet.h"
#include "sparse-mlir/Runtime/Format.h"

namespace sparse_mlir::io {
namespace {

HostValue readTable(const Reading &reading, Sheet sheet) {
  if (reading.options.base || reading.options.symmetric)
    fail("--base and --symmetric are for edge lists, but ", reading.type,
         " is dense and is read as a table");
  sheet.layout.valueCount = sheet.columnCount;
  Ref<Tensor> values = RowReader(reading.host, sheet.body).parse(sheet.layout, reading.type).values;
  if (!sheet.size)
    return withRank(reading.host, denseValue(values), reading.type.shape.rank());
  if (sheet.size->elements() != values->elements())
    fail("the size is given as ", *sheet.size, ", but the table is ", values->shape());
  return denseValue(values->reshaped(*sheet.size));
}

/// The columns of an edge list whose header names them as graph tools do, or else none.
std::vector<size_t> findNamedColumns(Lines lines, bool needsValues) {
  constexpr int kRowsOfTitles = 4;
  for (int row = 0; row < kRowsOfTitles; ++row) {
    std::string line = lowercase(lines.nextRow());
    char delimiter = findDelimiter(line);
    std::vector<std::string_view> names = splitCells(line, delimiter);
    auto find = [&](std::initializer_list<std::string_view> choices) -> size_t {
      return std::ranges::find_first_of(names, choices) - names.begin();
    };
    size_t source = find({"source", "src", "from", "row"});
    size_t target = find({"target", "dst", "to", "col", "column"});
    size_t value = find({"weight", "value", "data"});
    // A title may hold such words too, but it does not line up with the row below.
    bool isTitle =
        delimiter == kBlanks && splitCells(Lines(lines).nextRow(), kBlanks).size() != names.size();
    if (std::max(source, target) == names.size() || isTitle)
      continue;
    if (source == 0 && target == 1 && names.size() <= 3)
      break;
    if (!needsValues || names.size() == 2)
      return {source, target};
    if (value < names.size())
      return {source, target, value};
    if (!names[0].empty())
      throw LineError(lines.number(), "the header does not say which column holds the values; "
                                      "name the columns to read with --columns=LIST");
  }
  return {};
}

HostValue read(const Reading &reading) {
  const ValueType &type = reading.type;
  Lines lines(reading.bytes);
  TextOptions options = reading.options;
  if (!type.isSparse())
    return readTable(reading, findSheet(lines, options));
  if (type.shape.rank() == 2 && type.denseDims == 0 && options.columns.empty() &&
      options.skipRows == 0)
    options.columns = findNamedColumns(lines, !type.isPattern);
  return readEntries(reading, findSheet(lines, options), type.sparseRank(), 0);
}

/// A vector is a column. Leading dimensions beyond a matrix's run down the rows.
void writeTable(const Writing &writing, char delimiter) {
  Ref<Tensor> values = widened(writing.host, writing.value()).values;
  int64_t width = values->rank() < 2 ? 1 : values->shape().back();
  if (values->rank() > 2 || values->elements() == 0)
    writing.sink(sizeComment(values->shape()));
  writeInPieces(writing.host, writing.sink, values->elements(),
                [&](std::string &text, int64_t element, int64_t end) {
                  for (; element < end; ++element) {
                    runtime::appendElement(text, values->array(), element);
                    text += (element + 1) % width == 0 ? '\n' : delimiter;
                  }
                });
}

template <char kDelimiter>
void write(const Writing &writing) {
  if (writing.value().layout == Layout::Dense)
    writeTable(writing, kDelimiter);
  else
    writeEntries(writing, writing.value(), 0, kDelimiter);
}

template <char kDelimiter>
constexpr Format delimited(std::string_view suffix) {
  return {.suffix = suffix,
          .read = read,
          .write = write<kDelimiter>,
          .isText = true,
          .takesOptions = true};
}

} // namespace

const Format kCsv = delimited<','>("csv");
const Format kTsv = delimited<'\t'>("tsv");
const Format kTxt = delimited<' '>("txt");

} // namespace sparse_mlir::io
