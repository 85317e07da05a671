#include "Text.h"

#include "sparse-mlir/IO/File.h"
#include "sparse-mlir/Support/Words.h"

#include <charconv>

namespace sparse_mlir::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Surrogates are left unpaired: no number holds one.
std::string decodeUtf16(std::string_view bytes, bool isBigEndian) {
  if (bytes.size() % 2 != 0)
    fail("the UTF-16 text is cut off");
  std::string text;
  text.reserve(bytes.size() / 2);
  for (size_t at = 0; at < bytes.size(); at += 2) {
    unsigned high = static_cast<uint8_t>(bytes[isBigEndian ? at : at + 1]);
    unsigned unit = high << 8 | static_cast<uint8_t>(bytes[isBigEndian ? at + 1 : at]);
    if (unit < 0x80) {
      text += static_cast<char>(unit);
      continue;
    }
    if (unit < 0x800) {
      text += static_cast<char>(0xC0 | unit >> 6);
    } else {
      text += static_cast<char>(0xE0 | unit >> 12);
      text += static_cast<char>(0x80 | (unit >> 6 & 0x3F));
    }
    text += static_cast<char>(0x80 | (unit & 0x3F));
  }
  return text;
}

bool isRow(std::string_view line) {
  if (!line.empty() && isDigit(line[0]))
    return true;
  line = trim(line);
  size_t first = line.find_first_not_of(" \t,;|\"");
  return first != std::string_view::npos && !startsComment(line.substr(first));
}

} // namespace

std::string_view decodeText(std::string_view bytes, std::string &storage) {
  constexpr size_t kSampleBytes = 1 << 16;
  std::string_view text = bytes;
  bool isWide = bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0);
  if (isWide || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    text = storage = decodeUtf16(bytes, bytes[0] == 0 || bytes[0] == '\xFE');

  std::string_view sample = text.substr(0, kSampleBytes);
  if (sample.find('\0') != std::string_view::npos)
    fail("expected text in UTF-8 or UTF-16, found binary data");
  if (sample.find('\r') < sample.size() - 1 && sample.find('\n') == std::string_view::npos) {
    storage = std::string(text);
    std::ranges::replace(storage, '\r', '\n');
    text = storage;
  }
  while (text.starts_with(kByteOrderMark))
    text.remove_prefix(kByteOrderMark.size());
  if (text.ends_with('\x1A')) // DOS's end of file.
    text.remove_suffix(1);
  return text;
}

std::string_view Lines::nextRow() {
  while (!isDone())
    if (std::string_view line = next(); isRow(line))
      return line;
  return {};
}

bool startsComment(std::string_view text) {
  constexpr std::array kCellErrors = {"#N/A"sv,  "#DIV/0!"sv, "#VALUE!"sv,
                                      "#NUM!"sv, "#REF!"sv,   "#NAME?"sv};
  if (text.starts_with('#'))
    return std::ranges::none_of(kCellErrors, [&](auto error) { return text.starts_with(error); });
  return text.starts_with('%') || text.starts_with("//");
}

std::string_view trim(std::string_view text) {
  constexpr std::array kBlanks = {" "sv, "\t"sv, "\r"sv, "\n"sv, "\f"sv, "\xC2\xA0"sv};
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (std::string_view blank : kBlanks) {
      if (text.starts_with(blank))
        text.remove_prefix(blank.size());
      if (text.ends_with(blank))
        text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char &character : lower)
    if (character >= 'A' && character <= 'Z')
      character += 'a' - 'A';
  return lower;
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 60;
  return concat("'", printable(text.substr(0, kLongest)), text.size() > kLongest ? "...'" : "'");
}

std::optional<Shape> parseShape(std::string_view text) {
  Shape shape;
  for (const char *next = text.begin(); shape.rank() < kMaxRank;) {
    int64_t size = 0;
    auto [stop, status] = std::from_chars(next, text.end(), size);
    if (status != std::errc() || size < 0 || (stop != text.end() && *stop != 'x'))
      break;
    shape.append(size);
    if (stop == text.end())
      return shape;
    next = stop + 1;
  }
  return std::nullopt;
}

} // namespace sparse_mlir::io
