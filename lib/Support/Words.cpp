#include "sparse-mlir/Support/Words.h"

#include "sparse-mlir/Support/Error.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

namespace sparse_mlir {
namespace {

/// The bytes of the character that `text` starts with, or 0 if it cannot be shown.
size_t printableLength(std::string_view text) {
  auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80)
    return (lead >= ' ' && lead != 0x7F) || lead == '\t' ? 1 : 0;
  size_t length = std::countl_one(lead);
  if (lead < 0xC2 || lead > 0xF4 || length > text.size())
    return 0;
  auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
  return std::ranges::all_of(text.substr(1, length - 1), continues) ? length : 0;
}

} // namespace

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string counted(int64_t count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string shown;
  while (!text.empty()) {
    size_t length = printableLength(text);
    if (length > 0)
      shown += text.substr(0, length);
    else
      shown += {'\\', 'x', kHex[(text[0] >> 4) & 0xF], kHex[text[0] & 0xF]};
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown;
}

std::string suggestion(std::string_view word, std::span<const std::string> names) {
  constexpr size_t kShortestPrefix = 4;
  const std::string *closest = nullptr;
  size_t least = word.size() / 3 + 2;
  for (const std::string &name : names) {
    bool isPrefix = word.size() >= kShortestPrefix && name.starts_with(word);
    if (size_t distance = isPrefix ? 1 : editDistance(word, name); distance < least) {
      least = distance;
      closest = &name;
    }
  }
  return closest ? concat("; did you mean '", printable(*closest), "'?") : "";
}

} // namespace sparse_mlir
