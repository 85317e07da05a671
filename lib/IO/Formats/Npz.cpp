// SciPy's `save_npz`, and NumPy's `savez`.
#include "Archive.h"
#include "Format.h"
#include "IO/Text/Lines.h"
#include "IO/Values/Duplicates.h"
#include "IO/Values/Numbers.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <cstring>

namespace sparse_mlir::io {
namespace {

using namespace runtime;

class SparseReader {
public:
  SparseReader(const Reading &reading, const ArchiveReader &archive)
      : host_(reading.host), type_(reading.type), archive_(archive), shard_(reading.shard) {}

  HostValue read() {
    std::string format = readFormat();
    Ref<Tensor> sizes = indices("shape", 1);
    for (int64_t axis = 0; axis < sizes->elements(); ++axis)
      shape_.append(requireSize(indexAt(*sizes, axis)));
    if (shard_ && shape_.rank() == 2 &&
        (format == "csr" || (format == "coo" && !archive_.contains("coords"))))
      if (std::optional<HostValue> own = readShard(format == "csr", *shard_)) {
        auto readPart = [&](Shard *shard) {
          return shard == shard_ ? *std::exchange(own, {}) : *readShard(format == "csr", *shard);
        };
        return readCheckedEntries(host_, type_, shard_, {readPart});
      }
    return checkDuplicates(host_, type_, readWhole(format));
  }

private:
  HostValue readWhole(const std::string &format) const {
    if (format == "coo")
      return readCoo();
    if (format == "csr" && shape_.rank() == 1)
      return withRank(host_, readBlocks({1, shape_[0]}, values(1), {1, 1}), 1);
    if (shape_.rank() != 2 && (format != "csr" || shape_.rank() == 0))
      fail("the format ", quote(format), " cannot have the shape ", shape_);
    if (format == "csr")
      return readCsr();
    if (format == "csc")
      return readCsc();
    if (format == "bsr") {
      Ref<Tensor> blocks = values(3);
      return readBlocks(shape_, blocks, blocks->shape().from(1));
    }
    if (format == "dia")
      return readDia();
    fail("expected the format csr, csc, coo, bsr or dia, found ", quote(format));
  }

  /// Bytes or UTF-32 in either order; the zeros between letters are dropped.
  std::string readFormat() const {
    std::string text(bytesOf(*archive_.read("format").storage));
    std::erase(text, '\0');
    return text;
  }

  Ref<Tensor> convert(const std::string &name, const RawArray &array, const ValueType &type,
                      std::optional<int> rank) const {
    if (rank && array.shape.rank() != *rank)
      fail("expected rank ", *rank, " for the array '", name, "', found ", array.shape);
    return prefixErrors("the array '" + name + "'", [&] { return toElements(host_, array, type); });
  }

  Ref<Tensor> indices(const std::string &name, int rank) const {
    RawArray array = archive_.read(name);
    DType dtype = array.type == RawType::of(DType::I32) ? DType::I32 : DType::I64;
    return convert(name, array, {.dtype = dtype}, rank);
  }

  Ref<Tensor> values(std::optional<int> rank) const {
    return convert("data", archive_.read("data"), type_, rank);
  }

  static void expectShape(std::string_view name, const Tensor &array, const Shape &shape) {
    if (array.shape() != shape)
      fail("expected the shape ", shape, " for the array '", name, "', found ", array.shape());
  }

  Ref<Tensor> readOffsets(int64_t rows, int64_t count) const {
    Ref<Tensor> offsets = indices("indptr", 1);
    if (offsets->elements() - 1 != rows)
      fail("the array 'indptr' has ", offsets->elements(), " elements; expected one more than ",
           rows);
    for (int64_t row = 0; row < rows; ++row)
      if (indexAt(*offsets, row) > indexAt(*offsets, row + 1))
        fail("the array 'indptr' falls at position ", row + 1);
    if (indexAt(*offsets, 0) != 0 || indexAt(*offsets, rows) != count)
      fail("the array 'indptr' runs from ", indexAt(*offsets, 0), " to ", indexAt(*offsets, rows),
           "; expected 0 to ", count);
    return offsets;
  }

