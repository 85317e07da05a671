// Runs a generated kernel. The site has, for each result, the operands it `depends` on and the
// operand whose sizes it is `summed_to`, or -1; and for errors, each pair of shapes that the user's
// ops broadcast, as `joins` with `join_places`.
#include "sparse-mlir/Runtime/Core/Run.h"
#include "sparse-mlir/Runtime/Ops/Elementwise/FusedOperands.h"

#include <numeric>

namespace sparse_mlir::runtime {
namespace {

class FusedCall {
public:
  explicit FusedCall(const Call &call)
      : call_(call), depends_(call.integers("depends")), summedTo_(call.integers("summed_to")),
        all_(std::reduce(depends_.begin(), depends_.end(), int64_t{0}, std::bit_or())) {
    for (int operand = 0; operand < call.operandCount(); ++operand)
      if ((all_ & asData(operand)) != 0)
        data_.push_back(operand);
  }

  void run() {
    Shape first = shapeOf(depends_[0]);
    bool agree = std::ranges::all_of(
        depends_, [&](int64_t mask) { return mask == depends_[0] || shapeOf(mask) == first; });
    if (agree)
      return launch(first, std::nullopt);
    // A `?` is 1 for some results and not for others.
    for (size_t result = 0; result < depends_.size(); ++result)
      launch(shapeOf(depends_[result]), result);
  }

private:
  std::optional<Shape> tryShapeOf(int64_t mask) const {
    std::optional<Shape> shape = Shape();
    for (int operand = 0; shape && operand < call_.operandCount(); ++operand) {
      if ((mask & asData(operand)) != 0)
        shape = tryBroadcast(*shape, call_.shapeOf(operand));
      if (shape && (mask & asSizes(operand)) != 0)
        shape = tryBroadcast(*shape, call_.sizes(operand));
    }
    return shape;
  }

  Shape shapeOf(int64_t mask) const {
    if (std::optional<Shape> shape = tryShapeOf(mask))
      return *shape;
    std::span joins = call_.integers("joins");
    const auto &places = *call_.site().find<std::vector<std::string>>("join_places");
    for (size_t join = 0; join < places.size(); ++join) {
      try {
        broadcast(shapeOf(joins[2 * join]), shapeOf(joins[2 * join + 1]));
      } catch (const Error &error) {
        throw LocatedError(places[join] + error.what());
      }
    }
    fail("the operands do not broadcast");
  }

  Ref<Tensor> allocate(size_t result, const Shape &shape, bool mayReuse) const {
    DType dtype = call_.resultType(static_cast<int>(result)).dtype;
    if (summedTo_[result] < 0)
      return call_.reuseOrAllocate(dtype, shape, mayReuse ? data_ : std::span<const int>());
    Shape summed = call_.sizes(static_cast<int>(summedTo_[result]));
    if (tryBroadcast(summed, shape) != shape)
      fail("cannot sum ", shape, " to ", summed);
    return shape.elements() == 0 ? call_.context().zeros(dtype, summed)
                                 : call_.context().allocate(dtype, summed);
  }

  /// Computes all results, or `only` one; then the others go to scratch memory.
  void launch(const Shape &shape, std::optional<size_t> only) const {
    Context &context = call_.context();
    std::vector<kernels::TensorView> views;
    views.reserve(data_.size() + depends_.size());
    auto add = [&](const Ref<Tensor> &tensor) {
      context.keep(tensor);
      views.push_back(tensor->view());
    };
    for (int operand : data_) {
      if (!only || (depends_[*only] & asData(operand)) != 0)
        views.push_back(call_.tensor(operand).view());
      else
        add(context.zeros(call_.tensor(operand).dtype(), {}));
    }
    for (size_t result = 0; result < depends_.size(); ++result) {
      if (only && result != only) {
        add(context.allocate(call_.resultType(static_cast<int>(result)).dtype,
                             summedTo_[result] < 0 ? shape : Shape()));
        continue;
      }
      Ref<Tensor> output = allocate(result, shape, !only);
      views.push_back(output->view());
      call_.setResult(static_cast<int>(result), std::move(output));
    }
    if (shape.elements() > 0)
      call_.kernels<kernels::GeneratedKernels>().run(
          call_.stream(), call_.run().program().kernels[call_.integer("kernel")],
          {shape, std::span(views).first(data_.size()), std::span(views).subspan(data_.size())});
  }

  const Call &call_;
  std::span<const int64_t> depends_, summedTo_;
  int64_t all_;
  std::vector<int> data_;
};

} // namespace

SPARSE_RUNTIME_OP(fused) { FusedCall(call).run(); }

} // namespace sparse_mlir::runtime
