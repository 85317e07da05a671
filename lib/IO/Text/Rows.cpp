#include "Rows.h"

#include "IO/Tasks.h"
#include "IO/Values/Numbers.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Support/Dispatch.h"
#include "sparse-mlir/Support/Words.h"

#include <atomic>
#include <bit>
#include <charconv>
#include <cstring>
#include <limits>
#include <utility>

namespace sparse_mlir::io {
namespace {

constexpr int64_t kNoBound = std::numeric_limits<int64_t>::max();
constexpr int64_t kUnread = -1;

/// The number that the first `count` bytes of `digits` make, each of which is from 0 to 9.
int64_t joinDigits(uint64_t digits, int count) {
  digits <<= 8 * (8 - count);
  uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  uint64_t quads = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
  return static_cast<uint32_t>(quads * 10000 + (quads >> 32));
}

/// Returns the end of up to 18 digits, which cannot overflow, or null if there are none.
[[gnu::always_inline]] inline const char *parseDigits(const char *first, const char *last,
                                                      int64_t &number) {
  constexpr int64_t kMostDigits = std::numeric_limits<int64_t>::digits10;
  constexpr uint64_t kEachByte = 0x0101010101010101;
  if (uint64_t digits = 0; last - first >= 8) {
    std::memcpy(&digits, first, 8);
    digits ^= '0' * kEachByte;
    uint64_t others = (digits | (digits + (0x80 - 10) * kEachByte)) & 0x80 * kEachByte;
    if (int count = std::countr_zero(others) / 8; count > 0 && count < 8) {
      number = joinDigits(digits, count);
      return first + count;
    }
  }
  const char *next = first;
  last = first + std::min<int64_t>(last - first, kMostDigits);
  for (number = 0; next != last && isDigit(*next); ++next)
    number = 10 * number + (*next - '0');
  return next == first ? nullptr : next;
}

/// Returns the end of a number or a word, or null if there is none.
const char *skipPlainCell(const char *first, const char *last) {
  const char *stop = std::find_if_not(
      first, last, [](char c) { return isDigit(c) || c == '.' || c == '-' || isLetter(c); });
  return stop == first ? nullptr : stop;
}

/// A line that starts so is a row.
bool startsNumber(char character) { return isDigit(character) || character == '-'; }

/// How many lines and how many rows a text has.
std::pair<int64_t, int64_t> countLinesAndRows(std::string_view text) {
  // In most files each line starts with a number. Sums of bytes are the ones that vectorise well.
  constexpr size_t kBlock = 224;
  int64_t lineCount = 1;
  int64_t rowCount = startsNumber(text[0]) ? 1 : 0;
  for (size_t first = 1; first < text.size(); first += kBlock) {
    uint8_t starts = 0;
    uint8_t numbers = 0;
    for (size_t at = first; at < std::min(first + kBlock, text.size()); ++at) {
      uint8_t isStart = text[at - 1] == '\n' ? 1 : 0;
      starts += isStart;
      numbers += startsNumber(text[at]) ? isStart : 0;
    }
    lineCount += starts;
    rowCount += numbers;
  }
  if (rowCount == lineCount)
    return {lineCount, rowCount};
  Lines lines(text);
  for (rowCount = 0; !lines.nextRow().empty();)
    ++rowCount;
  return {lineCount, rowCount};
}

/// A complex value that lies in two cells is stored as two real ones.
ValueType typeOfCells(const RowLayout &layout, ValueType type) {
  if (layout.splitsComplex)
    type.dtype = runtime::componentOf(type.dtype);
  return type;
}

class RowParser {
public:
  RowParser(const RowLayout &layout, const ValueType &type, const RowReader::Columns &columns)
      : layout_(layout), type_(type), coords_(columns.coords->array()),
        rowCount_(columns.coords->shape()[1]),
        store_(typeOfCells(layout, type), columns.values->data()), cellOfColumn_(placeColumns()) {}

