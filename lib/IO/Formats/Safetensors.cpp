// Hugging Face's safetensors: a length, a JSON header of that length, then the elements.
#include "Format.h"
#include "IO/Text/Lines.h"
#include "IO/Values/RawArray.h"
#include "sparse-mlir/Support/Arithmetic.h"

#include <nlohmann/json.hpp>

#include <cstring>
#include <map>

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

std::string typeNameIn(const Json &entry) {
  auto dtype = entry.find("dtype");
  return dtype != entry.end() && dtype->is_string() ? dtype->get<std::string>() : "";
}

RawType typeIn(const Json &entry) {
  std::string name = typeNameIn(entry);
  const auto *found = std::ranges::find(kTypes, name, &NamedType::name);
  if (found == kTypes.end())
    fail("the dtype ", quote(name), " is not supported");
  return found->type;
}

Json parseHeader(std::string_view bytes) {
  uint64_t length = headerLength(bytes);
  if (length > kLongestHeader || kLengthBytes + length > bytes.size())
    fail("the safetensors header claims ", length, " bytes, but the file has ", bytes.size(),
         " and the limit is ", kLongestHeader);
  Json header =
      Json::parse(bytes.substr(kLengthBytes, length), nullptr, /*allow_exceptions=*/false);
  if (!header.is_object())
    fail("the safetensors header is not a JSON object");
  return header;
}

std::string_view elementsIn(const Json &entry, std::string_view bytes) {
  std::vector<int64_t> range = sizesIn(entry, "data_offsets");
  std::string_view data = bytes.substr(kLengthBytes + headerLength(bytes));
  if (range.size() != 2 || range[0] > range[1])
    fail("the header's 'data_offsets' are not a start and an end");
  if (range[1] > std::ssize(data))
    fail("the tensor is cut off: it ends at byte ", range[1], " of ", data.size());
  return data.substr(range[0], range[1] - range[0]);
}

HostValue read(const Reading &reading) {
  Json header = parseHeader(reading.bytes);
  std::vector<std::string> names;
  for (const auto &item : header.items())
    if (item.key() != kMetadata)
      names.push_back(item.key());
  const Json &entry = header[names[chooseMember(names, reading.member)]];

  RawArray array{.type = typeIn(entry), .shape = Shape(sizesIn(entry, "shape"))};
  std::string_view elements = elementsIn(entry, reading.bytes);
  if (std::ssize(elements) != array.bytes())
    fail("the header's 'data_offsets' do not span the ", array.bytes(), " bytes of ", array.shape);
  array.storage = Tensor::upload(reading.host, DType::UI8, {array.bytes()}, elements.data());
  return denseValue(toElements(reading.host, array, reading.type));
}

/// A tensor as the file holds it, also of a type that we cannot read.
struct Stored {
  std::string dtype;
  std::vector<int64_t> shape;
  std::string_view elements;

  int64_t alignment() const {
    const auto *found = std::ranges::find(kTypes, dtype, &NamedType::name);
    return found == kTypes.end() ? 1 : found->type.size;
  }
};

struct Contents {
  std::map<std::string, Stored> tensors;
  Json metadata;
};

Contents contentsOf(std::string_view bytes) {
  Contents contents;
  if (bytes.empty())
    return contents;
  prefixErrors("what the file holds cannot be kept", [&] {
    Json header = parseHeader(bytes);
    for (const auto &[name, entry] : header.items()) {
      if (name != kMetadata)
        contents.tensors[name] = {typeNameIn(entry), sizesIn(entry, "shape"),
                                  elementsIn(entry, bytes)};
      else if (std::all_of(entry.begin(), entry.end(), std::mem_fn(&Json::is_primitive)))
        contents.metadata = entry;
      else
        fail("the metadata is not a table of strings");
    }
  });
  return contents;
}

void write(const Writing &writing) {
  Context &host = writing.host;
  Contents contents = contentsOf(writing.previous);
  std::vector<Ref<Tensor>> results;
  for (const auto &[name, value] : writing.members) {
    const Tensor &tensor = *results.emplace_back(inLayout(host, value, Layout::Dense).values);
    const auto *type = std::ranges::find(kTypes, RawType::of(tensor.dtype()), &NamedType::type);
    contents.tensors[name] = {
        std::string(type->name), {value.shape.begin(), value.shape.end()}, bytesOf(tensor)};
  }
  // Widest first, so that every tensor is aligned.
  std::vector<std::pair<std::string, Stored>> tensors(contents.tensors.begin(),
                                                      contents.tensors.end());
  std::ranges::sort(tensors, std::greater(), [](const auto &named) {
    return std::pair(named.second.alignment(), std::string_view(named.first));
  });
  Json header = Json::object();
  if (!contents.metadata.is_null())
    header[std::string(kMetadata)] = contents.metadata;
  size_t offset = 0;
  for (const auto &[name, tensor] : tensors) {
    Json &entry = header[name];
    entry["dtype"] = tensor.dtype;
    entry["shape"] = tensor.shape;
    entry["data_offsets"] = std::vector{offset, offset + tensor.elements.size()};
    offset += tensor.elements.size();
  }
  std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  uint64_t length = roundUp(std::ssize(text), kLengthBytes);
  text.resize(length, ' ');
  writing.sink({reinterpret_cast<const char *>(&length), kLengthBytes});
  writing.sink(text);
  for (const auto &[name, tensor] : tensors)
    writing.sink(tensor.elements);
}

void checkMember(std::string_view previous, std::string_view name) {
  if (name.empty() || name == kMetadata)
    fail("expected a tensor's name after ':', found ", quote(name));
  contentsOf(previous);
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
                             .checkMember = checkMember};

} // namespace sparse_mlir::io
