#pragma once

#include "Arrays.h"

#include <exception>
#include <optional>

namespace sparse_mlir::python {

/// Which of a call's allocations of real or complex tensors were handed over, counted in the order
/// in which they were made. The next call of that function is likely to hand over the same.
using Forecast = std::vector<size_t>;

/// One use of a session, whose tensors become Python's arrays.
///
/// If the session has an `allocate` of PyTorch's, those arrays are tensors from that. An op writes
/// straight to one if the forecast says that its result will be handed over; all else is copied.
/// In a CUDA graph's capture, every tensor is from `allocate`.
class Handover final : runtime::Placement {
public:
  /// Making and destroying one needs the GIL, which also guards `forecast`.
  Handover(Session &session, Receiver receiver, Forecast *forecast = nullptr);
  Handover(const Handover &) = delete;
  ~Handover();

  /// As `Session::use`. Gives an array for each tensor that `work` adds, and `None` for null.
  nb::list run(StreamHandle stream, FunctionRef<void(runtime::Context &)> work);
  /// The receiver may write to the array, so a tensor that anything else holds is copied.
  void add(runtime::Context &context, Ref<runtime::Tensor> tensor);
  void addReadOnly(runtime::Context &context, Ref<runtime::Tensor> tensor);

private:
  /// A tensor of PyTorch's.
  struct Block {
    nb::object tensor;
    void *data;
    DType dtype;
    Shape shape;
  };
  struct Allocation {
    const void *data;
    /// Its number, if it is a block.
    std::optional<size_t> block = {};
  };
  /// Either a tensor of ours or, by its number, a block with the shape that it is to have.
  struct Item {
    Ref<runtime::Tensor> tensor = {};
    std::optional<size_t> block = {};
    Shape shape = {};
  };

  Ref<runtime::Tensor> offer(DType dtype, const Shape &shape) override;
  void note(const runtime::Tensor &tensor) override;
  /// It lives only as long as it is used, so that PyTorch can reuse its memory.
  Ref<runtime::Tensor> allocateTemporary(DType dtype, const Shape &shape);
  Block fromPyTorch(DType dtype, const Shape &shape);
  Block &allocateBlock(DType dtype, const Shape &shape);
  void addAsBlock(runtime::Context &context, const runtime::Tensor &tensor, bool mayShare);
  nb::object toPython(Item &item) const;

  Session &session_;
  Receiver receiver_;
  bool usesBlocks_;
  bool isCaptured_ = false;
  Forecast *forecast_;
  Forecast expected_, found_;
  /// Those that a forecast counts.
  std::vector<Allocation> allocations_;
  std::vector<Block> blocks_;
  std::vector<Item> items_;
  /// Of `allocate`. Compiled code would keep only its message.
  std::exception_ptr failure_;
};

} // namespace sparse_mlir::python
