#include "Lines.h"

#include "sparse-mlir/IO/File.h"
#include "sparse-mlir/Support/Words.h"

#include <charconv>
#include <iconv.h>
#include <memory>

namespace sparse_mlir::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// The byte-order mark tells `iconv` the order.
std::string decodeUtf16(std::string_view bytes) {
  iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (opened == reinterpret_cast<iconv_t>(-1))
    fail("this system's iconv cannot decode UTF-16; save the file as UTF-8");
  std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text(bytes.size() / 2 * 3, '\0');
  char *from = const_cast<char *>(bytes.data());
  char *to = text.data();
  size_t left = bytes.size();
  size_t room = text.size();
  if (iconv(converter.get(), &from, &left, &to, &room) == static_cast<size_t>(-1))
    fail("the UTF-16 text is cut off or damaged at byte ", bytes.size() - left);
  text.resize(text.size() - room);
  return text;
}

bool isRow(std::string_view line) {
  if (!line.empty() && isDigit(line[0]))
    return true;
  line = trim(line);
  // pandas writes this for a missing value in a single column.
  if (line == "\"\"")
    return true;
  size_t first = line.find_first_not_of(" \t,;|\"");
  return first != std::string_view::npos && !startsComment(line.substr(first));
}

} // namespace

std::string_view decodeText(std::string_view bytes, std::string &storage) {
  constexpr size_t kSampleBytes = 1 << 16;
  std::string_view text = bytes;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    text = storage = decodeUtf16(bytes);

  std::string_view sample = text.substr(0, kSampleBytes);
  if (sample.find('\0') != std::string_view::npos)
    fail("expected text, found zero bytes: the file is binary, UTF-32, or UTF-16 without a "
         "byte-order mark; save text as UTF-8");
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
  auto isVisible = [](char character) { return character > ' ' && character <= '~'; };
  if (!text.empty() && isVisible(text.front()) && isVisible(text.back()))
    return text;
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
