#include "sparse-mlir/IO/Input.h"

#include "Formats.h"
#include "Gzip.h"
#include "Text.h"
#include "sparse-mlir/Support/Words.h"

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

/// Contents that leave no doubt count for more than the suffix.
HostValue readAnyFormat(Context &host, std::string_view bytes, const File &file,
                        const ValueType &type) {
  auto [path, member] = splitMember(file.name);
  std::optional<Bytes> unpacked;
  // The length that a safetensors file starts with may look like gzip's mark.
  if (isGzip(bytes) && !recognize(bytes))
    unpacked = gunzip(bytes, host.device().allocator().limit());
  Reading reading{host, unpacked ? unpacked->view() : bytes, type, file.options, member};
  if (reading.bytes.empty() && !file.options.size)
    fail("the file is empty");
  const Format *format = recognize(reading.bytes);
  if (!format)
    format = findSuffix(path, file.format).format;
  if (format && !format->isText)
    return readAs(*format, reading);

  std::string decoded;
  reading.bytes = decodeText(reading.bytes, decoded);
  if (const Format *recognized = recognize(reading.bytes))
    format = recognized;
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

} // namespace

HostValue readContents(Context &host, std::string_view bytes, const File &file,
                       const ValueType &type) {
  return fit(host, readAnyFormat(host, bytes, file, type), type);
}

HostValue read(Context &host, const File &file, const ValueType &type) {
  try {
    if (isLiteral(file.name))
      return fit(host, readAs(kLiteral, {host, file.name, type, file.options, {}}), type);
    Bytes bytes = Bytes::ofFile(splitMember(file.name).first, host.device().allocator().limit());
    return readContents(host, bytes.view(), file, type);
  } catch (const LineError &error) {
    fail(nameOf(file), ":", error.line, ": ", error.what());
  } catch (const Error &error) {
    fail(nameOf(file), ": ", error.what());
  }
}

std::string nameOf(const File &file) {
  if (isLiteral(file.name))
    return quote(file.name);
  return file.name == "-" ? "<stdin>" : printable(file.name);
}

} // namespace sparse_mlir::io
