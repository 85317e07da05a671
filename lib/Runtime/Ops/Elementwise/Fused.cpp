// Runs a kernel that the compiler has generated for a region of elementwise ops.
//
// For each output, `depends` is the set of inputs that decide its shape (see `FusedOperands.h`),
// and `summed_to` the input that holds the sizes it is summed to, or -1. For error messages,
// `joins` has each pair of such sets that the user's ops broadcast, and `join_places` those ops'
// locations.
#include "sparse-mlir/Runtime/Calls/Elementwise.h"
#include "sparse-mlir/Runtime/Core/Run.h"
#include "sparse-mlir/Runtime/Ops/Elementwise/FusedOperands.h"

#include <bitset>
#include <numeric>

namespace sparse_mlir::runtime {
namespace {

class FusedRegion {
public:
  explicit FusedRegion(const FusedCall &call)
      : call_(call), inputs_(call.inputs()), depends_(call.depends()), summedTo_(call.summedTo()),
        all_(std::reduce(depends_.begin(), depends_.end(), int64_t{0}, std::bit_or())) {}

  void run() const {
    Shape first = shapeOf(depends_[0]);
    bool agree = std::ranges::all_of(
        depends_, [&](int64_t mask) { return mask == depends_[0] || shapeOf(mask) == first; });
    if (agree)
      return launch(first, Outputs().set());
    // A size that the types leave open is 1 for some outputs and not for others.
    Outputs done;
    for (size_t output = 0; output < depends_.size(); ++output) {
      if (done[output])
        continue;
      Shape shape = shapeOf(depends_[output]);
      Outputs alike;
      for (size_t other = output; other < depends_.size(); ++other)
        alike[other] = shapeOf(depends_[other]) == shape;
      launch(shape, alike);
      done |= alike;
    }
  }

private:
  using Outputs = std::bitset<kMostFusedOperands>;

  Shape sizesIn(int input) const { return checkedSizes(inputs_[input].integers(call_.context())); }

  std::optional<Shape> tryShapeOf(int64_t mask) const {
    std::optional<Shape> shape = Shape();
    for (int input = 0; shape && input < inputs_.size(); ++input) {
      if ((mask & asData(input)) != 0)
        shape = tryBroadcast(*shape, inputs_[input].shape());
      if (shape && (mask & asSizes(input)) != 0)
        shape = tryBroadcast(*shape, sizesIn(input));
    }
    return shape;
  }

  /// Fails at the user's op whose operands do not broadcast.
  Shape shapeOf(int64_t mask) const {
    if (std::optional<Shape> shape = tryShapeOf(mask))
      return *shape;
    for (std::span pairs = call_.joins(); const std::string &place : call_.joinPlaces()) {
      try {
        broadcast(shapeOf(pairs[0]), shapeOf(pairs[1]));
      } catch (const Error &error) {
        throw LocatedError(place + error.what());
      }
      pairs = pairs.subspan(2);
    }
    fail("the operands do not broadcast");
  }

  Ref<Tensor> allocate(int output, const Shape &shape, std::span<const Tensor *> reusable) const {
    DType dtype = call_.outputsType(output).dtype;
    if (summedTo_[output] < 0)
      return call_.reuseOrAllocate(dtype, shape, reusable);
    Shape summed = sizesIn(static_cast<int>(summedTo_[output]));
    if (tryBroadcast(summed, shape) != shape)
      fail("cannot sum ", shape, " to ", summed);
    return shape.elements() == 0 ? call_.context().zeros(dtype, summed)
                                 : call_.context().allocate(dtype, summed);
  }

  /// The outputs that are not `wanted` go to scratch memory, and zeros stand in for the inputs that
  /// they alone read.
  void launch(const Shape &shape, Outputs wanted) const {
    Context &context = call_.context();
    int64_t read = 0;
    for (size_t output = 0; output < depends_.size(); ++output)
      read |= wanted[output] ? depends_[output] : 0;
    std::vector<Ref<Tensor>> scratch;
    std::vector<kernels::TensorView> views;
    views.reserve(inputs_.size() + depends_.size());
    std::array<const Tensor *, kMostFusedOperands> data;
    for (int input = 0; input < inputs_.size(); ++input) {
      if ((all_ & asData(input)) == 0)
        continue;
      Tensor &tensor = inputs_[input];
      tensor.materialize(context);
      data[views.size()] = &tensor;
      bool isRead = (read & asData(input)) != 0;
      views.push_back((isRead ? tensor : context.keep(context.zeros(tensor.dtype(), {}))).view());
    }
    size_t dataCount = views.size();
    for (int output = 0; output < call_.outputsCount(); ++output) {
      const Tensor &tensor =
          wanted[output]
              ? call_.setOutputs(
                    output, allocate(output, shape, {data.data(), wanted.all() ? dataCount : 0}))
              : *scratch.emplace_back(context.allocate(call_.outputsType(output).dtype,
                                                       summedTo_[output] < 0 ? shape : Shape()));
      views.push_back(tensor.view());
    }
    if (shape.elements() > 0)
      call_.kernels<kernels::GeneratedKernels>().run(
          call_.stream(), call_.run().program().kernels[call_.kernel()],
          {shape, std::span(views).first(dataCount), std::span(views).subspan(dataCount)});
  }

  const FusedCall &call_;
  OperandRange<Tensor &> inputs_;
  std::span<const int64_t> depends_, summedTo_;
  int64_t all_;
};

} // namespace

void execute(const FusedCall &call) { FusedRegion(call).run(); }

} // namespace sparse_mlir::runtime
