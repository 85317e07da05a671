// Helpers for the wording of messages.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sparse_mlir {

/// Such as "1 input" or "2 inputs".
std::string counted(int64_t count, std::string_view noun);

/// Makes text safe to show: control characters and bytes that are not UTF-8 become `\xNN`.
std::string printable(std::string_view text);

/// The Levenshtein distance: how many letters must be added, dropped or changed to make `b` of `a`.
size_t editDistance(std::string_view a, std::string_view b);

/// "; did you mean 'NAME'?" for the closest of `names`, or nothing if none is close to `word`.
std::string suggestion(std::string_view word, std::span<const std::string> names);

} // namespace sparse_mlir
