#include "Npy.h"

#include "IO/Text/Lines.h"
#include "IO/Values/Numbers.h"
#include "sparse-mlir/Support/Arithmetic.h"

#include <charconv>
#include <cstring>

namespace sparse_mlir::io {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

/// The header is a Python dictionary. Returns all that follows `'key':`.
std::string_view valueOf(std::string_view header, std::string_view key) {
  size_t at = std::min(header.find(concat("'", key, "'")), header.find(concat("\"", key, "\"")));
  size_t colon = header.find(':', at);
  if (colon == std::string_view::npos)
    fail("the NumPy header has no '", key, "': ", quote(header));
  return trim(header.substr(colon + 1));
}

void parseType(std::string_view text, RawArray &array) {
  if (text.starts_with('['))
    fail("the array has named fields; save each field as an array of its own");
  std::string_view name = text.empty() ? text : text.substr(1, text.find(text[0], 1) - 1);
  std::string_view rest = name.substr(std::min(name.find_first_not_of("<>|="), name.size()));
  if (rest.starts_with('O'))
    fail("the array holds pickled Python objects, which are never loaded; save numbers, or use "
         "scipy.sparse.save_npz for a sparse matrix");
  int32_t size = 0;
  if (rest.size() < 2 || std::from_chars(rest.begin() + 1, rest.end(), size).ptr != rest.end() ||
      size <= 0 || std::string_view("biufcSU").find(rest[0]) == std::string_view::npos)
    fail("expected numbers, found elements of NumPy's type ", quote(name));
  array.type = {rest[0], rest[0] == 'U' ? int64_t{4} * size : size};
  array.isBigEndian = name.starts_with('>');
}

Shape parseTuple(std::string_view text) {
  size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos)
    fail("expected a shape in the NumPy header, found ", quote(text));
  Shape shape;
  for (text = trim(text.substr(1, end - 1)); !text.empty();) {
    size_t comma = std::min(text.find(','), text.size());
    std::string_view size = trim(text.substr(0, comma));
    if (size.ends_with('L')) // Python 2's long integers.
      size.remove_suffix(1);
    shape.append(requireSize(parseInteger(size, "the size")));
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return shape;
}

HostValue read(const Reading &reading) {
  return readDense(reading, [&](const RowChoice &rows) {
    return readNpyArray(reading.host, reading.bytes, reading.shard, rows);
  });
}

void write(const Writing &writing) {
  Context &host = writing.host;
  Ref<Tensor> values = forNumPy(host, inLayout(host, writing.value(), Layout::Dense).values);
  writing.sink(npyHeader(RawType::of(values->dtype()), values->shape()));
  writing.sink(bytesOf(*values));
}

bool recognizes(std::string_view bytes) { return bytes.starts_with(kMagic); }

} // namespace

RawArray readNpyArray(Context &host, int64_t size, FunctionRef<void(void *, int64_t)> take,
                      const RowChoice &rows) {
  constexpr int64_t kLongestHeader = 1 << 20;
  auto takeText = [&](int64_t count) {
    if (count > size)
      fail("the NumPy header is cut off");
    std::string text(count, '\0');
    take(text.data(), count);
    size -= count;
    return text;
  };
  if (std::string magic = takeText(std::min(size, std::ssize(kMagic))); magic != kMagic)
    fail("expected a NumPy array, which starts with ", quote(kMagic), ", found ", quote(magic));
  int version = takeText(2)[0];
  if (version < 1 || version > 3)
    fail("expected version 1, 2 or 3 of NumPy's format, found ", version);
  uint32_t length = 0;
  std::string field = takeText(version == 1 ? 2 : 4);
  std::memcpy(&length, field.data(), field.size());
  if (length > kLongestHeader)
    fail("the NumPy header claims ", length, " bytes; the limit is ", kLongestHeader);
  std::string header = takeText(length);

  RawArray array{};
  parseType(valueOf(header, "descr"), array);
  array.shape = parseTuple(valueOf(header, "shape"));
  std::string_view order = valueOf(header, "fortran_order");
  array.isColumnMajor = order.starts_with("True");
  if (!array.isColumnMajor && !order.starts_with("False"))
    fail("expected True or False for 'fortran_order', found ", quote(order));
  if (array.bytes() > size)
    fail("the array is cut off: ", array.shape, " needs ", array.bytes(), " bytes, but ", size,
         " follow the header");
  int64_t after = 0;
  if (rows && !array.isColumnMajor && array.shape.rank() > 0) {
    int64_t whole = array.wholeRows.emplace(array.shape[0]);
    int64_t rowBytes = array.bytes() / std::max<int64_t>(whole, 1);
    auto [first, last] = rows(whole);
    take(nullptr, first * rowBytes);
    array.firstRow = first;
    array.shape[0] = last - first;
    after = (whole - last) * rowBytes;
  }
  array.storage = host.allocate(DType::UI8, {array.bytes()});
  take(array.storage->data(), array.bytes());
  take(nullptr, after);
  return array;
}

RawArray readNpyArray(Context &host, std::string_view bytes, const Shard *shard,
                      const RowChoice &rows) {
  constexpr int64_t kMostMapped = 4 << 20;
  auto take = [&](void *to, int64_t count) {
    int64_t step = shard ? int64_t{kMostMapped} : count;
    for (int64_t done = 0; to && done < count; done += step) {
      std::string_view piece = bytes.substr(done, std::min(step, count - done));
      host.stream().copy(static_cast<char *>(to) + done, piece.data(), std::ssize(piece));
      if (shard)
        shard->release(piece);
    }
    bytes.remove_prefix(count);
  };
  return readNpyArray(host, std::ssize(bytes), take, rows);
}

HostValue readDense(const Reading &reading, FunctionRef<RawArray(const RowChoice &)> read) {
  RowChoice rows;
  if (reading.shard && !reading.type.isSparse())
    rows = reading.shard->rowsOf;
  RawArray array = read(rows);
  HostValue value = denseValue(toElements(reading.host, array, reading.type));
  if (reading.shard && array.wholeRows) {
    value.shape[0] = *array.wholeRows;
    reading.shard->isApplied = true;
  }
  return value;
}

std::string npyHeader(RawType type, const Shape &shape) {
  constexpr int64_t kPreamble = 10;
  constexpr int64_t kAlignment = 64;
  std::string sizes;
  for (int64_t size : shape)
    sizes += concat(size, ", ");
  std::string text = concat("{'descr': '", type.size == 1 || type.kind == 'S' ? "|" : "<",
                            std::string(1, type.kind), type.size,
                            "', 'fortran_order': False, 'shape': (", sizes, "), }");
  text.resize(roundUp(kPreamble + std::ssize(text) + 1, kAlignment) - kPreamble, ' ');
  text.back() = '\n';
  std::string versionAndLength = {1, 0, static_cast<char>(text.size()),
                                  static_cast<char>(text.size() >> 8)};
  return concat(kMagic, versionAndLength, text);
}

Ref<Tensor> forNumPy(Context &host, Ref<Tensor> tensor) {
  return tensor->dtype() == DType::BF16 ? widened(host, denseValue(tensor)).values : tensor;
}

const Format kNpy = {.suffix = "npy", .read = read, .write = write, .recognizes = recognizes};

} // namespace sparse_mlir::io
