#include "Batch.h"

#include "sparse-mlir/Support/Words.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace sparse_mlir::driver {
namespace {

Options parseLine(const std::string &line) {
  auto list = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!list.is_array() ||
      !std::all_of(list.begin(), list.end(), [](const auto &item) { return item.is_string(); }))
    fail("expected a JSON list of strings, found '", printable(line), "'");
  Options options = parseOptions(list.get<std::vector<std::string>>());
  if (options.action != Options::Action::Run)
    fail("expected a graph to run");
  if (options.readersOfStandardInput() > 0)
    fail("the standard input, '-', holds the batch itself");
  if (options.memoryLimit)
    fail("--memory-limit would outlast its run, and so needs a process of its own");
  options.isInBatch = true;
  return options;
}

} // namespace

void forEachRunOfBatch(const std::function<void(const Options &)> &run) {
  int64_t number = 0;
  for (std::string line; std::getline(std::cin, line);)
    run(prefixErrors(concat("line ", ++number, " of the batch"), [&] { return parseLine(line); }));
}

} // namespace sparse_mlir::driver
