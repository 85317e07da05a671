#include "CheckpointFolder.h"

#include "SplitValues.h"
#include "Tool.h"
#include "sparse-mlir/IO/Input.h"
#include "sparse-mlir/IO/Output.h"
#include "sparse-mlir/Support/Words.h"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <fstream>
#include <unistd.h>

namespace sparse_mlir::driver {
namespace {

using namespace runtime;
namespace fs = std::filesystem;

constexpr int64_t kFormatVersion = 1;

io::File fileOf(const fs::path &folder, size_t index, const ValueType &type) {
  return {folder / concat("value-", index, type.isSparse() ? ".npz" : ".npy")};
}

ValueType withAnySizes(ValueType type) {
  type.shape = Shape::filled(type.shape.rank(), kAnySize);
  return type;
}

/// A checkpoint is for when the machine goes down, so it must not wait in memory.
void flushToDisk(const fs::path &path) {
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  bool isFlushed = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
  std::error_code error(errno, std::generic_category());
  close(file);
  if (!isFlushed)
    fail("cannot write ", printable(path.string()), ": ", error.message());
}

void makeFolder(const fs::path &folder) {
  std::error_code error;
  if (fs::create_directories(folder, error); error)
    fail("cannot make the folder ", printable(folder.string()), ": ", error.message());
}

} // namespace

CheckpointFolder::CheckpointFolder(const Options &options, std::string_view graph, Context &context,
                                   Context &host)
    : folder_(options.checkpoint), interval_(options.checkpointSeconds), context_(context),
      host_(host) {
  if (Ranks::all().rank() == 0) {
    makeFolder(folder_);
    io::OutputFiles().reserve(recordOf(0));
    fingerprint_ = io::fingerprintOf(concat(options.compile.function, graph), options.inputs);
  }
  current() = this;
}

fs::path CheckpointFolder::recordOf(int64_t loop) const {
  return folder_ / concat("loop-", loop, ".json");
}

fs::path CheckpointFolder::folderOf(int64_t loop, int64_t serial) const {
  return folder_ / concat("loop-", loop, "-save-", serial);
}

int64_t CheckpointFolder::readSerial(int64_t loop) const {
  std::string name = printable(recordOf(loop).string());
  if (std::error_code ignored; !fs::exists(recordOf(loop), ignored))
    return 0;
  auto record = nlohmann::json::parse(std::ifstream(recordOf(loop)), nullptr, false);
  if (!record.is_object() || record["version"] != kFormatVersion ||
      !record["save"].is_number_unsigned())
    fail(name, " is damaged, or was written by a later version");
  if (record["fingerprint"] != fingerprint_)
    fail(name, " belongs to another graph or other inputs; remove it, or name another folder");
  return record["save"];
}

bool CheckpointFolder::isDue() {
  constexpr double kMillisecondsInASecond = 1000;
  bool hasElapsed = sinceSave_.milliseconds() >= interval_ * kMillisecondsInASecond;
  return Ranks::all().allGather(hasElapsed ? 1 : 0)[0] != 0;
}

void CheckpointFolder::save(int64_t loop, std::span<const Carried> values) {
  bool writes = Ranks::all().rank() == 0;
  int64_t serial = writes ? readSerial(loop) + 1 : 0;
  fs::path folder = folderOf(loop, serial);
  if (writes)
    makeFolder(folder);
  for (size_t index = 0; const auto &[object, type, isSplit] : values) {
    io::File file = fileOf(folder, index++, type);
    if (std::optional<HostValue> value = collect(context_, host_, *object, type, isSplit)) {
      io::OutputFiles outputs;
      io::ValueWriter writer(outputs, {&file, 1}, {&type, 1});
      writer.add(host_, {&*value, 1});
      outputs.commit();
      flushToDisk(file.name);
    }
  }
  if (writes) {
    flushToDisk(folder);
    nlohmann::json record = {
        {"version", kFormatVersion}, {"fingerprint", fingerprint_}, {"save", serial}};
    io::OutputFiles outputs;
    outputs.add(outputs.reserve(recordOf(loop)),
                [&](io::Sink sink) { sink(record.dump() + "\n"); });
    outputs.commit();
    flushToDisk(recordOf(loop));
    flushToDisk(folder_);
    std::error_code ignored;
    fs::remove_all(folderOf(loop, serial - 1), ignored);
  }
  sinceSave_ = {};
}

void CheckpointFolder::restore(int64_t loop, std::span<Carried> values) {
  Ranks &ranks = Ranks::all();
  int64_t serial = ranks.allGather(ranks.rank() == 0 ? readSerial(loop) : 0)[0];
  if (serial == 0)
    return;
  for (size_t index = 0; auto &[object, initial, isSplit] : values) {
    ValueType type = withAnySizes(initial);
    io::File file = fileOf(folderOf(loop, serial), index++, type);
    object = isSplit ? FilePart(host_, file, type).place(context_)
                     : upload(context_, io::read(host_, file, type), type);
  }
  // Or rank 0 might save, and remove these files, before all have read them.
  ranks.allGather(0);
}

} // namespace sparse_mlir::driver
