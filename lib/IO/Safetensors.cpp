// Hugging Face's safetensors: a length, a JSON header of that length, then the elements.
#include "Formats.h"
#include "RawArray.h"
#include "Text.h"
#include "sparse-mlir/Support/Arithmetic.h"

#include <nlohmann/json.hpp>

#include <cstring>

namespace sparse_mlir::io {
namespace {

using Json = nlohmann::json;

constexpr size_t kLengthBytes = sizeof(uint64_t);
constexpr uint64_t kLongestHeader = 100'000'000;
constexpr std::string_view kMetadata = "__metadata__";

struct NamedType {
  std::string_view name;
  RawType type;
};

constexpr std::array<NamedType, 14> kTypes = {{{"BOOL", {'b', 1}},
                                               {"U8", {'u', 1}},
                                               {"U16", {'u', 2}},
                                               {"U32", {'u', 4}},
                                               {"U64", {'u', 8}},
                                               {"I8", {'i', 1}},
                                               {"I16", {'i', 2}},
                                               {"I32", {'i', 4}},
                                               {"I64", {'i', 8}},
                                               {"BF16", {RawType::kBrainFloat, 2}},
                                               {"F16", {'f', 2}},
                                               {"F32", {'f', 4}},
                                               {"F64", {'f', 8}},
                                               {"C64", {'c', 8}}}};

uint64_t headerLength(std::string_view bytes) {
  uint64_t length = 0;
  std::memcpy(&length, bytes.data(), std::min(bytes.size(), kLengthBytes));
  return length;
}

std::vector<int64_t> sizesIn(const Json &entry, const char *key) {
  auto isSize = [](const Json &item) {
    return item.is_number_unsigned() && item.get<int64_t>() >= 0;
  };
  auto list = entry.find(key);
  if (list == entry.end() || !list->is_array() || !std::all_of(list->begin(), list->end(), isSize))
    fail("the header's '", key, "' is not a list of sizes");
  return list->get<std::vector<int64_t>>();
}

RawType typeIn(const Json &entry) {
  auto dtype = entry.find("dtype");
  std::string name = dtype != entry.end() && dtype->is_string() ? dtype->get<std::string>() : "";
  const auto *found = std::ranges::find(kTypes, name, &NamedType::name);
  if (found == kTypes.end())
    fail("the dtype ", quote(name), " is not supported");
  return found->type;
}

HostValue read(const Reading &reading) {
  std::string_view bytes = reading.bytes;
  uint64_t length = headerLength(bytes);
  if (length > kLongestHeader || kLengthBytes + length > bytes.size())
    fail("the safetensors header claims ", length, " bytes, but the file has ", bytes.size(),
         " and the limit is ", kLongestHeader);
  Json header =
      Json::parse(bytes.substr(kLengthBytes, length), nullptr, /*allow_exceptions=*/false);
  if (!header.is_object())
    fail("the safetensors header is not a JSON object");
  std::vector<std::string> names;
  for (const auto &item : header.items())
    if (item.key() != kMetadata)
      names.push_back(item.key());
  const Json &entry = header[names[chooseMember(names, reading.member)]];

  RawArray array{.type = typeIn(entry), .shape = Shape(sizesIn(entry, "shape"))};
  std::vector<int64_t> range = sizesIn(entry, "data_offsets");
  std::string_view data = bytes.substr(kLengthBytes + length);
  if (range.size() != 2 || range[1] - range[0] != array.bytes())
    fail("the header's 'data_offsets' do not span the ", array.bytes(), " bytes of ", array.shape);
  if (range[1] > std::ssize(data))
    fail("the tensor is cut off: it ends at byte ", range[1], " of ", data.size());
  array.storage = Tensor::upload(reading.host, DType::UI8, {array.bytes()}, data.data() + range[0]);
  return denseValue(toElements(reading.host, array, reading.type));
}

void write(const Writing &writing) {
  Context &host = writing.host;
  std::vector<Member> members(writing.members.begin(), writing.members.end());
  for (Member &member : members)
    member.value = inLayout(host, withValues(host, member.value), Layout::Dense);
  // Widest first, so that every tensor is aligned.
  std::ranges::sort(members, std::greater(), [](const Member &member) {
    return std::pair(sizeOf(member.value.values->dtype()), member.name);
  });
  Json header = Json::object();
  int64_t offset = 0;
  for (const auto &[name, value] : members) {
    RawType type = RawType::of(value.values->dtype());
    Json &entry = header[name];
    entry["dtype"] = std::ranges::find(kTypes, type, &NamedType::type)->name;
    entry["shape"] = std::vector(value.shape.begin(), value.shape.end());
    entry["data_offsets"] = std::vector{offset, offset + value.values->bytes()};
    offset += value.values->bytes();
  }
  std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  uint64_t length = roundUp(std::ssize(text), kLengthBytes);
  text.resize(length, ' ');
  writing.sink({reinterpret_cast<const char *>(&length), kLengthBytes});
  writing.sink(text);
  for (const Member &member : members)
    writing.sink(bytesOf(*member.value.values));
}

bool recognizes(std::string_view bytes) {
  return bytes.size() > kLengthBytes && bytes[kLengthBytes] == '{' &&
         headerLength(bytes) < bytes.size();
}

void checkType(const ValueType &type) {
  if (type.dtype == DType::C64)
    fail("safetensors cannot hold ", type.dtype, "; use .npy");
}

} // namespace

const Format kSafetensors = {.suffix = "safetensors",
                             .read = read,
                             .write = write,
                             .recognizes = recognizes,
                             .checkType = checkType,
                             .holdsSeveral = true};

} // namespace sparse_mlir::io
