// Delimited text: an edge list for a sparse type, a table for a dense one.
#include "EdgeList.h"
#include "sparse-mlir/Runtime/Core/Format.h"

namespace sparse_mlir::io {
namespace {

/// The number of elements in `sizes`, or `kAnySize` if one of them is open.
int64_t elementsIfKnown(const Shape &sizes) {
  return std::ranges::count(sizes, kAnySize) > 0 ? kAnySize : sizes.elements();
}

HostValue readTable(const Reading &reading) {
  const TextOptions &options = reading.options;
  if (options.base || options.symmetric)
    fail("--base and --symmetric are for edge lists, but ", reading.type,
         " is dense and is read as a table");
  // With a size, any table of as many elements will do.
  const Shape &shape = reading.type.shape;
  RowForm form{.values = options.size ? kAnySize : shape.rank() < 2 ? 1 : shape.back()};
  SniffedTable table = sniffTable(Lines(reading.bytes), options, form);
  table.layout.valueCount = table.columnCount;
  RowReader rows(reading.host, table.body);
  checkFirstRow(table, rows, form);
  Ref<Tensor> values = rows.parse(table.layout, reading.type).values;
  if (!table.size)
    return withRank(reading.host, denseValue(values), reading.type.shape.rank());
  if (table.size->elements() != values->elements())
    fail("the size is given as ", *table.size, ", but the table is ", values->shape());
  return denseValue(values->reshaped(*table.size));
}

HostValue read(const Reading &reading) {
  const ValueType &type = reading.type;
  if (!type.isSparse())
    return readTable(reading);
  RowForm form{.indices = type.sparseRank(),
               .values = type.isPattern ? 0 : elementsIfKnown(type.shape.from(type.sparseRank())),
               .isEdgeList = type.denseDims == 0};
  return readEntries(reading, sniffTable(Lines(reading.bytes), reading.options, form), form, 0);
}

/// A vector is a column. Leading dimensions beyond a matrix's run down the rows.
void writeTable(const Writing &writing, char delimiter) {
  Ref<Tensor> values = widened(writing.host, writing.value()).values;
  int64_t width = values->rank() < 2 ? 1 : values->shape().back();
  if (values->rank() > 2 || values->elements() == 0)
    writing.sink(sizeComment(values->shape()));
  writeInChunks(writing.host, writing.sink, values->elements(),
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