  /// The fast path through rows from `row` on, for as long as they are plain: numbers in their
  /// usual spelling, one delimiter apart, with indices in range. Returns the first row that it
  /// leaves.
  int64_t parsePlainRows(Lines &lines, int64_t row) const {
    bool picks = !cellOfColumn_.empty();
    if ((!layout_.columns.empty() && !picks) || layout_.decimalMark != '.' || cellCount() == 0 ||
        layout_.hasAttributes || (layout_.splitsComplex && !isComplex(type_.dtype)))
      return row;
    return dispatch<IndexTypes>(coords_.dtype, [&]<class Index>() {
      return picks ? parsePlainRowsAs<Index, true>(lines, row)
                   : parsePlainRowsAs<Index, false>(lines, row);
    });
  }

  void parse(std::string_view line, int64_t row) {
    line_ = line;
    Cells cells = layout_.columns.empty() ? Cells(line, layout_.delimiter) : pickColumns();
    for (int axis = 0; axis < layout_.sizes.rank(); ++axis) {
      int64_t index = readIndex(cells, axis);
      if (coords_.dtype == DType::I32)
        coords_.as<int32_t>()[axis * rowCount_ + row] = static_cast<int32_t>(index);
      else
        coords_.as<int64_t>()[axis * rowCount_ + row] = index;
    }
    for (int64_t value = 0; value < layout_.valueCount; ++value) {
      if (layout_.splitsComplex)
        readParts(cells, row * layout_.valueCount + value);
      else
        readValue(cells, row * layout_.valueCount + value);
    }
    while (!layout_.ignoresRest && !cells.isAtEnd())
      if (!cells.next().value_or("").empty())
        failOnLength(cellCount());
  }

private:
  /// For each column of the file, its place among the cells that are read, or `kUnread`. Empty if
  /// all are read in order, or if there is no such place.
  std::vector<int64_t> placeColumns() const {
    if (layout_.columns.empty())
      return {};
    std::vector<int64_t> places(layout_.width, kUnread);
    for (int64_t cell = 0; cell < cellCount(); ++cell) {
      if (cell == std::ssize(layout_.columns) || layout_.columns[cell] >= places.size() ||
          std::exchange(places[layout_.columns[cell]], cell) != kUnread)
        return {};
    }
    return places;
  }

  /// Inlined side by side, the instances would compete for registers.
  template <class Index, bool kPicks>
  [[gnu::noinline]] int64_t parsePlainRowsAs(Lines &lines, int64_t row) const {
    const int64_t firstRow = row;
    const char *next = lines.rest().begin();
    const char *last = lines.rest().end();
    for (; const char *after = parsePlainRow<Index, kPicks>(next, last, row); ++row)
      next = after;
    lines = Lines({next, last}, lines.number() + row - firstRow);
    return row;
  }

  /// Returns the start of the next line, or null.
  template <class Index, bool kPicks>
  const char *parsePlainRow(const char *next, const char *last, int64_t row) const {
    if (next == last || !startsNumber(*next))
      return nullptr;
    const int rank = layout_.sizes.rank();
    const int64_t cells = cellCount();
    const int64_t columns = kPicks ? std::ssize(cellOfColumn_) : cells;
    for (int64_t column = 0; column < columns; ++column) {
      if (column > 0) {
        if (last - next < 2 ||
            (*next != layout_.delimiter && (*next != '\t' || layout_.delimiter != kBlanks)))
          return nullptr;
        next += kPicks && *next == kColons && next[1] == kColons && last - next > 2 ? 2 : 1;
      }
      int64_t cell = kPicks ? cellOfColumn_[column] : column;
      if (kPicks && cell == kUnread) {
        next = skipPlainCell(next, last);
      } else if (cell < rank) {
        int64_t index = 0;
        next = parseDigits(next, last, index);
        index -= layout_.base;
        if (index < 0 || index >= layout_.sizes[static_cast<int>(cell)])
          return nullptr;
        coords_.as<Index>()[cell * rowCount_ + row] = static_cast<Index>(index);
      } else {
        next = store_.parsePlain(next, last, row * (cells - rank) + cell - rank);
      }
      if (!next)
        return nullptr;
    }
    // A branch, so that the next row need not wait for this byte.
    if (next != last && *next == '\n') [[likely]]
      return next + 1;
    return std::string_view(next, last).starts_with("\r\n") ? next + 2 : nullptr;
  }

