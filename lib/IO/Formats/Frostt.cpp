// FROSTT's sparse tensors: rows of indices from 1, each with a value.
#include "EdgeList.h"
#include "IO/Values/Numbers.h"

namespace sparse_mlir::io {
namespace {

/// The two rows that MLIR and ParTI put first: the rank and perhaps the count, then the sizes.
struct Preamble {
  Shape size;
  std::optional<int64_t> count;
};

/// A row of entries has more cells than the rank, so it is never taken for the sizes.
std::optional<Preamble> readPreamble(Lines &lines, int rank) {
  Lines after = lines;
  std::vector<std::string_view> first = splitCells(after.nextRow(), kBlanks);
  std::vector<std::string_view> second = splitCells(after.nextRow(), kBlanks);
  if (first.empty() || first.size() > 2 || first[0] != toString(rank) || std::ssize(second) != rank)
    return std::nullopt;
  lines = after;
  return atLine(lines.number(), [&] {
    Preamble preamble;
    for (std::string_view size : second)
      preamble.size.append(requireSize(parseInteger(size, "the size")));
    if (first.size() == 2)
      preamble.count = parseInteger(first[1], "the count");
    return preamble;
  });
}

HostValue read(const Reading &reading) {
  int rank = reading.type.shape.rank();
  if (rank == 0)
    fail("expected ", reading.type, ", found a sparse tensor");
  Lines lines(reading.bytes);
  TextOptions options = reading.options;
  std::optional<Preamble> preamble = readPreamble(lines, rank);
  if (preamble && !options.size)
    options.size = preamble->size;
  RowForm form{.indices = rank, .values = 1};
  SniffedTable table = sniffTable(lines, options, form);
  // Without this, a tensor of one dimension less would pass for a list of positions.
  if (table.columnCount > 0 && table.columnCount != rank + 1)
    throw LineError(RowReader(reading.host, table.body).lineOf(0),
                    concat("expected ", rank, " indices and a value for ", reading.type, ", found ",
                           table.columnCount, " columns"));
  if (preamble && preamble->count)
    if (RowReader rows(reading.host, table.body, reading.shard); rows.count() != *preamble->count)
      fail("the header declares ", *preamble->count, " entries, but the file holds ", rows.count());
  return readEntries(reading, table, form, 1);
}

void write(const Writing &writing) {
  Context &host = writing.host;
  HostValue value = inLayout(host, writing.value(), Layout::Coo);
  writeEntries(writing, withDenseDims(host, value, 0), 1, ' ');
}

void checkType(const ValueType &type) {
  if (type.shape.rank() == 0)
    fail("FROSTT's format cannot hold a scalar; use .npy");
}

} // namespace

const Format kFrostt = {.suffix = "tns",
                        .read = read,
                        .write = write,
                        .checkType = checkType,
                        .isText = true,
                        .takesOptions = true};

} // namespace sparse_mlir::io
