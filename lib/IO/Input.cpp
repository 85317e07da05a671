#include "sparse-mlir/IO/Input.h"

#include "IO/Files/Gzip.h"
#include "IO/Formats/Format.h"
#include "IO/Formats/Unsupported.h"
#include "IO/Text/Lines.h"
#include "sparse-mlir/Support/Words.h"

#include <zlib.h>

#include <filesystem>
#include <fstream>

namespace sparse_mlir::io {
namespace {

HostValue readAs(const Format &format, const Reading &reading) {
  TextOptions none;
  if (format.isText)
    none.decimalMark = reading.options.decimalMark;
  if (!format.takesOptions && reading.options != none)
    fail("flags such as --size and --base are for edge lists and tables, not for the format ",
         format.suffix);
  return format.read(reading);
}

/// A format that the contents show beyond doubt wins over the suffix. Text with an unknown suffix
/// is a table or an edge list.
HostValue readAnyFormat(Context &host, std::string_view bytes, const File &file,
                        const ValueType &type, Shard *shard) {
  auto [path, member] = splitMember(file.name);
  std::optional<Bytes> unpacked;
  // The length that a safetensors file starts with may look like gzip's mark.
  if (isGzip(bytes) && !recognize(bytes))
    unpacked = gunzip(bytes, host.device().allocator().limit());
  Reading reading{host, unpacked ? unpacked->view() : bytes, type, file.options, member, shard};
  if (reading.bytes.empty() && !file.options.size)
    fail("the file is empty");
  const Format *format = recognize(reading.bytes);
  if (!format)
    refuseUnsupportedBytes(reading.bytes);
  // Spreadsheets and PyTorch's files are ZIP archives too.
  if (file.format.empty() && (!format || format == &kNpz))
    refuseUnsupportedSuffix(findSuffix(path, "").text);
  if (!format)
    format = (file.format.empty() ? findSuffix : findKnownSuffix)(path, file.format).format;
  if (format && !format->isText)
    return readAs(*format, reading);

  std::string decoded;
  reading.bytes = decodeText(reading.bytes, decoded);
  if (const Format *recognized = recognize(reading.bytes))
    format = recognized;
  else if (file.options.columns.empty() && !file.options.skipRows)
    refuseUnsupportedText(reading.bytes, type.isSparse() && format != &kFrostt);
  return readAs(format ? *format : kTxt, reading);
}

HostValue fit(Context &host, HostValue value, const ValueType &type) {
  bool isSparse = value.layout != Layout::Dense;
  // A hybrid gives a pattern its sparse dimensions.
  if (type.isPattern && value.shape.rank() - value.denseDims() == type.shape.rank())
    value.shape = value.shape.slice(0, type.shape.rank());
  else if (isSparse && type.isSparse() && conforms(value.shape, type.shape))
    value = withDenseDims(host, value, type.denseDims);
  if (!conforms(value.shape, type.shape))
    fail("expected ", type, ", found ", value.shape.rank() == 0 ? "" : "the shape ", value.shape);
  if (type.isPattern && isSparse)
    value.values = {};
  return value;
}

Ref<Tensor> rowsIn(Context &host, const Tensor &tensor, Shard::Range range) {
  Shape block = tensor.shape().from(1);
  const char *first =
      tensor.array().as<char>() + range.first * block.elements() * sizeOf(tensor.dtype());
  return Tensor::upload(host, tensor.dtype(), Shape{range.second - range.first} + block, first);
}

/// Cuts a shard out of a value, for a format that has read the whole file.
HostValue cut(Context &host, HostValue value, const ValueType &type, const Shard *shard) {
  if (!shard || shard->isApplied)
    return value;
  if (value.layout == Layout::Dense && !type.isSparse()) {
    value.values = rowsIn(host, *value.values, shard->rowsOf(value.shape[0]));
    return value;
  }
  ValueType listed{Layout::Coo, type.dtype, value.shape,
                   type.isSparse() ? type.denseDims : value.denseDims(), type.isPattern};
  value = download(host, host, *upload(host, value, listed), listed);
  Shard::Range entries = shard->rangeOf(value.coords->shape()[1]);
  value.coords = reverseAxes(host, *rowsIn(host, *reverseAxes(host, *value.coords), entries));
  if (value.values)
    value.values = rowsIn(host, *value.values, entries);
  return value;
}

} // namespace

HostValue readContents(Context &host, std::string_view bytes, const File &file,
                       const ValueType &type, Shard *shard) {
  return cut(host, fit(host, readAnyFormat(host, bytes, file, type, shard), type), type, shard);
}

HostValue read(Context &host, const File &file, const ValueType &type, Shard *shard) {
  try {
    if (isLiteral(file.name))
      return cut(host, fit(host, readAs(kLiteral, {host, file.name, type, file.options, {}}), type),
                 type, shard);
    Bytes bytes = Bytes::ofFile(splitMember(file.name).first, host.device().allocator().limit());
    if (shard && bytes.isMapped())
      shard->mapped = bytes.view();
    return readContents(host, bytes.view(), file, type, shard);
  } catch (const LineError &error) {
    fail(nameOf(file), ":", error.line, ": ", error.what());
  } catch (const Error &error) {
    fail(nameOf(file), ": ", error.what());
  }
}

uint64_t fingerprintOf(std::string_view text, std::span<const File> files) {
  constexpr size_t kChunk = 1 << 20;
  uLong sum = 0;
  auto add = [&](std::string_view bytes) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef *>(bytes.data()), bytes.size());
  };
  add(text);
  for (const File &file : files) {
    const TextOptions &options = file.options;
    add(concat(options.size.value_or(Shape()), options.base.value_or(-1), options.symmetric,
               options.skipRows.value_or(0), options.decimalMark, options.fill));
    for (size_t column : options.columns)
      add(concat(column, ","));
    auto [path, member] = splitMember(file.name);
    add(isLiteral(file.name) ? file.name : member);
    if (isLiteral(file.name))
      continue;
    std::error_code error;
    if (path == "-" || !std::filesystem::is_regular_file(path, error))
      fail(nameOf(file), ": ",
           error ? error.message() : "expected a file that can be read more than once, not a pipe");
    std::ifstream stream(path, std::ios::binary);
    for (std::string piece(kChunk, 0); stream.read(piece.data(), kChunk).gcount() > 0;)
      add(std::string_view(piece).substr(0, stream.gcount()));
  }
  return sum;
}

std::string nameOf(const File &file) {
  if (isLiteral(file.name))
    return quote(file.name);
  return file.name == "-" ? "<stdin>" : printable(file.name);
}

} // namespace sparse_mlir::io