  Cells pickColumns() {
    constexpr char kDelimiter = '\t';
    allCells_.clear();
    Cells cells(line_, layout_.delimiter);
    while (std::optional<std::string_view> cell = cells.next())
      allCells_.push_back(*cell);
    while (allCells_.size() > layout_.width && allCells_.back().empty())
      allCells_.pop_back();
    if (allCells_.size() > layout_.width && !layout_.ignoresRest)
      failOnLength(static_cast<int64_t>(layout_.width));
    picked_.clear();
    for (size_t column : layout_.columns) {
      if (column < allCells_.size())
        picked_ += allCells_[column];
      else if (layout_.fill.empty())
        failOnLength(static_cast<int64_t>(column) + 1);
      picked_ += kDelimiter;
    }
    return {picked_, kDelimiter};
  }

  int64_t cellCount() const {
    return layout_.sizes.rank() + layout_.valueCount * (layout_.splitsComplex ? 2 : 1);
  }

  [[noreturn]] void failOnLength(int64_t expected) const {
    fail("expected ", counted(expected, "column"), ", found ",
         splitCells(line_, layout_.delimiter).size(), " in ", quote(trim(line_)));
  }

  std::string_view take(Cells &cells) const {
    std::optional<std::string_view> cell = cells.next();
    if (!cell)
      failOnLength(cellCount());
    return *cell;
  }

  std::string takeNumber(Cells &cells) const {
    std::string_view cell = layout_.fill.empty() ? take(cells) : cells.next().value_or("");
    if (layout_.hasAttributes && cell.starts_with('{'))
      cell = weightIn(cell);
    if (!isMissing(cell))
      return withDecimalPoint(cell, layout_.decimalMark);
    if (layout_.fill.empty())
      fail("a value is missing in ", quote(trim(line_)),
           "; in a table or an edge list, --fill=NUMBER supplies it");
    return std::string(layout_.fill);
  }

  int64_t readIndex(Cells &cells, int axis) const {
    int64_t index = 0;
    if (!cells.tryNext([&](auto first, auto last) { return parseDigits(first, last, index); }))
      index = parseInteger(withDecimalPoint(take(cells), layout_.decimalMark), "the index");
    int64_t size = layout_.sizes[axis];
    if (index < layout_.base)
      fail("the index ", index, " is out of range: indices start at ", layout_.base);
    if (index - layout_.base >= size)
      fail("the index ", index, " is out of range: dimension ", axis, " has size ", size,
           ", and indices start at ", layout_.base);
    return index - layout_.base;
  }

  void readValue(Cells &cells, int64_t element) const {
    auto parsePlain = [&](auto first, auto last) {
      return store_.parsePlain(first, last, element);
    };
    if (layout_.decimalMark != '.' || !cells.tryNext(parsePlain))
      store_.parse(takeNumber(cells), element);
  }

  void readParts(Cells &cells, int64_t element) const {
    if (isComplex(type_.dtype)) {
      readValue(cells, 2 * element);
      readValue(cells, 2 * element + 1);
      return;
    }
    readValue(cells, element);
    double imaginary = 0;
    ElementStore({.dtype = DType::F64}, &imaginary).parse(takeNumber(cells), 0);
    if (imaginary != 0)
      store_.store({0, imaginary}, element); // Fails unless the type is a pattern.
  }

  const RowLayout &layout_;
  const ValueType &type_;
  kernels::Array coords_;
  int64_t rowCount_;
  ElementStore store_;
  std::vector<int64_t> cellOfColumn_;
  std::string_view line_;
  std::vector<std::string_view> allCells_;
  std::string picked_;
};

} // namespace

RowReader::RowReader(runtime::Context &host, Lines body, const Shard *shard)
    : host_(host), body_(body), shard_(shard) {
  constexpr size_t kChunkBytes = 1 << 18;
  std::vector<std::string_view> pieces;
  for (std::string_view rest = body.rest(); !rest.empty();) {
    pieces.push_back(rest.substr(0, std::min(rest.find('\n', kChunkBytes), rest.size()) + 1));
    rest.remove_prefix(pieces.back().size());
    release(pieces.back());
  }
  std::vector<std::pair<int64_t, int64_t>> linesAndRows(pieces.size());
  forEachTask(host, std::ssize(pieces), [&](int64_t piece) {
    linesAndRows[piece] = countLinesAndRows(pieces[piece]);
    release(pieces[piece]);
  });
  int64_t linesBefore = body.number();
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    chunks_.push_back({Lines(pieces[piece], linesBefore), count_});
    linesBefore += linesAndRows[piece].first;
    count_ += linesAndRows[piece].second;
  }
}

