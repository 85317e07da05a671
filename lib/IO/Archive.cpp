#include "Archive.h"

#include "Npy.h"
#include "Text.h"

#include <zip.h>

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

RawArray readMember(runtime::Context &host, zip_t *archive, const std::string &path) {
  zip_stat_t status;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t *)> file(zip_fopen(archive, path.c_str(), 0),
                                                          zip_fclose);
  if (!file || zip_stat(archive, path.c_str(), 0, &status) != 0)
    fail(zip_strerror(archive));
  auto readSome = [&](char *to, int64_t count) {
    int64_t got = zip_fread(file.get(), to, std::min(count, kLargestRead));
    if (got < 0)
      fail("it is damaged: ", zip_file_strerror(file.get()));
    return got;
  };
  auto size = static_cast<int64_t>(std::min<uint64_t>(status.size, INT64_MAX));
  RawArray array = readNpyArray(host, size, [&](void *to, int64_t count) {
    for (int64_t done = 0, got = 0; done < count; done += got) {
      got = readSome(static_cast<char *>(to) + done, count - done);
      if (got == 0)
        fail("it is cut off");
    }
  });
  // The checksum is compared only at the end.
  if (char surplus = 0; readSome(&surplus, 1) > 0)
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

ArchiveReader::ArchiveReader(runtime::Context &host, std::string_view bytes)
    : host_(host), archive_(openArchive(sourceOf(bytes), ZIP_RDONLY), zip_discard) {
  for (int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
    const char *path = zip_get_name(archive_.get(), index, 0);
    if (std::string_view name = path ? path : ""; name.ends_with(kSuffix))
      names_.emplace_back(name.substr(0, name.size() - kSuffix.size()));
  }
}

RawArray ArchiveReader::read(const std::string &name) const {
  if (!contains(name))
    fail("the array ", quote(name), " is missing");
  try {
    return readMember(host_, archive_.get(), concat(name, kSuffix));
  } catch (const Error &error) {
    fail("the array ", quote(name), ": ", error.what());
  }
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
