#pragma once

#include "sparse-mlir/Runtime/Context.h"
#include "sparse-mlir/Support/ValueType.h"

namespace sparse_mlir::runtime {

/// Keeps the carried values of loops. Each function is collective.
class Checkpoints {
public:
  struct Carried {
    Ref<Object> object;
    /// Its sizes are those on this rank.
    ValueType type;
    bool isSplit;
  };

  /// Null unless the run keeps checkpoints.
  static Checkpoints *&current();

  virtual bool isDue() = 0;
  virtual void save(int64_t loop, std::span<const Carried> values) = 0;
  /// Replaces each object by what was last saved, if anything was.
  virtual void restore(int64_t loop, std::span<Carried> values) = 0;

protected:
  ~Checkpoints() = default;
};

} // namespace sparse_mlir::runtime
