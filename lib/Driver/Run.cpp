#include "sparse-mlir/Driver/Main.h"

#include "Driver/Checkpoint/CheckpointFolder.h"
#include "Driver/GradientCheck/CheckGradients.h"
#include "Driver/Shard/Launch.h"
#include "Driver/Shard/Partition/Partition.h"
#include "Driver/Timing/Benchmark.h"
#include "Driver/Timing/Profile.h"
#include "Options.h"
#include "Tool.h"
#include "sparse-mlir/IO/Input.h"
#include "sparse-mlir/IO/Output.h"
#include "sparse-mlir/Runtime/Core/Compare.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Format.h"
#include "sparse-mlir/Support/Words.h"

#include <iostream>
#include <limits>
#include <unistd.h>

namespace sparse_mlir::driver {
namespace {

using namespace runtime;
using Destination = io::OutputFiles::Destination;

void checkCounts(const Options &options, const Signature &signature) {
  auto check = [&](std::string_view flag, size_t given, size_t needed, std::string_view noun) {
    if (given != needed)
      fail("expected ", counted(static_cast<int64_t>(needed), concat(flag, " flag")),
           ", one for each ", noun, ", found ", given, "; the function is ", signature);
  };
  check("--input", options.inputs.size(), signature.arguments.size(), "argument");
  if (!options.outputs.empty())
    check("--output", options.outputs.size(), signature.results.size(), "result");
  if (!options.expectedOutputs.empty())
    check("--expected-output", options.expectedOutputs.size(), signature.results.size(), "result");
}

/// The default of both --atol and --rtol: a few roundings of the type.
double defaultTolerance(DType dtype) {
  constexpr std::array kTolerances = {1e-3, 1.6e-2, 1e-5, 1e-9};
  return isInteger(dtype) ? 0 : kTolerances[static_cast<int>(componentOf(dtype))];
}

Device &openDevice(const Options &options) {
  Device &device = Device::open(options.device);
  if (options.memoryLimit)
    device.setMemoryLimit(*options.memoryLimit);
  return device;
}

bool isAmong(std::span<const int64_t> positions, size_t position) {
  return std::ranges::count(positions, static_cast<int64_t>(position)) > 0;
}

/// One run of a graph, from its text to its outputs.
class Session {
public:
  explicit Session(const Options &options)
      : graph_(std::in_place, options.graph), options_(configureRank(options, *graph_)),
        context_(openDevice(options_), options_.stream),
        host_(context_.device().backend().isHost()
                  ? context_
                  : separateHost_.emplace(Device::open("cpu"), options_.stream)) {}

  void run() {
    Stopwatch compiling;
    compile();
    double compileTime = compiling.milliseconds();
    checkCounts(options_, signature());

    bool writes = Ranks::all().rank() == 0;
    io::ValueWriter writer(outputs_, options_.outputs, signature().results);
    bool printsResults = writes && options_.outputs.empty() && !signature().results.empty();
    std::optional<Destination> printed = reserve(printsResults ? "-" : "");
    std::optional<Destination> report = reserve(options_.report);
    std::optional<Destination> trace = reserve(options_.trace);

    Stopwatch loading;
    Executable::Values arguments = loadArguments();
    // Moving entries between ranks leaves blocks of sizes that the graph will not ask for.
    if (options_.compile.shard)
      host_.device().allocator().trim();
    double loadTime = loading.milliseconds();
    std::vector<HostValue> expected = loadExpected();

    // Shown at the end, so that a failure's message stands alone.
    std::string notes;
    if (options_.compile.withVjp)
      notes += checkGradients(*executable_, context_, host_, arguments);
    Executable::Values results;
    if (options_.benchmarkCalls > 0) {
      BenchmarkReport figures = benchmark(*executable_, context_, arguments, options_, results);
      figures.compile = compileTime;
      figures.load = loadTime - partitionTime_;
      figures.partition = partitionTime_;
      if (report)
        outputs_.add(*report, [figures](io::Sink sink) { sink(figures.json()); });
      else
        notes += figures.summary();
    }
    Profile profile(context_.device().allocator(), trace.has_value());
    if (options_.benchmarkCalls == 0 || options_.profile) {
      results.clear();
      results = executable_->call(std::move(arguments), options_.profile ? &profile : nullptr);
    }
    if (options_.profile)
      notes += profile.table();
    if (trace)
      outputs_.add(*trace, [&](io::Sink sink) { profile.writeTrace(sink); });

    std::vector<HostValue> values = fetch(results);
    // Nothing is written until every rank has come this far.
    Ranks::all().allGather(0);
    if (!writes)
      return;
    compare(values, expected);
    writer.add(host_, values);
    if (printed)
      outputs_.add(*printed, [&](io::Sink sink) { print(values, sink); });
    outputs_.commit();
    std::cerr << notes;
  }

private:
  const Signature &signature() const { return executable_->signature(); }

  std::optional<Destination> reserve(const std::string &name) {
    return name.empty() ? std::nullopt : std::optional(outputs_.reserve(name));
  }

  void compile() {
    std::string_view text = graph_->bytes.view();
    executable_ = Executable::compile(text, graph_->name, context_, options_.compile);
    if (options_.compile.checkpoint)
      checkpoints_.emplace(options_, text, context_, host_);
    graph_.reset();
  }

