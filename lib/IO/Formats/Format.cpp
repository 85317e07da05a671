#include "Format.h"

#include "IO/Text/Lines.h"
#include "sparse-mlir/Support/Words.h"

#include <unistd.h>

namespace sparse_mlir::io {
namespace {

constexpr std::array kFormats = {&kMatrixMarket, &kNpy,    &kNpz,         &kCsv,     &kTsv,
                                 &kTxt,          &kFrostt, &kSafetensors, &kLiteral, &kPng};

} // namespace

std::pair<std::string, std::string> splitMember(const std::string &name) {
  std::string lower = lowercase(name);
  for (std::string_view marker : {".safetensors:", ".safetensors.gz:", ".npz:", ".npz.gz:"}) {
    size_t at = lower.rfind(marker);
    if (at != std::string::npos && access(name.c_str(), F_OK) != 0)
      return {name.substr(0, at + marker.size() - 1), name.substr(at + marker.size())};
  }
  return {name, ""};
}

Suffix findSuffix(const std::string &path, std::string_view format) {
  std::string name =
      lowercase(format.empty() ? path.substr(path.rfind('/') + 1) : concat(".", format));
  bool isCompressed = name.ends_with(".gz");
  if (isCompressed)
    name.erase(name.rfind('.'));
  size_t dot = name.rfind('.');
  std::string text = dot == std::string::npos ? "" : name.substr(dot + 1);
  const auto *found = std::ranges::find(kFormats, text, &Format::suffix);
  return {text, found == kFormats.end() ? nullptr : *found, isCompressed};
}

Suffix findKnownSuffix(const std::string &path, std::string_view format) {
  Suffix suffix = findSuffix(path, format);
  if (!suffix.format && !suffix.text.empty())
    fail("unknown format ", quote("." + suffix.text), "; ", listSuffixes());
  return suffix;
}

const Format *recognize(std::string_view bytes) {
  for (const Format *format : kFormats)
    if (format->recognizes && format->recognizes(bytes))
      return format;
  return nullptr;
}

std::string listSuffixes() {
  std::string text = "the suffix, or --format, must be one of";
  for (const Format *format : kFormats)
    text += concat(" .", format->suffix);
  return text;
}

size_t chooseMember(std::span<const std::string> names, std::string_view wanted) {
  constexpr size_t kMostShown = 8;
  auto found = std::ranges::find(names, wanted);
  if (found != names.end())
    return found - names.begin();
  if (wanted.empty() && names.size() == 1)
    return 0;
  std::string contents = concat("the file holds ", counted(std::ssize(names), "tensor"));
  for (size_t shown = 0; shown < std::min(names.size(), kMostShown); ++shown)
    contents += concat(shown == 0 ? ": " : ", ", quote(names[shown]));
  if (names.size() > kMostShown)
    contents += ", ...";
  if (wanted.empty())
    fail(contents, names.empty() ? "" : "; pick one with FILE:NAME");
  fail("there is no tensor ", quote(wanted), "; ", contents, suggestion(wanted, names));
}

} // namespace sparse_mlir::io
