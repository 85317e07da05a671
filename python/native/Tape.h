#pragma once

#include "Positions.h"

#include <optional>

namespace sparse_mlir::python {

/// What a forward half leaves for its backward half, but for the tensors that were cut out of it.
/// PyTorch keeps those, and may move them, or free them and compute them again.
class Tape {
public:
  /// Takes `residuals`, and gives the tensors that it cuts out, one for each buffer: those in
  /// borrowed memory, or all but the sizes.
  std::vector<Ref<runtime::Tensor>> record(Ref<runtime::Object> residuals, bool cutsAll);
  /// Runs `work` on the residuals, with `saved` standing in for the tensors that were cut out.
  void replay(std::span<const Ref<runtime::Tensor>> saved,
              FunctionRef<void(const Ref<runtime::Object> &)> work);

  bool isRecorded() const { return static_cast<bool>(residuals_); }

  /// Of each sparse argument.
  std::vector<std::optional<Positions>> positions;
  /// Whether the forward half was captured in a CUDA graph.
  bool isCaptured = false;

private:
  struct Gap {
    Ref<runtime::Object> *slot;
    /// Null unless the tensor was the values of a sparse value.
    Ref<runtime::Pattern> pattern;
    DType dtype;
    Shape shape;
    /// Which of the tensors that were cut out has its memory.
    size_t source;
  };

  Ref<runtime::Object> residuals_;
  std::vector<Gap> gaps_;
  size_t sourceCount_ = 0;
  /// With `retain_graph`, several threads may run the backward half.
  std::mutex mutex_;
};

} // namespace sparse_mlir::python
