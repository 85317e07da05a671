// Reads bytes in the format that the program is named after, as in `fuzz-mtx`. They must be refused
// with a printable message, or give a value that survives being printed and read again.
#include "sparse-mlir/IO/Input.h"
#include "sparse-mlir/Runtime/Core/Compare.h"
#include "sparse-mlir/Runtime/Core/Format.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <iostream>

using namespace sparse_mlir;
using namespace sparse_mlir::runtime;

namespace {

constexpr int64_t kMemoryLimit = int64_t{4} << 20;
constexpr int64_t kMostPrinted = 200;

std::string &suffix() {
  static std::string name;
  return name;
}

Context &host() {
  static Context context(Device::open("cpu"), {.threads = 1});
  return context;
}

/// The bits are, from the lowest: layout (2), rank (2), pattern, hybrid, a fixed last size.
ValueType chooseType(uint8_t form, uint8_t element) {
  constexpr std::array kLayouts = {Layout::Dense, Layout::Coo, Layout::Csr, Layout::Dense};
  constexpr std::array kElements = {DType::F64, DType::F32, DType::F16, DType::BF16,
                                    DType::I1,  DType::I8,  DType::UI8, DType::I16,
                                    DType::I32, DType::I64, DType::C32, DType::C64};
  ValueType type;
  type.layout = kLayouts[form & 3];
  int leastRank = type.layout == Layout::Csr ? 2 : static_cast<int>(type.isSparse());
  type.isPattern = type.isSparse() && (form & 16) != 0;
  type.denseDims = type.isSparse() && !type.isPattern && (form & 32) != 0 ? 1 : 0;
  type.dtype = type.isPattern ? DType::I1 : kElements[element % kElements.size()];
  int rank = std::max(((form >> 2) & 3) ^ 2, leastRank) + type.denseDims;
  for (int axis = 0; axis < rank; ++axis)
    type.shape.append(axis == rank - 1 && (form & 64) != 0 ? 3 : kAnySize);
  return type;
}

io::TextOptions chooseOptions(uint8_t bits) {
  io::TextOptions options;
  if ((bits & 1) != 0)
    options.size = Shape{4, 3};
  if ((bits & 2) != 0)
    options.base = 1;
  options.symmetric = (bits & 4) != 0;
  if ((bits & 8) != 0)
    options.skipRows = 1;
  if ((bits & 16) != 0)
    options.columns = {2, 0};
  if ((bits & 32) != 0)
    options.decimalMark = (bits & 64) != 0 ? ',' : '.';
  if ((bits & 128) != 0)
    options.fill = "7";
  return options;
}

/// `<>NAME<>CONTENTS...` as an archive. Mutations of a real one seldom get past its checksums.
std::vector<char> zipped(std::string_view listing) {
  constexpr std::string_view kMark = "<>";
  auto next = [&] {
    listing.remove_prefix(std::min(kMark.size(), listing.size()));
    std::string_view field = listing.substr(0, listing.find(kMark));
    listing.remove_prefix(field.size());
    return field;
  };
  auto number = [](uint64_t value, size_t bytes) {
    return std::string(reinterpret_cast<const char *>(&value), bytes);
  };
  std::string members;
  std::string directory;
  size_t count = 0;
  for (; !listing.empty(); ++count) {
    std::string name(next());
    std::string_view contents = next();
    uLong checksum = crc32_z(0, reinterpret_cast<const Bytef *>(contents.data()), contents.size());
    std::string record = number(20, 8) + number(0, 2) + number(checksum, 4) +
                         number(contents.size(), 4) + number(contents.size(), 4) +
                         number(name.size(), 4);
    directory += concat("PK\1\2", number(20, 2), record, number(0, 8), number(0, 2),
                        number(members.size(), 4), name);
    members += concat("PK\3\4", record, name, contents);
  }
  std::string archive =
      concat(members, directory, "PK\5\6", number(0, 4), number(count, 2), number(count, 2),
             number(directory.size(), 4), number(members.size(), 6));
  return {archive.begin(), archive.end()};
}

HostValue load(std::string_view bytes, const io::File &file, const ValueType &type) {
  HostValue value = io::readContents(host(), bytes, file, type);
  return download(host(), host(), *upload(host(), value, type), type);
}

[[noreturn]] void report(const std::string &finding) {
  std::cerr << finding << "\n";
  std::abort();
}

bool isSmall(const HostValue &value) {
  return std::ranges::all_of(
      std::array{value.values, value.coords, value.offsets, value.columns},
      [](const Ref<Tensor> &array) { return !array || array->elements() <= kMostPrinted; });
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int * /*count*/, char ***arguments) {
  std::string_view program = (*arguments)[0];
  suffix() = program.substr(program.rfind('-') + 1);
  host().device().setMemoryLimit(kMemoryLimit);
  return 0;
}

/// The last three bytes choose the type and the options, so that a file is a seed as it is.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 3)
    return 0;
  // A copy, so that a read past its end is seen.
  std::vector<char> bytes(data, data + size - 3);
  if (std::string_view listing(bytes.data(), bytes.size());
      suffix() == "npz" && listing.starts_with("<>"))
    bytes = zipped(listing);
  ValueType type = chooseType(data[size - 3], data[size - 2]);
  io::File file{"input", suffix(), chooseOptions(data[size - 1])};
  HostValue value;
  try {
    value = load({bytes.data(), bytes.size()}, file, type);
  } catch (const Error &error) {
    std::string_view message = error.what();
    if (message.empty() ||
        std::ranges::any_of(message, [](uint8_t c) { return c < ' ' && c != '\t'; }))
      report(concat("an unprintable message: ", message));
    return 0;
  }
  if (isSmall(value)) {
    std::string printed = format(value, kMostPrinted);
    if (auto mismatch = findMismatch(load(printed, {"printed", "literal"}, type), value, 0, 0))
      report(concat(printed, " does not read back: ", *mismatch));
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
