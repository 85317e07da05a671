#pragma once

#include "sparse-mlir/Runtime/Core/Object.h"

#include <vector>

namespace sparse_mlir::runtime {

/// The values that a backward pass needs from a loop, as an immutable stack with a frame for each
/// iteration. The empty tape has no `rest`.
class Tape final : public Object {
public:
  Tape() : Object(Kind::Tape) {}
  ~Tape() override {
    // One frame at a time: a tape is as long as its loop has run.
    while (rest && !rest->isShared())
      rest = std::exchange(rest->rest, {});
  }

  Ref<Tape> rest;
  std::vector<Ref<Object>> frame;
};

} // namespace sparse_mlir::runtime
