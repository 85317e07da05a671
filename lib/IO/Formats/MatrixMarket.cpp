// NIST's Matrix Market exchange format.
#include "Format.h"
#include "IO/Text/Rows.h"
#include "IO/Values/Duplicates.h"
#include "IO/Values/Numbers.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Format.h"

#include <cstring>

namespace sparse_mlir::io {
namespace {

using namespace runtime;

struct Header {
  bool isVector = false;
  bool isArray = false;
  bool isComplex = false;
  bool isPattern = false;
  Symmetry symmetry = Symmetry::General;
  Shape shape;
  /// The number of rows that must follow.
  int64_t count = 0;
  char delimiter = kBlanks;
};

/// The lower-case words of a line that may be the banner, without its percent signs.
std::vector<std::string> wordsOf(std::string_view line) {
  constexpr size_t kLongestBanner = 1024;
  std::string text = lowercase(trim(line.substr(0, kLongestBanner)));
  std::ranges::replace_if(text, [](char c) { return std::strchr("%,;\"", c) != nullptr; }, ' ');
  std::vector<std::string_view> words = splitCells(text, kBlanks);
  return {words.begin(), words.end()};
}

/// The banner's words after the first. It may follow a few other lines.
std::optional<std::vector<std::string>> findBanner(Lines &lines) {
  constexpr int64_t kMostLinesBefore = 16;
  while (!lines.isDone() && lines.number() < kMostLinesBefore) {
    std::string_view line = lines.next();
    std::vector<std::string> words = wordsOf(line);
    if (!words.empty() && words[0] == "matrixmarket" && line.find('%') != std::string_view::npos)
      return std::vector(words.begin() + 1, words.end());
  }
  return std::nullopt;
}

void parseBanner(std::span<const std::string> words, Header &header) {
  auto choose = [&](size_t position, std::string_view what,
                    std::initializer_list<std::string_view> choices) {
    std::string_view word = position < words.size() ? std::string_view(words[position]) : "";
    if (const auto *found = std::ranges::find(choices, word); found != choices.end())
      return found - choices.begin();
    std::string list;
    for (std::string_view choice : choices)
      list += concat(list.empty() ? "" : ", ", choice);
    fail("expected the banner's ", what, " (", list, "), found ",
         word.empty() ? "the end of the line" : quote(word));
  };
  header.isVector = choose(0, "object", {"matrix", "vector"}) == 1;
  header.isArray = choose(1, "format", {"coordinate", "array"}) == 1;
  choose(2, "field", {"real", "double", "integer", "unsigned-integer", "complex", "pattern"});
  header.isComplex = words[2] == "complex";
  header.isPattern = words[2] == "pattern";
  header.symmetry = static_cast<Symmetry>(
      choose(3, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
  if (header.isVector && header.symmetry != Symmetry::General)
    fail("a vector cannot be ", words[3]);
  if (header.isArray && header.isPattern)
    fail("an array cannot be a pattern");
}

/// The number of elements that a symmetric array lists.
int64_t triangleSize(const Header &header) {
  int64_t size = header.shape[0];
  return (header.shape.elements() - size) / 2 + (header.symmetry == Symmetry::Skew ? 0 : size);
}

void parseSizes(std::string_view line, Header &header) {
  header.delimiter = findDelimiter(line);
  std::vector<std::string_view> cells = splitCells(line, header.delimiter);
  int rank = header.isVector ? 1 : 2;
  if (std::ssize(cells) != rank + (header.isArray ? 0 : 1))
    fail("expected the line of sizes, '", header.isVector ? "length" : "rows columns",
         header.isArray ? "" : " entries", "', found ",
         line.empty() ? "the end of the file" : quote(trim(line)));
  Shape numbers;
  for (std::string_view cell : cells)
    numbers.append(requireSize(parseInteger(cell, "the size")));
  header.shape = numbers.slice(0, rank);
  bool isGeneral = header.symmetry == Symmetry::General;
  if (!isGeneral && numbers[0] != numbers[1])
    fail("a matrix with a symmetry must be square, but this one is ", header.shape);
  if (header.isArray)
    header.count = isGeneral ? header.shape.elements() : triangleSize(header);
  else
    header.count = numbers.back();
}

Header readHeader(Lines &lines) {
  std::string_view firstLine = Lines(lines).next();
  std::optional<std::vector<std::string>> words = findBanner(lines);
  if (!words)
    throw LineError(1, concat("expected a banner such as '%%MatrixMarket matrix coordinate real "
                              "general', found ",
                              quote(trim(firstLine))));
  Header header;
  atLine(lines.number(), [&] { parseBanner(*words, header); });
  std::string_view sizes = lines.nextRow();
  atLine(lines.number(), [&] { parseSizes(sizes, header); });
  return header;
}

/// An array lists its elements column by column; a symmetric one, those of the lower triangle.
HostValue arrange(Context &host, const Header &header, const Ref<Tensor> &values,
                  Symmetry symmetry) {
  if (header.isVector)
    return denseValue(values);
  if (header.symmetry == Symmetry::General)
    return denseValue(reverseAxes(host, *values->reshaped({header.shape[1], header.shape[0]})));
  Ref<Tensor> coords = host.allocate(DType::I64, {2, header.count});
  auto *rows = coords->array().as<int64_t>();
  int64_t *columns = rows + header.count;
  int64_t gap = header.symmetry == Symmetry::Skew ? 1 : 0;
  for (int64_t column = 0; column < header.shape[1]; ++column) {
    for (int64_t row = column + gap; row < header.shape[0]; ++row) {
      *rows++ = row;
      *columns++ = column;
    }
  }
  HostValue triangle = cooValue(header.shape, coords, values);
  return inLayout(host, mirrored(host, triangle, symmetry), Layout::Dense);
}

HostValue read(const Reading &reading) {
  Context &host = reading.host;
  Lines lines(reading.bytes);
  Header header = readHeader(lines);
  RowReader rows(host, lines, header.isArray ? nullptr : reading.shard);
  if (rows.count() != header.count)
    throw LineError(rows.lineOf(std::min(rows.count(), header.count)),
                    concat("the header declares ", header.count, " entries, but the file ",
                           rows.count() < header.count ? "ends after " : "holds ", rows.count()));

  // A lone `1,5` in an array is a number, whatever divides the sizes.
  bool hasOneCell = header.isArray && !header.isComplex;
  if (header.delimiter == kBlanks && !hasOneCell)
    header.delimiter = findDelimiter(lines.nextRow());
  RowLayout layout{.delimiter = header.delimiter,
                   .decimalMark = reading.options.decimalMark,
                   .sizes = header.isArray ? Shape() : header.shape,
                   .base = 1,
                   .valueCount = header.isPattern ? 0 : 1,
                   .splitsComplex = header.isComplex};
  auto readRows = [&](Shard *shard) {
    auto [coords, values] = rows.parse(layout, reading.type, shard);
    Shape count = values->shape().slice(0, 1);
    return cooValue(header.shape, coords,
                    header.isPattern ? ones(host, reading.type.dtype, count)
                                     : values->reshaped(count));
  };
  // Negation changes no pattern, and `true` has none.
  Symmetry symmetry = header.symmetry;
  if (reading.type.isPattern && symmetry == Symmetry::Skew)
    symmetry = Symmetry::Symmetric;
  auto lineOf = [&](int64_t row) { return rows.lineOf(row); };
  HostValue value = header.isArray ? arrange(host, header, readRows(nullptr).values, symmetry)
                                   : readCheckedEntries(host, reading.type, reading.shard,
                                                        {readRows, lineOf, symmetry});
  return withRank(host, std::move(value), reading.type.shape.rank());
}

std::string_view fieldOf(const HostValue &value) {
  if (!value.values)
    return "pattern";
  if (isComplex(value.values->dtype()))
    return "complex";
  return isFloat(value.values->dtype()) ? "real" : "integer";
}

void appendValue(std::string &text, kernels::Array values, int64_t index) {
  if (!isComplex(values.dtype)) {
    appendElement(text, values, index);
    return;
  }
  values.dtype = componentOf(values.dtype);
  appendElement(text, values, 2 * index);
  text += ' ';
  appendElement(text, values, 2 * index + 1);
}

/// A vector is written as a column: not every reader knows the object `vector`.
void write(const Writing &writing) {
  HostValue value = widened(writing.host, writing.value());
  bool isArray = value.layout == Layout::Dense;
  Shape shape = value.shape + Shape::filled(2 - value.shape.rank(), 1);
  int64_t count = value.values ? value.values->elements() : Entries(value).count();
  writing.sink(concat("%%MatrixMarket matrix ", isArray ? "array " : "coordinate ", fieldOf(value),
                      " general\n", shape[0], " ", shape[1], isArray ? "" : concat(" ", count),
                      "\n"));
  writeInChunks(writing.host, writing.sink, count, [&](std::string &text, int64_t at, int64_t end) {
    for (Entries entries(value); at < end; ++at) {
      if (!isArray) {
        Shape position =
            value.denseDims() == 0 ? entries.position(at) : entries.elementPosition(at);
        if (position.rank() == 1)
          position.append(0);
        appendIndices(text, position, 1, ' ');
      }
      if (value.values)
        appendValue(text, value.values->array(),
                    isArray ? at % shape[0] * shape[1] + at / shape[0] : at);
      else
        text.pop_back();
      text += '\n';
    }
  });
}

bool recognizes(std::string_view bytes) {
  constexpr size_t kSampleBytes = 4096;
  Lines lines(bytes.substr(0, kSampleBytes));
  return findBanner(lines).has_value();
}

void checkType(const ValueType &type) {
  if (type.shape.rank() > 2)
    fail("Matrix Market holds at most 2 dimensions, but the result is ", type,
         type.isSparse() ? "; use .npz or .tns" : "; use .npy");
}

} // namespace

const Format kMatrixMarket = {.suffix = "mtx",
                              .read = read,
                              .write = write,
                              .recognizes = recognizes,
                              .checkType = checkType,
                              .isText = true};

} // namespace sparse_mlir::io
