#pragma once

#include "Positions.h"
#include "sparse-mlir/Execution/Executable.h"

#include <optional>

namespace sparse_mlir::python {

/// An argument, as Python gives it: an array, or `(positions, values)`, where a pattern's values
/// are `None`. A result goes back in the same form.
struct Operand {
  std::optional<Positions> positions;
  Array values;
};

/// What a forward half leaves for its backward half.
struct Tape {
  Ref<runtime::Object> residuals;
  /// Without the values that the residuals do not refer to.
  std::vector<Operand> arguments;
};

/// A compiled function. Its calls return as soon as the device has been given their work.
class Function {
public:
  Function(Session &session, std::string_view graph, const std::string &file,
           const CompileOptions &options);
  Function(const Function &) = delete;
  ~Function();

  const Signature &signature() const { return executable_->signature(); }

  /// A forward half needs a `tape` to fill.
  nb::list call(const nb::list &arguments, Receiver receiver, StreamHandle stream, Tape *tape);
  /// Gives dense arrays: for a sparse argument, the gradient of its values.
  nb::list backward(const Tape &tape, const nb::list &cotangents, StreamHandle stream);

private:
  struct Made {
    Executable::Values objects;
    /// For each operand, null unless its values are read where they lie.
    std::vector<Ref<runtime::Buffer>> borrowed;
  };
  Made makeObjects(runtime::Context &context, std::span<const Operand> operands,
                   std::span<const ValueType> types, const char *role) const;

  Session &session_;
  std::vector<int64_t> backwardFor_;
  std::unique_ptr<Executable> executable_;
};

} // namespace sparse_mlir::python
