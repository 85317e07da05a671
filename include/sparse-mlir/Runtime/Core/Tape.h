#pragma once

#include "sparse-mlir/Runtime/Core/Object.h"

#include <vector>

namespace sparse_mlir::runtime {

/// An immutable stack of frames. The empty tape has no `rest`.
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
