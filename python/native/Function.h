#pragma once

#include "Handover.h"
#include "Tape.h"
#include "sparse-mlir/Execution/Executable.h"

#include <optional>

namespace sparse_mlir::python {

/// Stands for the contents of an index: see `IndexNote`. The plans go when it does.
struct Contents {
  Ref<runtime::Token> token = runtime::make<runtime::Token>();
};

/// An argument, as Python gives it: an array, an `int` for an `i64`, an index as `(contents, array,
/// is_unsigned)`, or `(positions, values)`, where a pattern's values are `None`. A result is an
/// array or the last.
struct Operand {
  std::optional<Positions> positions = {};
  Array values = {};
  runtime::IndexNote note = {};
  std::optional<int64_t> integer = {};
};

/// A compiled function. Its calls return as soon as the device has been given their work.
class Function {
public:
  Function(Session &session, std::string_view graph, const std::string &file,
           const CompileOptions &options);
  Function(const Function &) = delete;
  ~Function();

  const Signature &signature() const { return executable_->signature(); }

  nb::list call(const nb::list &arguments, Receiver receiver, StreamHandle stream);
  /// Fills `tape`. Gives the results, and what the caller is to save: the number of each argument
  /// that the backward half reads where it lies, and with `savesAll` the tape's other tensors.
  nb::tuple forward(const nb::list &arguments, StreamHandle stream, Tape &tape, bool savesAll);
  /// Gives dense arrays: for a sparse argument, the gradient of its values.
  nb::list backward(Tape &tape, const nb::list &saved, const nb::list &cotangents,
                    StreamHandle stream);

  /// See `OnOpenMpThreads`.
  bool usesOpenMp = false;

private:
  Executable::Values makeObjects(runtime::Context &context, std::span<const Operand> operands,
                                 std::span<const ValueType> types, const char *role);

  Session &session_;
  std::vector<int64_t> backwardFor_;
  std::unique_ptr<Executable> executable_;
  Forecast results_, gradients_;
  /// Whether a CUDA graph may launch its kernels, at any time from now on.
  bool wasCaptured_ = false;
};

} // namespace sparse_mlir::python
