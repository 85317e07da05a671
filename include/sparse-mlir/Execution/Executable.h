// A compiled graph. Nothing of MLIR or LLVM shows in this header.
#pragma once

#include "sparse-mlir/Runtime/Core/CallOptions.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Support/ValueType.h"

#include <memory>
#include <span>

namespace sparse_mlir {

namespace runtime {
class Observer;
} // namespace runtime

struct CompileOptions {
  /// Without it, nothing is hoisted or fused.
  bool optimize = true;
  /// `full`, or `tf32` to let a GPU round the `f32` inputs of products for its tensor cores.
  std::string precision = "full";
  /// The function to compile; if empty, `main` or else the only public one.
  std::string function;
  /// Print on stderr why plans stay inside loops.
  bool remarks = false;
  /// Also compile the function's vector-Jacobian product.
  bool withVjp = false;
  /// Compile the function as a forward half, and a backward half that gives the gradients of these
  /// arguments.
  std::vector<int64_t> backwardFor = {};
  /// Compile the work of one of several ranks, by the arguments' `sparse.shard` marks.
  bool shard = false;
  /// Let the outermost loops use `runtime::Checkpoints`.
  bool checkpoint = false;
};

/// The positions of a function's values of which a rank has only some rows.
struct Sharding {
  std::vector<int64_t> arguments, results;
  /// Whether the function has a tensor with a row for each entry of a split sparse value.
  bool splitsValues = false;
};

class Executable {
public:
  using Values = std::vector<runtime::Ref<runtime::Object>>;

  /// `graph` is source or the output of `--sparse-lower`, as text or bytecode, and `name` is its
  /// file's name. Fails with a `runtime::LocatedError` that holds the first diagnostic.
  static std::unique_ptr<Executable> compile(std::string_view graph, const std::string &name,
                                             runtime::Context &context,
                                             const CompileOptions &options);
  /// The names of the public functions. Fails like `compile`.
  static std::vector<std::string> listFunctions(std::string_view graph, const std::string &name);
  /// Whether the `function` that `compile` would choose has split arguments. Fails like `compile`.
  static bool isSharded(std::string_view graph, const std::string &name,
                        const std::string &function);
  virtual ~Executable() = default;

  virtual const Signature &signature() const = 0;
  virtual const Sharding &sharding() const = 0;

  /// Runs the function and waits for the device. An argument that the caller keeps no reference to
  /// may be overwritten. Fails with a `runtime::LocatedError`.
  virtual Values call(Values arguments, runtime::Observer *observer = nullptr) = 0;

  /// Takes the arguments, then a cotangent for each real or complex result. Gives the results,
  /// then the gradient of each real or complex argument. Needs `CompileOptions::withVjp`.
  virtual Values callVjp(Values argumentsAndCotangents) = 0;

  /// `call` with any context of the same device; on the CPU, with several at once. A forward half
  /// gives a tape after its results, which has a place in `signature` too.
  virtual Values callForward(runtime::Context &context, Values arguments,
                             const runtime::CallOptions &options) = 0;
  /// Takes a cotangent for each real or complex result, then the tape, which stays as it is.
  virtual Values callBackward(runtime::Context &context, Values cotangentsAndTape,
                              const runtime::CallOptions &options) = 0;
};

} // namespace sparse_mlir
