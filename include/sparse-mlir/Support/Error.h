#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sparse_mlir {

/// A failure to report to the user. The message names the cause; whoever knows the place adds it.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

inline std::string toString(std::string_view text) { return std::string(text); }
template <std::integral T>
std::string toString(T number) {
  return std::to_string(number);
}

/// Joins text, integers and anything else that has a `toString`.
template <class... Parts>
std::string concat(const Parts &...parts) {
  std::string text;
  ((text += toString(parts)), ...);
  return text;
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts &...parts) {
  throw Error(concat(parts...));
}

/// Runs `body`. If that fails, the message gets `prefix` and a colon in front.
template <class Body>
auto prefixErrors(std::string_view prefix, const Body &body) {
  try {
    return body();
  } catch (const Error &error) {
    fail(prefix, ": ", error.what());
  }
}

} // namespace sparse_mlir
