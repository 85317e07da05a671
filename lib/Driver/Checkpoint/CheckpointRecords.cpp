#include "CheckpointRecords.h"

#include "Driver/Tool.h"
#include "sparse-mlir/IO/Input.h"
#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/Support/Words.h"

#include <nlohmann/json.hpp>

#include <fstream>
#include <regex>
#include <sys/file.h>

namespace sparse_mlir::driver {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kFormatVersion = 2;

/// The loop's name, if that and `ending` make up `name`.
std::optional<std::string> loopOf(const std::string &name, const char *ending) {
  std::smatch match;
  if (!std::regex_match(name, match, std::regex(concat(R"((loop-\d+(-visit-\d+)?))", ending))))
    return std::nullopt;
  return match[1];
}

} // namespace

CheckpointRecords::CheckpointRecords(fs::path folder, std::string_view graph,
                                     std::span<const io::File> inputs)
    : folder_(std::move(folder)) {
  io::makeFolders(folder_);
  lock();
  io::OutputFiles().reserve(folder_ / SaveName{"loop-0"}.record());
  fingerprint_ = io::fingerprintOf(graph, inputs);
  for (const io::File &input : inputs)
    formats_.push_back(formatOf(input));

  std::vector<std::string> names;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder_))
    names.push_back(entry.path().filename());
  for (const std::string &name : names)
    if (std::optional<std::string> loop = loopOf(name, R"(\.json)"))
      found_[*loop] = read(folder_ / name);
  removeLeftovers(names);
}

/// The system lets go of the lock when the process ends, however it does.
void CheckpointRecords::lock() {
  locked_.reset(opendir(folder_.c_str()));
  if (!locked_)
    fail("cannot read the folder ", printable(folder_.string()), ": ",
         std::generic_category().message(errno));
  if (flock(dirfd(locked_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    fail("another run is keeping its checkpoints in ", printable(folder_.string()),
         "; wait for it to end, or name another folder");
}

CheckpointRecords::Record CheckpointRecords::read(const fs::path &path) const {
  std::string name = printable(path.string());
  auto record = nlohmann::json::parse(std::ifstream(path), nullptr, false);
  auto has = [&](const char *field) {
    return record.is_object() && record[field].is_number_unsigned() && record[field] < INT64_MAX;
  };
  if (has("version") && record["version"] > kFormatVersion)
    fail(name, " was written by a later version of sparse-mlir; resume with that one");
  bool isFirstVersion = has("version") && record["version"] == 1;
  if (!has("version") || !has("fingerprint") || !has("save") || record["save"] == 0 ||
      !(isFirstVersion || has("checksum")))
    fail(name, " is damaged; remove it to start that loop afresh");
  if (record["fingerprint"] != fingerprint_ || (!isFirstVersion && record["formats"] != formats_))
    fail(name, " belongs to another graph or other inputs; remove it, or name another folder");
  return {record["save"],
          isFirstVersion ? std::nullopt : std::optional(record["checksum"].get<uint64_t>())};
}

void CheckpointRecords::removeLeftovers(std::span<const std::string> names) const {
  std::error_code ignored;
  for (const std::string &name : names)
    if (std::optional<std::string> loop = loopOf(name, R"(-save-\d+)");
        loop && name != SaveName{*loop, lastSerial(*loop)}.folder() &&
        fs::is_directory(folder_ / name, ignored))
      fs::remove_all(folder_ / name, ignored);
}

int64_t CheckpointRecords::lastSerial(const std::string &loop) const {
  auto record = found_.find(loop);
  return record == found_.end() ? 0 : record->second.serial;
}

void CheckpointRecords::requireIntact(const SaveName &save, std::span<const io::File> files) const {
  std::optional<uint64_t> checksum = found_.at(save.loop).checksum;
  std::error_code ignored;
  if (!std::ranges::all_of(files, [&](auto &file) { return fs::exists(file.name, ignored); }) ||
      (checksum && checksum != io::fingerprintOf("", files)))
    fail(printable((folder_ / save.folder()).string()), " is damaged; remove ",
         printable((folder_ / save.record()).string()), " to start that loop afresh");
}

void CheckpointRecords::begin(const SaveName &save) const {
  io::makeFolders(folder_ / save.folder());
}

void CheckpointRecords::commit(const SaveName &save, std::span<const io::File> files) const {
  nlohmann::json record = {{"version", kFormatVersion},
                           {"fingerprint", fingerprint_},
                           {"formats", formats_},
                           {"save", save.serial},
                           {"checksum", io::fingerprintOf("", files)}};
  io::OutputFiles outputs;
  outputs.add(outputs.reserve(folder_ / save.record()),
              [&](io::Sink sink) { sink(record.dump() + "\n"); });
  outputs.commit();
  std::error_code ignored;
  fs::remove_all(folder_ / SaveName{save.loop, save.serial - 1}.folder(), ignored);
}

} // namespace sparse_mlir::driver
