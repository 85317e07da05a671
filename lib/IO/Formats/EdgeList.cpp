#include "EdgeList.h"

#include "IO/Values/Duplicates.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Format.h"
#include "sparse-mlir/Support/Words.h"

namespace sparse_mlir::io {
namespace {

using namespace runtime;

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

/// Fills in the one unknown size of `block`, if it has one, so that it holds `count` elements.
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

HostValue readEntries(const Reading &reading, SniffedTable table, const RowForm &form,
                      int64_t base) {
  const ValueType &type = reading.type;
  int rank = form.indices;
  Shape shape = table.size.value_or(type.shape);
  if (!conforms(shape, type.shape) && table.size)
    fail("expected ", type, ", but the size is given as ", shape);
  shape = shape.slice(0, rank) +
          closeBlock(shape.from(rank), std::max<int64_t>(table.columnCount - rank, 0));
  Shape block = shape.from(rank);
  bool hasValues = !type.isPattern && (table.columnCount > rank || block.rank() > 0);
  RowLayout &layout = table.layout;
  layout.sizes = shape.slice(0, rank);
  layout.base = reading.options.base.value_or(base);
  layout.valueCount = hasValues ? block.elements() : 0;
  layout.ignoresRest |= type.isPattern;

  RowReader rows(reading.host, table.body, reading.shard);
  checkFirstRow(table, rows, form);
  if (rows.count() > 0 && !type.isPattern && table.columnCount - rank != layout.valueCount)
    throw LineError(rows.lineOf(0),
                    concat("expected ", rank, " indices and ", block.rank() > 0 ? "" : "at most ",
                           counted(block.elements(), "value"), " in a row, found ",
                           counted(table.columnCount, "column"), "; --columns=LIST picks some"));
  bool isSymmetric = reading.options.symmetric;
  auto read = [&](Shard *shard) {
    auto [coords, values] = rows.parse(layout, type, shard);
    Shape count = coords->shape().from(1);
    HostValue value = cooValue(shape, coords,
                               hasValues ? values->reshaped(count + block)
                                         : ones(reading.host, type.dtype, count));
    Shape extent = extentOf(value);
    if ((isSymmetric || table.isGraph) && rank == 2)
      extent[0] = extent[1] = std::max({extent[0], extent[1], shape[0], shape[1]});
    for (int axis = 0; axis < rank; ++axis)
      if (shape[axis] == kAnySize)
        value.shape[axis] = extent[axis];
    if (isSymmetric && (rank != 2 || value.shape[0] != value.shape[1]))
      fail("--symmetric needs a square matrix, but the shape is ", value.shape);
    return value;
  };
  return readCheckedEntries(reading.host, type, reading.shard,
                            {read, [&](int64_t row) { return rows.lineOf(row); },
                             isSymmetric ? Symmetry::Symmetric : Symmetry::General});
}

void writeEntries(const Writing &writing, const HostValue &value, int64_t base, char delimiter) {
  Context &host = writing.host;
  HostValue coo = widened(host, inLayout(host, value, Layout::Coo));
  int64_t count = Entries(coo).count();
  int64_t blockSize = value.values ? Entries(coo).blockShape().elements() : 0;
  if (count == 0 || extentOf(coo) != coo.shape)
    writing.sink(sizeComment(coo.shape));
  writeInChunks(host, writing.sink, count, [&](std::string &text, int64_t entry, int64_t end) {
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

} // namespace sparse_mlir::io