int64_t RowReader::lineOf(int64_t row) const {
  if (chunks_.empty())
    return body_.number();
  Chunk chunk = *(std::ranges::upper_bound(chunks_, row, {}, &Chunk::firstRow) - 1);
  for (int64_t passed = chunk.firstRow; passed <= row; ++passed)
    chunk.lines.nextRow();
  return chunk.lines.number();
}

bool RowReader::anyChunk(FunctionRef<bool(std::string_view)> holds) const {
  std::atomic<bool> isFound = false;
  forEachTask(host_, std::ssize(chunks_), [&](int64_t chunk) {
    std::string_view text = chunks_[chunk].lines.rest();
    if (!isFound && holds(text))
      isFound = true;
    release(text);
  });
  return isFound;
}

char RowReader::decimalMarkFor(const RowLayout &layout) const {
  auto mayShowComma = [&](std::string_view text) {
    return text.find(layout.delimiter == ',' ? '"' : ',') != std::string_view::npos;
  };
  // A shard must not bring all of a file without commas into memory, only to search it.
  return shard_ && !anyChunk(mayShowComma)
             ? '.'
             : findDecimalMark(body_, layout.delimiter, layout.columns);
}

RowReader::Columns RowReader::parse(RowLayout layout, const ValueType &type, Shard *shard) const {
  if (layout.decimalMark == 0)
    layout.decimalMark = decimalMarkFor(layout);
  int64_t largest = 0;
  for (int axis = 0; axis < layout.sizes.rank(); ++axis) {
    if (layout.sizes[axis] == kAnySize)
      layout.sizes[axis] = kNoBound;
    largest = std::max(largest, layout.sizes[axis]);
  }
  Shard::Range own = shard ? shard->rangeOf(std::ssize(chunks_)) : Shard::Range{0, chunks_.size()};
  auto rowAt = [&](int64_t chunk) {
    return chunk < std::ssize(chunks_) ? chunks_[chunk].firstRow : count_;
  };
  int64_t count = rowAt(own.second) - rowAt(own.first);
  if (shard)
    shard->isApplied = true;
  Columns columns{host_.allocate(host_.indexTypeFor(largest), {layout.sizes.rank(), count}),
                  host_.allocate(type.dtype, {count, layout.valueCount})};
  forEachTask(host_, own.second - own.first, [&](int64_t task) {
    auto [lines, row] = chunks_[own.first + task];
    row -= rowAt(own.first);
    RowParser parser(layout, type, columns);
    try {
      while (!lines.isDone()) {
        row = parser.parsePlainRows(lines, row);
        if (std::string_view line = lines.nextRow(); !line.empty())
          parser.parse(line, row++);
      }
    } catch (const Error &error) {
      throw LineError(lines.number(), error.what());
    }
    release(chunks_[own.first + task].lines.rest());
  });
  return columns;
}

void writeInChunks(runtime::Context &host, Sink sink, int64_t count,
                   FunctionRef<void(std::string &, int64_t, int64_t)> append) {
  constexpr int64_t kChunk = 1 << 13;
  constexpr int64_t kChunksAtOnce = 64;
  std::vector<std::string> texts(kChunksAtOnce);
  for (int64_t first = 0; first < count; first += kChunk * kChunksAtOnce) {
    int64_t pieces = std::min(kChunksAtOnce, ceilDiv(count - first, kChunk));
    forEachTask(host, pieces, [&](int64_t piece) {
      // On the stack, so that threads do not share its cache line.
      std::string text = std::move(texts[piece]);
      text.clear();
      int64_t begin = first + piece * kChunk;
      append(text, begin, std::min(count, begin + kChunk));
      texts[piece] = std::move(text);
    });
    for (int64_t piece = 0; piece < pieces; ++piece)
      sink(texts[piece]);
  }
}

void appendIndices(std::string &text, const Shape &position, int64_t base, char delimiter) {
  for (int64_t index : position) {
    std::array<char, 24> digits;
    char *end = std::to_chars(digits.begin(), digits.end() - 1, index + base).ptr;
    *end++ = delimiter;
    text += std::string_view(digits.begin(), end);
  }
}

} // namespace sparse_mlir::io
