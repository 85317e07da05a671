#include "sparse-mlir/Support/Environment.h"

#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Optimizations.h"
#include "sparse-mlir/Support/Words.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <sstream>
#include <unistd.h>
#include <vector>

namespace sparse_mlir {
namespace {

using Names = std::span<const std::string_view>;

constexpr std::string_view kOptimizations[] = {"attention", "edges",    "fuse",    "hoist",
                                               "overlap",   "patterns", "reorder", "replay",
                                               "reuse",     "rewrite",  "tiles"};
constexpr std::string_view kInstructionSets[] = {"avx512", "avx2", "portable"};
constexpr std::string_view kSwitches[] = {"0", "1"};

std::vector<std::string> wordsOf(std::string_view list) {
  std::string spaced(list);
  std::ranges::replace(spaced, ',', ' ');
  std::istringstream words(spaced);
  return {std::istream_iterator<std::string>(words), {}};
}

void requireAmong(std::string_view word, Names names) {
  if (std::ranges::count(names, word) > 0)
    return;
  std::string list;
  for (std::string_view name : names)
    list += concat(list.empty() ? "" : name == names.back() ? " or " : ", ", name);
  fail("expected ", list, ", found '", printable(word), "'");
}

struct Variable {
  std::string_view name;
  void (*check)(std::string_view value);
};

constexpr Variable kVariables[] = {
    {"SPARSE_CHEAP_DENSE", [](std::string_view value) { requireAmong(value, kSwitches); }},
    {"SPARSE_CHEAP_TILES", [](std::string_view value) { requireAmong(value, kSwitches); }},
    {"SPARSE_CPU_ISA", [](std::string_view value) { requireAmong(value, kInstructionSets); }},
    {"SPARSE_DEBUG_MEMORY", [](std::string_view value) { requireAmong(value, kSwitches); }},
    {"SPARSE_DISABLE",
     [](std::string_view value) {
       for (const std::string &word : wordsOf(value))
         requireAmong(word, kOptimizations);
     }},
    {"SPARSE_SYSTEM_ROOT",
     [](std::string_view value) {
       if (std::error_code ignored; !std::filesystem::is_directory(value, ignored))
         fail("expected a folder, found '", printable(value), "'");
     }},
    {"SPARSE_VERIFY", [](std::string_view value) { requireAmong(value, kSwitches); }},
    {"SPARSE_WIDE_INDICES", [](std::string_view value) { requireAmong(value, kSwitches); }},
};

void check(std::string_view name, std::string_view value) {
  // Other programs have variables with the same prefix, so only a near miss counts as a typo.
  constexpr size_t kMostSlips = 2;
  for (const Variable &variable : kVariables)
    if (name == variable.name)
      return variable.check(value);
  for (const Variable &variable : kVariables)
    if (editDistance(name, variable.name) <= kMostSlips)
      fail("there is no such variable; did you mean ", variable.name, "?");
}

} // namespace

bool isDisabled(std::string_view name) {
  requireAmong(name, kOptimizations);
  return std::ranges::count(wordsOf(environment("SPARSE_DISABLE")), name) > 0;
}

void checkEnvironment() {
  for (char **each = environ; each && *each; ++each) {
    std::string_view setting = *each;
    std::string_view name = setting.substr(0, setting.find('='));
    if (name.starts_with("SPARSE_") && setting.size() > name.size() + 1)
      prefixErrors(printable(name), [&] { check(name, setting.substr(name.size() + 1)); });
  }
}

} // namespace sparse_mlir
