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

HostValue read(const Reading &reading) {
  Sheet sheet = findSheet(Lines(reading.bytes), reading.options);
  if (reading.type.isSparse())
    return readEntries(reading, sheet, reading.type.sparseRank(), 0);
  return readTable(reading, sheet);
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