  Executable::Values loadArguments() {
    std::vector<std::optional<InputShard>> parts = readParts();
    Executable::Values arguments(parts.size());
    auto load = [&](size_t index) {
      const io::File &file = options_.inputs[index];
      const ValueType &type = signature().arguments[index];
      arguments[index] = prefixErrors(concat("input ", index + 1), [&] {
        if (parts[index])
          return prefixErrors(io::nameOf(file),
                              [&] { return std::move(*parts[index]).place(context_); });
        HostValue value = io::read(host_, file, type);
        return prefixErrors(io::nameOf(file), [&] { return upload(context_, value, type); });
      });
    };
    std::vector<PlacedEntries> sparse;
    for (int64_t index : executable_->sharding().arguments)
      if (const ValueType &type = signature().arguments[index]; type.isSparse()) {
        int64_t rows = parts[index]->wholeRows();
        load(index);
        Object &value = *arguments[index];
        sparse.push_back({rows, type.isPattern ? &static_cast<Pattern &>(value)
                                               : static_cast<Sparse &>(value).pattern.get()});
      }
    if (executable_->sharding().splitsValues)
      followEntries(context_, sparse);
    for (size_t index = 0; index < arguments.size(); ++index)
      if (!arguments[index])
        load(index);
    return arguments;
  }

  /// Reads the sharded inputs, and settles which rank gets which rows. The sparse ones come first:
  /// their entries decide which rows of the others a rank reads.
  std::vector<std::optional<InputShard>> readParts() {
    std::vector<std::optional<InputShard>> parts(options_.inputs.size());
    std::vector<const InputShard *> all;
    auto read = [&](bool isSparse) {
      for (int64_t index : executable_->sharding().arguments)
        if (const ValueType &type = signature().arguments[index]; type.isSparse() == isSparse)
          all.push_back(prefixErrors(concat("input ", index + 1), [&] {
            return &parts[index].emplace(host_, options_.inputs[index], type);
          }));
    };
    read(true);
    divideByEntries(host_, all);
    read(false);
    if (Stopwatch partitioning; Ranks::all().size() > 1) {
      prefixErrors("partitioning, which --partition=rows leaves out",
                   [&] { partition(host_, all, options_.partition); });
      partitionTime_ = partitioning.milliseconds();
    }
    return parts;
  }

  /// Each stays dense or sparse as its file is, so that no entry is lost or filled in.
  std::vector<HostValue> loadExpected() {
    std::vector<HostValue> values;
    for (const io::File &file : options_.expectedOutputs) {
      ValueType type = signature().results[values.size()];
      values.push_back(prefixErrors(concat("expected output ", values.size() + 1), [&] {
        HostValue value = io::read(host_, file, type);
        type.layout = value.layout;
        type.denseDims = value.denseDims();
        type.isPattern = !value.values;
        return prefixErrors(io::nameOf(file), [&] {
          return download(host_, host_, *upload(host_, value, type), type);
        });
      }));
    }
    return values;
  }

  std::vector<HostValue> fetch(const Executable::Values &results) {
    std::vector<HostValue> values;
    values.reserve(results.size());
    for (size_t index = 0; index < results.size(); ++index)
      values.push_back(prefixErrors(concat("result ", index + 1), [&] {
        return collect(context_, host_, *results[index], signature().results[index],
                       isAmong(executable_->sharding().results, index))
            .value_or(HostValue());
      }));
    return values;
  }

  void compare(std::span<const HostValue> values, std::span<const HostValue> expected) const {
    std::string mismatches;
    for (size_t index = 0; index < expected.size(); ++index) {
      double tolerance = defaultTolerance(signature().results[index].dtype);
      if (auto mismatch =
              findMismatch(values[index], expected[index], options_.atol.value_or(tolerance),
                           options_.rtol.value_or(tolerance)))
        mismatches +=
            concat(mismatches.empty() ? "" : "\n  and ", "result ", index + 1, " does not match ",
                   io::nameOf(options_.expectedOutputs[index]), ": ", *mismatch);
    }
    if (!mismatches.empty())
      fail(mismatches);
  }

  /// Prints the values in full, except on a terminal.
  static void print(std::span<const HostValue> values, io::Sink sink) {
    constexpr int64_t kElementsOnTerminal = 1000;
    int64_t most =
        isatty(STDOUT_FILENO) != 0 ? kElementsOnTerminal : std::numeric_limits<int64_t>::max();
    for (const HostValue &value : values)
      sink(format(value, most) + "\n");
  }

  /// Released once it is compiled.
  std::optional<GraphFile> graph_;
  const Options options_;
  Context context_;
  std::optional<Context> separateHost_;
  Context &host_;
  std::unique_ptr<Executable> executable_;
  std::optional<CheckpointFolder> checkpoints_;
  io::OutputFiles outputs_;
  double partitionTime_ = 0;
};

std::string deviceList() {
  std::string text;
  for (const auto &[name, description] : Device::list())
    text += concat(name, "  ", description, "\n");
  return text;
}

void runBatch() {
  int64_t number = 0;
  for (std::string line; std::getline(std::cin, line);) {
    std::string place = concat("line ", ++number, " of the batch");
    Session(prefixErrors(place, [&] { return parseBatchLine(line); })).run();
    printText("done\n");
  }
}

void perform(const Options &options) {
  switch (options.action) {
  case Options::Action::Run:
    return Session(options).run();
  case Options::Action::Batch:
    return runBatch();
  case Options::Action::Help:
    return printText(helpText());
  case Options::Action::Version:
    return printVersion("sparse-run");
  case Options::Action::ListDevices:
    return printText(deviceList());
  }
}

} // namespace

int runMain(const std::vector<std::string> &arguments) {
  return runTool("sparse-run", [&] {
    perform(parseOptions(arguments));
    Ranks::all().leave();
  });
}

} // namespace sparse_mlir::driver
