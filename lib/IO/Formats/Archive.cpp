#include "Archive.h"

#include "IO/Tasks.h"
#include "IO/Text/Lines.h"

#include <zip.h>
#include <zlib.h>

namespace sparse_mlir::io {
namespace {

constexpr std::string_view kSuffix = ".npy";
/// libzip's layers count in 32 bits.
constexpr int64_t kLargestRead = 1 << 20;

using Source = std::unique_ptr<zip_source_t, void (*)(zip_source_t *)>;

Source sourceOf(std::string_view bytes) {
  Source source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
  if (!source)
    throw std::bad_alloc();
  return source;
}

zip_t *openArchive(const Source &source, int flags) {
  zip_error_t error;
  zip_error_init(&error);
  zip_t *archive = zip_open_from_source(source.get(), flags, &error);
  std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (!archive)
    fail("the ZIP archive is cut off or damaged: ", reason);
  zip_source_keep(source.get());
  return archive;
}

uint32_t checksumOf(runtime::Context &host, std::string_view bytes, const Shard *shard) {
  auto pieceAt = [&](int64_t piece) { return bytes.substr(piece * kLargestRead, kLargestRead); };
  std::vector<uLong> sums(ceilDiv(std::ssize(bytes), kLargestRead));
  forEachTask(host, std::ssize(sums), [&](int64_t piece) {
    std::string_view part = pieceAt(piece);
    sums[piece] = crc32_z(0, reinterpret_cast<const Bytef *>(part.data()), part.size());
    if (shard)
      shard->release(part);
  });
  uLong sum = 0;
  for (int64_t piece = 0; piece < std::ssize(sums); ++piece)
    sum = crc32_combine(sum, sums[piece], std::ssize(pieceAt(piece)));
  return sum;
}

int64_t readSome(zip_file_t *file, char *to, int64_t count) {
  int64_t got = zip_fread(file, to, std::min(count, kLargestRead));
  if (got < 0)
    fail("it is damaged: ", zip_file_strerror(file));
  return got;
}

RawArray unpack(runtime::Context &host, zip_file_t *file, int64_t size, const RowChoice &rows) {
  std::vector<char> passed(rows ? kLargestRead : 0);
  auto take = [&](void *to, int64_t count) {
    for (int64_t done = 0, got = 0; done < count; done += got) {
      got = readSome(file, to ? static_cast<char *>(to) + done : passed.data(), count - done);
      if (got == 0)
        fail("it is cut off");
    }
  };
  RawArray array = readNpyArray(host, size, take, rows);
  // The checksum is compared only at the end.
  if (char surplus = 0; readSome(file, &surplus, 1) > 0)
    fail("it is longer than its header says");
  return array;
}

void addMember(zip_t *archive, const ArchiveMember &member, std::string_view header) {
  // The same values give the same file. Noon lies within ZIP's range in every time zone.
  constexpr time_t kSecondOfJanuary1980 = 315662400;
  auto fragment = [](std::string_view bytes) {
    return zip_buffer_fragment_t{reinterpret_cast<zip_uint8_t *>(const_cast<char *>(bytes.data())),
                                 bytes.size()};
  };
  std::array fragments = {fragment(header), fragment(member.elements)};
  zip_source_t *source = zip_source_buffer_fragment(archive, fragments.data(), fragments.size(), 0);
  int64_t index = zip_file_add(archive, concat(member.name, kSuffix).c_str(), source, 0);
  if (index < 0)
    zip_source_free(source);
  if (index < 0 || zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) != 0 ||
      zip_file_set_mtime(archive, index, kSecondOfJanuary1980, 0) != 0)
    fail(zip_strerror(archive));
}

} // namespace

ArchiveReader::ArchiveReader(runtime::Context &host, std::string_view bytes, const Shard *shard)
    : host_(host), bytes_(bytes), shard_(shard), source_(sourceOf(bytes)),
      archive_(openArchive(source_, ZIP_RDONLY), zip_discard) {
  for (int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
    const char *path = zip_get_name(archive_.get(), index, 0);
    if (std::string_view name = path ? path : ""; name.ends_with(kSuffix))
      names_.emplace_back(name.substr(0, name.size() - kSuffix.size()));
  }
}

RawArray ArchiveReader::readMember(const std::string &path, const RowChoice &rows) const {
  zip_stat_t status;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t *)> file(
      zip_fopen(archive_.get(), path.c_str(), 0), zip_fclose);
  if (!file || zip_stat(archive_.get(), path.c_str(), 0, &status) != 0)
    fail(zip_strerror(archive_.get()));
  if (status.comp_method != ZIP_CM_STORE)
    return unpack(host_, file.get(),
                  static_cast<int64_t>(std::min<uint64_t>(status.size, INT64_MAX)), rows);

  // A stored member is checked and copied on all threads. Reading a byte shows where it lies.
  char first = 0;
  int64_t got = readSome(file.get(), &first, 1);
  size_t start = std::min<size_t>(zip_source_tell(source_.get()) - got, bytes_.size());
  std::string_view member = bytes_.substr(start, status.size);
  if (checksumOf(host_, member, shard_) != status.crc)
    fail("it is damaged: the checksum is wrong");
  return readNpyArray(host_, member, shard_, rows);
}

RawArray ArchiveReader::read(const std::string &name, const RowChoice &rows) const {
  if (!contains(name))
    fail("the array ", quote(name), " is missing");
  return prefixErrors("the array " + quote(name),
                      [&] { return readMember(concat(name, kSuffix), rows); });
}

void writeArchive(Sink sink, std::span<const ArchiveMember> members) {
  // libzip goes back to fill in each header, which a pipe cannot; so the archive is made in memory.
  Source buffer = sourceOf({});
  std::vector<std::string> headers;
  headers.reserve(members.size());
  std::unique_ptr<zip_t, void (*)(zip_t *)> archive(openArchive(buffer, ZIP_TRUNCATE), zip_discard);
  for (const ArchiveMember &member : members)
    addMember(archive.get(), member, headers.emplace_back(npyHeader(member.type, member.shape)));
  if (zip_close(archive.get()) != 0)
    fail(zip_strerror(archive.get()));
  std::ignore = archive.release();

  std::vector<char> piece(kLargestRead);
  int64_t got = zip_source_open(buffer.get());
  while (got >= 0 && (got = zip_source_read(buffer.get(), piece.data(), piece.size())) > 0)
    sink({piece.data(), static_cast<size_t>(got)});
  if (got < 0)
    fail(zip_error_strerror(zip_source_error(buffer.get())));
}

} // namespace sparse_mlir::io
