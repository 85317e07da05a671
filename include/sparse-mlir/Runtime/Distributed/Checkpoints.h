#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Support/ValueType.h"

namespace sparse_mlir::runtime {

/// Saves and restores the values that loops carry. Only one such loop runs at a time. Each function
/// is collective: all ranks must call it.
class Checkpoints {
public:
  struct Loop {
    int64_t number;
    /// Whether a run may come to it more than once.
    bool repeats;
  };
  struct Carried {
    Ref<Object> object;
    /// Its sizes are those on this rank.
    ValueType type;
    /// Its position among the loop's carried values, of which unused ones are not saved.
    int64_t position;
    bool isSplit;
  };

  /// Null unless the run keeps checkpoints.
  static Checkpoints *&current();

  /// At the start of a loop. Replaces each object by what was last saved, if anything was.
  virtual void restore(Loop loop, std::span<Carried> values) = 0;
  virtual bool isDue() = 0;
  /// Saves the values of the loop that started last.
  virtual void save(std::span<const Carried> values) = 0;

protected:
  ~Checkpoints() = default;
};

} // namespace sparse_mlir::runtime
