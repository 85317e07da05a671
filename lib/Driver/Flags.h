// Command lines, described by a table of flags.
#pragma once

#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Words.h"

#include <optional>
#include <vector>

namespace sparse_mlir::driver {

using Text = std::string_view;

[[noreturn]] inline void failOnValue(Text expected, Text found) {
  fail("expected ", expected, ", found '", printable(found), "'");
}

inline Text parsePrecision(Text precision) {
  if (precision != "full" && precision != "tf32")
    failOnValue("full or tf32", precision);
  return precision;
}

template <class Settings>
struct Flag {
  Text name;
  /// As the help shows it: empty if there is no value, and in brackets if it is optional.
  Text value;
  Text help;
  void (*apply)(Settings &, Text);
  /// A heading before this flag in the help.
  Text section = {};

  bool needsValue() const { return !value.empty() && !value.starts_with('['); }
};

template <class Settings>
class Flags {
public:
  explicit Flags(std::span<const Flag<Settings>> flags) : flags_(flags) {}

  /// Applies the flags to `settings`, and returns the other arguments.
  std::vector<std::string> parse(std::span<const std::string> arguments, Settings &settings) const {
    std::vector<std::string> others;
    bool flagsHaveEnded = false;
    for (size_t next = 0; next < arguments.size();) {
      Text argument = arguments[next++];
      if (argument.size() < 2 || argument[0] != '-' || flagsHaveEnded) {
        others.emplace_back(argument);
      } else if (argument == "--") {
        flagsHaveEnded = true;
      } else {
        size_t equals = argument.find('=');
        const Flag<Settings> &flag = find(argument.substr(0, equals));
        std::optional<Text> value;
        if (equals != Text::npos)
          value = argument.substr(equals + 1);
        else if (flag.needsValue() && next < arguments.size() && !arguments[next].starts_with("--"))
          value = arguments[next++];
        apply(flag, value, settings);
      }
    }
    return others;
  }

  std::string help() const {
    constexpr size_t kHelpColumn = 34;
    std::string text;
    for (const Flag<Settings> &flag : flags_) {
      if (!flag.section.empty())
        text += concat("\n", flag.section, ":\n");
      std::string usage = concat("  ", flag.name, flag.value);
      usage.resize(kHelpColumn, ' ');
      text += concat(usage, flag.help, "\n");
    }
    return text;
  }

private:
  const Flag<Settings> &find(Text name) const {
    std::vector<std::string> names;
    for (const Flag<Settings> &flag : flags_) {
      if (flag.name == (name == "-h" ? "--help" : name))
        return flag;
      names.emplace_back(flag.name);
    }
    std::string hint = suggestion(name, names);
    fail("unknown flag '", printable(name), "'", hint.empty() ? "; see --help" : hint);
  }

  static void apply(const Flag<Settings> &flag, std::optional<Text> value, Settings &settings) {
    prefixErrors(flag.name, [&] {
      if (value && flag.value.empty())
        fail("it takes no value");
      if (value ? value->empty() : flag.needsValue())
        fail("it needs a value, as in ", flag.name, flag.value);
      flag.apply(settings, value.value_or(""));
    });
  }

  std::span<const Flag<Settings>> flags_;
};

} // namespace sparse_mlir::driver