  Ref<Tensor> stackRowsAndColumns() const {
    Ref<Tensor> rows = indices("row", 1);
    Ref<Tensor> columns = indices("col", 1);
    expectShape("col", *columns, rows->shape());
    int64_t count = rows->elements();
    // Older SciPy saves a vector as one row.
    if (shape_.rank() == 1)
      return columns->reshaped({1, count});
    DType dtype = std::max(rows->dtype(), columns->dtype());
    Ref<Tensor> coords = host_.allocate(dtype, {2, count});
    char *next = coords->array().as<char>();
    for (const Ref<Tensor> &part : {rows, columns}) {
      RawArray array{.type = RawType::of(part->dtype()), .shape = {count}, .storage = part};
      host_.stream().copy(next, toElements(host_, array, {.dtype = dtype})->data(),
                          count * sizeOf(dtype));
      next += count * sizeOf(dtype);
    }
    return coords;
  }

  HostValue readCoo() const {
    Ref<Tensor> coords = archive_.contains("coords") ? indices("coords", 2) : stackRowsAndColumns();
    int64_t rank = coords->shape()[0];
    if (rank < 1 || rank > shape_.rank())
      fail("an entry has ", rank, " coordinates, but the shape is ", shape_);
    Ref<Tensor> data = values(std::nullopt);
    expectShape("data", *data, Shape{coords->shape()[1]} + shape_.from(static_cast<int>(rank)));
    return cooValue(shape_, coords, data);
  }

  HostValue readCsr() const {
    Ref<Tensor> columns = indices("indices", 1);
    Ref<Tensor> data = values(1);
    expectShape("data", *data, columns->shape());
    int64_t rows = shape_.slice(0, shape_.rank() - 1).elements();
    return {Layout::Csr, shape_, data, {}, readOffsets(rows, columns->elements()), columns};
  }

  /// Reads a shard's entries. Gives nothing if the arrays are malformed, which a full read reports.
  std::optional<HostValue> readShard(bool isCsr, Shard &shard) const {
    RowChoice entries = [&](int64_t count) { return shard.rangeOf(count); };
    RawArray data = archive_.read("data", entries);
    RawArray minor = archive_.read(isCsr ? "indices" : "col", entries);
    RawArray major = isCsr ? minor : archive_.read("row", entries);
    if (!data.wholeRows || data.wholeRows != minor.wholeRows || data.wholeRows != major.wholeRows)
      return std::nullopt;
    ValueType index{.dtype = std::max(shape_[0], shape_[1]) <= INT32_MAX ? DType::I32 : DType::I64};
    int64_t count = data.shape[0];
    Ref<Tensor> coords = host_.allocate(index.dtype, {2, count});
    int64_t bytes = coords->bytes() / 2;
    host_.stream().copy(coords->array().as<char>() + bytes,
                        convert(isCsr ? "indices" : "col", minor, index, 1)->data(), bytes);
    if (isCsr) {
      Ref<Tensor> offsets = readOffsets(shape_[0], *data.wholeRows);
      dispatch<IndexTypes>(index.dtype, [&]<class Index>() {
        for (int64_t entry = 0, row = 0; entry < count; ++entry) {
          while (indexAt(*offsets, row + 1) <= data.firstRow + entry)
            ++row;
          coords->array().as<Index>()[entry] = static_cast<Index>(row);
        }
      });
    } else {
      host_.stream().copy(coords->data(), convert("row", major, index, 1)->data(), bytes);
    }
    shard.isApplied = true;
    return cooValue(shape_, coords, convert("data", data, type_, 1));
  }

  HostValue readCsc() const {
    HostValue value = readBlocks({shape_[1], shape_[0]}, values(1), {1, 1});
    auto *rows = value.coords->array().as<int64_t>();
    std::swap_ranges(rows, rows + value.values->elements(), rows + value.values->elements());
    value.shape = shape_;
    return value;
  }

  /// Compressed rows of blocks, as COO with every element of a block stored.
  HostValue readBlocks(const Shape &shape, const Ref<Tensor> &data, const Shape &block) const {
    if (block.elements() == 0 || shape[0] % block[0] != 0 || shape[1] % block[1] != 0)
      fail("blocks of ", block, " do not divide the shape ", shape);
    Ref<Tensor> minor = indices("indices", 1);
    expectShape("indices", *minor, {data->shape()[0]});
    Ref<Tensor> offsets = readOffsets(shape[0] / block[0], minor->elements());
    int64_t count = data->elements();
    Ref<Tensor> coords = host_.allocate(DType::I64, {2, count});
    auto *rows = coords->array().as<int64_t>();
    int64_t *columns = rows + count;
    for (int64_t entry = 0, major = 0, end = minor->elements(); entry < end; ++entry) {
      while (indexAt(*offsets, major + 1) <= entry)
        ++major;
      int64_t index = indexAt(*minor, entry);
      if (index < 0 || index >= shape[1] / block[1])
        fail("the array 'indices' holds ", index, " at position ", entry, ", outside [0, ",
             shape[1] / block[1], ")");
      for (int64_t row = 0; row < block[0]; ++row) {
        for (int64_t column = 0; column < block[1]; ++column) {
          *rows++ = major * block[0] + row;
          *columns++ = index * block[1] + column;
        }
      }
    }
    return cooValue(shape, coords, data->reshaped({count}));
  }

