#include "CHeader.h"

#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Words.h"

#include <functional>
#include <map>

namespace sparse_mlir::driver {
namespace {

bool isWordCharacter(uint8_t letter) {
  return letter < 128 && (std::isalnum(letter) != 0 || letter == '_');
}

std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (uint8_t letter : text)
    literal += isWordCharacter(letter) ? std::string(1, static_cast<char>(letter))
                                       : concat("\\", letter >> 6, (letter >> 3) & 7, letter & 7);
  return literal + "\"";
}

std::string wrapperOf(const Signature &function, const std::string &name,
                      const std::string &prefix) {
  std::string comment;
  std::string parameters = "sparse_context *context";
  std::string arguments;
  std::string handOut;
  for (size_t index = 0; const ValueType &type : function.arguments) {
    comment += concat("// argument", index, ": ", type, "\n");
    parameters += concat(",\n    sparse_value *argument", index);
    arguments += concat("argument", index++, ", ");
  }
  for (size_t index = 0; const ValueType &type : function.results) {
    comment += concat("// result", index, ": ", type, "\n");
    parameters += concat(",\n    sparse_value **result", index);
    handOut += concat("  *result", index, " = results[", index, "];\n");
    ++index;
  }
  // Each array has a spare element, as C allows no empty one.
  return concat("\n", comment, "static inline int ", name, "(\n    ", parameters, ") {\n",
                "  sparse_value *arguments[] = {", arguments, "NULL};\n",
                "  sparse_value *results[", function.results.size() + 1, "];\n",
                "  int status = sparse_call(context, ", prefix, "_module(), ",
                stringLiteral(function.name), ", arguments, ", function.arguments.size(),
                ", results, ", function.results.size(), ");\n", handOut, "  return status;\n}\n");
}

} // namespace

std::string toIdentifier(std::string_view name) {
  std::string identifier(name);
  std::ranges::replace_if(identifier, std::not_fn(isWordCharacter), '_');
  if (identifier.empty() || std::isdigit(static_cast<uint8_t>(identifier[0])) != 0)
    identifier.insert(0, "_");
  return identifier;
}

std::string makeCHeader(const std::string &prefix, std::span<const Signature> functions) {
  std::string text = concat(
      "// Written by sparse-compile. Each function returns 0, or -1 with a sparse_last_error().\n"
      "#pragma once\n\n#include <sparse_mlir.h>\n#include <stddef.h>\n\n"
      "#ifdef __cplusplus\nextern \"C\"\n#endif\nconst sparse_module *",
      prefix, "_module(void);\n");
  std::map<std::string, std::string> owners = {{prefix + "_module", "the module"}};
  for (const Signature &function : functions) {
    std::string name = toIdentifier(concat(prefix, "_", function.name));
    auto [owner, isNew] = owners.emplace(name, "@" + printable(function.name));
    if (!isNew)
      fail(function.location, ": @", printable(function.name), " and ", owner->second,
           " would both be called ", name, " in C; rename the function");
    text += wrapperOf(function, name, prefix);
  }
  return text;
}

} // namespace sparse_mlir::driver
