#include "sparse-mlir/IO/Output.h"

#include "IO/Files/Gzip.h"
#include "IO/Formats/Format.h"

#include <filesystem>

namespace sparse_mlir::io {
namespace {

/// What a file that is to be updated holds so far, if anything.
Bytes previousContents(const OutputFiles::Destination &destination) {
  if (std::error_code ignored;
      !destination.isUpdated || !std::filesystem::exists(destination.path, ignored))
    return {};
  int64_t limit = runtime::Device::open("cpu").allocator().limit();
  Bytes bytes = Bytes::ofFile(destination.path, limit);
  return isGzip(bytes.view()) && !recognize(bytes.view()) ? gunzip(bytes.view(), limit) : bytes;
}

} // namespace

ValueWriter::ValueWriter(OutputFiles &outputs, std::span<const File> files,
                         std::span<const ValueType> types)
    : outputs_(outputs) {
  for (size_t index = 0; index < files.size(); ++index) {
    const File &file = files[index];
    std::pair<std::string, std::string> pathAndName = splitMember(file.name);
    Target &target = targetFor(pathAndName.first, file);
    whileWriting(file.name, [&] {
      std::string name = pathAndName.second;
      if (pathAndName.first == file.name) {
        name = concat("result", index);
      } else if (!target.format->holdsSeveral()) {
        fail("only .safetensors files take a name after ':'");
      } else {
        // One look at the old file is enough.
        bool wasChecked = target.destination.isUpdated;
        target.destination.isUpdated = !target.destination.isStream;
        target.format->checkMember(wasChecked ? "" : previousContents(target.destination).view(),
                                   name);
      }
      if (std::ranges::count(target.members, name, [](auto &member) { return member.first; }) > 0)
        fail("another output has that name");
      if (target.format->checkType)
        target.format->checkType(types[index]);
      target.members.emplace_back(name, index);
    });
  }
}

ValueWriter::Target &ValueWriter::targetFor(const std::string &path, const File &file) {
  std::string located = OutputFiles::locate(path).path;
  for (Target &target : targets_)
    if (target.format->holdsSeveral() && target.destination.path == located)
      return target;
  OutputFiles::Destination destination = outputs_.reserve(path);
  return *whileWriting(file.name, [&] {
    auto [suffix, format, isCompressed] = findKnownSuffix(path, file.format);
    if (!format && !destination.isStream)
      fail("no format is given; ", listSuffixes());
    targets_.push_back({destination, format ? format : &kLiteral, isCompressed, {}});
    return &targets_.back();
  });
}

void ValueWriter::add(Context &host, std::span<const HostValue> values) const {
  for (const Target &target : targets_) {
    std::vector<Member> members;
    members.reserve(target.members.size());
    for (const auto &[name, index] : target.members)
      members.push_back({name, values[index]});
    outputs_.add(target.destination, [&host, target, members](Sink file) {
      Bytes previous = previousContents(target.destination);
      auto write = [&](Sink sink) { target.format->write({host, sink, members, previous.view()}); };
      if (target.isCompressed)
        gzip(file, write);
      else
        write(file);
    });
  }
}

} // namespace sparse_mlir::io
