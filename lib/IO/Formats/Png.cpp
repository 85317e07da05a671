// A picture of which positions are stored. Its rows are all sparse dimensions but the last.
#include "Format.h"
#include "sparse-mlir/Runtime/Core/Entries.h"

#include <png.h>

#include <cmath>

namespace sparse_mlir::io {
namespace {

constexpr int64_t kLongestSide = 1024;
/// A side this short is stretched, or a very flat matrix would not show.
constexpr int64_t kShortestSide = 32;
constexpr int64_t kLargestCell = 32;
constexpr uint8_t kPaper = 255;
constexpr uint8_t kFrame = 208;
/// A lone entry must show, however many positions share its pixel.
constexpr double kLightestInk = 160;

/// One side of the picture: `size` positions fall into `bins`, each `cell` pixels wide.
struct Side {
  Side(double size, double scale) : size(std::max(size, 1.0)) {
    double pixels = std::max(std::round(this->size * scale), double{kShortestSide});
    bins = static_cast<int64_t>(std::min(pixels, this->size));
    cell = static_cast<int64_t>(pixels) / bins;
  }

  int64_t binOf(double position) const {
    return std::min(static_cast<int64_t>(position * static_cast<double>(bins) / size), bins - 1);
  }
  /// With the frame.
  int64_t pixels() const { return bins * cell + 2; }

  /// Real, because the product of many sizes may not fit an integer.
  double size;
  int64_t bins;
  int64_t cell;
};

std::string encode(const std::vector<uint8_t> &pixels, int64_t width, int64_t height) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(height);
  image.format = PNG_FORMAT_GRAY;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
    fail("cannot make the picture: ", std::string_view(image.message));
  return bytes.substr(0, size);
}

void write(const Writing &writing) {
  HostValue value = writing.value();
  if (value.layout == Layout::Dense)
    value = inLayout(writing.host, value, Layout::Coo);
  runtime::Entries entries(value);
  int last = entries.rank() - 1;
  double height = 1;
  for (int64_t size : value.shape.slice(0, last))
    height *= static_cast<double>(size);
  auto width = static_cast<double>(value.shape[last]);
  double scale = std::min(kLongestSide / std::max({height, width, 1.0}), double{kLargestCell});
  scale = scale > 1 ? std::floor(scale) : scale;
  Side rows(height, scale);
  Side columns(width, scale);

  std::vector<int64_t> counts(rows.bins * columns.bins);
  for (int64_t entry = 0; entry < entries.count(); ++entry) {
    Shape position = entries.position(entry);
    double row = 0;
    for (int axis = 0; axis < last; ++axis)
      row = row * static_cast<double>(value.shape[axis]) + static_cast<double>(position[axis]);
    ++counts[rows.binOf(row) * columns.bins + columns.binOf(static_cast<double>(position[last]))];
  }

  double fullest = std::log(std::ranges::max(counts));
  std::vector<uint8_t> pixels(rows.pixels() * columns.pixels(), kFrame);
  for (int64_t y = 0; y < rows.pixels() - 2; ++y)
    for (int64_t x = 0; x < columns.pixels() - 2; ++x) {
      int64_t count = counts[y / rows.cell * columns.bins + x / columns.cell];
      double lightness = fullest > 0 ? 1 - std::log(count) / fullest : 0;
      pixels[(y + 1) * columns.pixels() + x + 1] =
          count == 0 ? kPaper : static_cast<uint8_t>(kLightestInk * lightness);
    }
  writing.sink(encode(pixels, columns.pixels(), rows.pixels()));
}

HostValue read(const Reading &) { fail("a picture can be written, but not read"); }

void checkType(const ValueType &type) {
  if (type.shape.rank() == 0)
    fail("a scalar has no pattern to draw");
}

} // namespace

const Format kPng = {.suffix = "png", .read = read, .write = write, .checkType = checkType};

} // namespace sparse_mlir::io
