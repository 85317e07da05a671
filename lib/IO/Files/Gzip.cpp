#include "Gzip.h"

#include "sparse-mlir/Support/Error.h"

#define ZLIB_CONST
#include <zlib.h>

namespace sparse_mlir::io {
namespace {

/// The largest window, with gzip's header and checksum.
constexpr int kGzipWindow = MAX_WBITS + 16;
/// zlib counts in 32 bits.
constexpr size_t kLargestStep = 1 << 30;

/// Runs one step of zlib, and moves `input` and `room` past what it used.
template <class Step>
int advance(z_stream &stream, std::string_view &input, std::span<char> &room, const Step &step) {
  size_t offered = std::min(input.size(), kLargestStep);
  size_t free = std::min(room.size(), kLargestStep);
  stream.next_in = reinterpret_cast<const Bytef *>(input.data());
  stream.avail_in = offered;
  stream.next_out = reinterpret_cast<Bytef *>(room.data());
  stream.avail_out = free;
  int status = step();
  input = input.substr(offered - stream.avail_in);
  room = room.subspan(free - stream.avail_out);
  return status;
}

} // namespace

Bytes gunzip(std::string_view compressed, int64_t memoryLimit) {
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK)
    throw std::bad_alloc();
  std::unique_ptr<z_stream, int (*)(z_streamp)> cleanUp(&stream, inflateEnd);
  bool isDone = false;
  return Bytes::collect(memoryLimit, [&](std::span<char> room) {
    size_t capacity = room.size();
    while (!isDone && room.size() == capacity) {
      int status = advance(stream, compressed, room, [&] { return inflate(&stream, Z_NO_FLUSH); });
      if (status == Z_BUF_ERROR)
        fail("the gzip data is cut off");
      if (status != Z_OK && status != Z_STREAM_END)
        fail("the gzip data is damaged: ", stream.msg ? stream.msg : zError(status));
      if (status != Z_STREAM_END)
        continue;
      // Further members may follow, or padding.
      isDone = compressed.find_first_not_of('\0') == std::string_view::npos;
      inflateReset(&stream);
    }
    return capacity - room.size();
  });
}

void gzip(Sink sink, FunctionRef<void(Sink)> content) {
  constexpr int kDefaultMemoryLevel = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, kDefaultMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  std::unique_ptr<z_stream, int (*)(z_streamp)> cleanUp(&stream, deflateEnd);
  std::vector<char> buffer(1 << 16);
  auto step = [&](std::string_view &input, int flush) {
    std::span<char> room = buffer;
    int status = advance(stream, input, room, [&] { return deflate(&stream, flush); });
    sink({buffer.data(), buffer.size() - room.size()});
    return status;
  };
  content([&](std::string_view bytes) {
    while (!bytes.empty())
      step(bytes, Z_NO_FLUSH);
  });
  for (std::string_view nothing; step(nothing, Z_FINISH) == Z_OK;) {
  }
}

} // namespace sparse_mlir::io