  /// As in SciPy, a diagonal's zeros are padding.
  HostValue readDia() const {
    Ref<Tensor> data = values(2);
    Ref<Tensor> offsets = indices("offsets", 1);
    expectShape("offsets", *offsets, {data->shape()[0]});
    ValueType pattern{.dtype = DType::I1, .isPattern = true};
    Ref<Tensor> isStored = convert("data", archive_.read("data"), pattern, 2);
    int64_t length = data->shape()[1];
    auto rowOf = [&](int64_t element) {
      return element % length - indexAt(*offsets, element / length);
    };
    std::vector<int64_t> elements;
    for (int64_t element = 0, end = data->elements(); element < end; ++element)
      if (isStored->array().as<uint8_t>()[element] != 0 && element % length < shape_[1] &&
          rowOf(element) >= 0 && rowOf(element) < shape_[0])
        elements.push_back(element);

    int64_t count = std::ssize(elements);
    int64_t size = sizeOf(data->dtype());
    HostValue value = cooValue(shape_, host_.allocate(DType::I64, {2, count}),
                               host_.allocate(data->dtype(), {count}));
    for (int64_t entry = 0; entry < count; ++entry) {
      value.coords->array().as<int64_t>()[entry] = rowOf(elements[entry]);
      value.coords->array().as<int64_t>()[count + entry] = elements[entry] % length;
      std::memcpy(value.values->array().as<char>() + entry * size,
                  data->array().as<char>() + elements[entry] * size, size);
    }
    return value;
  }

  Context &host_;
  const ValueType &type_;
  const ArchiveReader &archive_;
  Shard *shard_;
  Shape shape_;
};

HostValue read(const Reading &reading) {
  ArchiveReader archive(reading.host, reading.bytes, reading.shard);
  if (reading.member.empty() && archive.contains("format"))
    return SparseReader(reading, archive).read();
  const std::string &name = archive.names()[chooseMember(archive.names(), reading.member)];
  return readDense(reading, [&](const RowChoice &rows) { return archive.read(name, rows); });
}

void write(const Writing &writing) {
  Context &host = writing.host;
  HostValue value = writing.value();
  bool isMatrix = value.shape.rank() == 2 && value.denseDims() == 0;
  bool isCsr = isMatrix && value.layout != Layout::Coo;
  value = inLayout(host, value, isCsr ? Layout::Csr : Layout::Coo);
  Ref<Tensor> data = forNumPy(host, value.values);

  std::string_view sizes(reinterpret_cast<const char *>(value.shape.begin()),
                         value.shape.rank() * sizeof(int64_t));
  std::vector<ArchiveMember> members = {
      {"format", {'S', 3}, {}, isCsr ? "csr" : "coo"},
      {"shape", RawType::of(DType::I64), {value.shape.rank()}, sizes},
      {"_is_array", RawType::of(DType::I1), {}, "\x01"}};
  auto add = [&](const std::string &name, const Tensor &tensor) {
    members.push_back({name, RawType::of(tensor.dtype()), tensor.shape(), bytesOf(tensor)});
  };
  add("data", *data);
  if (isCsr) {
    add("indices", *value.columns);
    add("indptr", *value.offsets);
  } else if (isMatrix) {
    RawType type = RawType::of(value.coords->dtype());
    std::string_view coords = bytesOf(*value.coords);
    members.push_back({"row", type, data->shape(), coords.substr(0, coords.size() / 2)});
    members.push_back({"col", type, data->shape(), coords.substr(coords.size() / 2)});
  } else {
    add("coords", *value.coords);
  }
  writeArchive(writing.sink, members);
}

bool recognizes(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

void checkType(const ValueType &type) {
  if (type.shape.rank() == 0)
    fail("SciPy's format cannot hold a scalar; use .npy");
}

} // namespace

const Format kNpz = {.suffix = "npz",
                     .read = read,
                     .write = write,
                     .recognizes = recognizes,
                     .checkType = checkType};

} // namespace sparse_mlir::io
