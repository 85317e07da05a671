#include "CheckpointFolder.h"

#include "Driver/Shard/ShardedValues.h"
#include "sparse-mlir/IO/Input.h"
#include "sparse-mlir/IO/Output.h"

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

constexpr double kDefaultSeconds = 60;

ValueType withAnySizes(ValueType type) {
  type.shape = Shape::filled(type.shape.rank(), kAnySize);
  return type;
}

} // namespace

CheckpointFolder::CheckpointFolder(const Options &options, std::string_view graph, Context &context,
                                   Context &host)
    : folder_(options.checkpoint), interval_(options.checkpointSeconds.value_or(kDefaultSeconds)),
      context_(context), host_(host) {
  if (Ranks::all().rank() == 0)
    records_.emplace(folder_, concat(options.compile.function, graph), options.inputs);
  current() = this;
}

std::vector<io::File> CheckpointFolder::filesOf(int64_t serial,
                                                std::span<const Carried> values) const {
  std::filesystem::path folder = folder_ / SaveName{last_.loop, serial}.folder();
  std::vector<io::File> files;
  for (const Carried &value : values)
    files.push_back(
        {folder / concat("value-", value.position, value.type.isSparse() ? ".npz" : ".npy")});
  return files;
}

void CheckpointFolder::restore(Loop loop, std::span<Carried> values) {
  Ranks &ranks = Ranks::all();
  last_.loop = concat("loop-", loop.number);
  // What comes before a loop is done again, so the visits are counted alike in every run.
  if (loop.repeats)
    last_.loop += concat("-visit-", ++visits_[loop.number]);
  last_.serial = ranks.allGather(records_ ? records_->lastSerial(last_.loop) : 0)[0];
  if (last_.serial == 0)
    return;
  std::vector<io::File> files = filesOf(last_.serial, values);
  if (records_)
    records_->requireIntact(last_, files);
  for (size_t index = 0; index < values.size(); ++index) {
    ValueType type = withAnySizes(values[index].type);
    values[index].object = values[index].isSplit
                               ? InputShard(host_, files[index], type).place(context_)
                               : upload(context_, io::read(host_, files[index], type), type);
  }
  // A barrier: otherwise rank 0 might save, and remove these files, before all have read them.
  ranks.allGather(0);
}

bool CheckpointFolder::isDue() {
  constexpr double kMillisecondsInASecond = 1000;
  bool hasElapsed = sinceSave_.milliseconds() >= interval_ * kMillisecondsInASecond;
  return Ranks::all().allGather(hasElapsed ? 1 : 0)[0] != 0;
}

void CheckpointFolder::save(std::span<const Carried> values) {
  // A resumed run would pass over the iteration in which a kernel has met bad data.
  context_.synchronize();
  Ranks::all().allGather(0);
  std::vector<io::File> files = filesOf(++last_.serial, values);
  if (records_)
    records_->begin(last_);
  for (size_t index = 0; index < values.size(); ++index) {
    const auto &[object, type, position, isSplit] = values[index];
    if (std::optional<HostValue> value = collect(context_, host_, *object, type, isSplit)) {
      io::OutputFiles outputs;
      io::ValueWriter writer(outputs, {&files[index], 1}, {&type, 1});
      writer.add(host_, {&*value, 1});
      outputs.commit();
    }
  }
  if (records_)
    records_->commit(last_, files);
  sinceSave_ = {};
}

} // namespace sparse_mlir::driver
