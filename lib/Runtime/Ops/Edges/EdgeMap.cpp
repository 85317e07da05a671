// Lays the operands of `plan.edge_map` out for its kernel. The compiler has put the ops that the
// kernel stands for beside it, and they take every case that does not fit, and make its errors.
#include "sparse-mlir/Kernels/Edges/EdgeMap.h"

#include "Products.h"
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Plans/PatternArrays.h"
#include "sparse-mlir/Runtime/Calls/Edges.h"
#include "sparse-mlir/Runtime/Core/Run.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Structure/AtPattern.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::EdgePort;
using kernels::EdgePortSpec;
using kernels::EdgeProblem;
using kernels::EdgeRole;

/// Beyond these, a sum in the kernel would add too many terms one by one.
constexpr int64_t kMostHeads = 128;
constexpr int64_t kMostFeatures = 1 << 16;

class EdgeOperands {
public:
  template <class EdgeCall>
  explicit EdgeOperands(const EdgeCall &call)
      : ports(kernels::decodePorts(call.ports())), context_(call.context()), inputs_(call.inputs()),
        space_(call.space()), mostRows_(context_.kernels<kernels::EdgeKernels>().mostRows()) {}

  Tensor &tensor(int input) const { return static_cast<Tensor &>(inputs_[input]); }
  const Grouping &plan(int input) const { return static_cast<Grouping &>(inputs_[input]); }
  Shape sizes(int input) const { return tensor(input).integers(context_); }

  Shape shapeOf(const EdgePortSpec &port) const {
    if (port.operand >= 0)
      return isRead(port.role) ? tensor(port.operand).shape() : sizes(port.operand);
    return port.plan < 0 ? space_ : Shape{plan(port.plan).groupCount} + space_.from(1);
  }

  /// Without the arrays. Nothing if the operands do not fit.
  std::optional<EdgeProblem> layOut() const {
    if (space_.rank() < 2 || space_.back() < 2 || std::ranges::count(space_, 0) > 0 ||
        space_[0] > mostRows_)
      return std::nullopt;
    std::vector<Shape> shapes;
    for (const EdgePortSpec &port : ports)
      if (std::optional<Shape> shape = alignedShapeOf(port))
        shapes.push_back(*shape);
      else
        return std::nullopt;

    // Dimensions that no port tells apart count as one.
    auto areAlike = [&](int axis, int other) {
      return space_[axis] == 1 || std::ranges::all_of(shapes, [&](const Shape &shape) {
               return (shape[axis] == 1) == (shape[other] == 1);
             });
    };
    int last = space_.rank() - 1;
    int split = last;
    while (split > 1 && areAlike(split - 1, last))
      --split;
    EdgeProblem problem{
        space_[0], space_.slice(1, split).elements(), space_.from(split).elements(), {}};
    if (problem.heads > kMostHeads || problem.features > kMostFeatures ||
        problem.heads * problem.features < kernels::kNarrowestEdgeRow)
      return std::nullopt;
    for (size_t k = 0; k < ports.size(); ++k) {
      int64_t heads = shapes[k].slice(1, split).elements();
      EdgePort port{ports[k].role, heads == problem.heads, shapes[k].back() > 1,
                    shapes[k][0] == problem.edges, !isRead(ports[k].role) && ports[k].plan >= 0};
      if ((heads > 1 && !port.hasHeads) || (isScalar(port.role) && port.hasFeatures))
        return std::nullopt;
      problem.ports.push_back(port);
    }
    return problem;
  }

  const std::vector<EdgePortSpec> ports;

private:
  /// The port's shape as the edges see it, if that broadcasts to the space.
  std::optional<Shape> alignedShapeOf(const EdgePortSpec &port) const {
    Shape shape = shapeOf(port);
    if (port.plan >= 0) {
      const Grouping &grouping = plan(port.plan);
      int leading = shape.rank() - space_.rank() + 1;
      if (leading < 1 || shape.slice(0, leading).elements() != grouping.groupCount ||
          grouping.groupCount > mostRows_ || grouping.itemShape != Shape{space_[0]} ||
          grouping.memberCount != space_[0] ||
          (!isRead(port.role) && !grouping.hasOffsetsOnceSorted()) ||
          (port.base >= 0 && tensor(port.base).shape() != shape))
        return std::nullopt;
      shape = grouping.itemShape + shape.from(leading);
    }
    if (tryBroadcast(shape, space_) != space_)
      return std::nullopt;
    return shape.padded(space_.rank());
  }

  Context &context_;
  OperandRange<Object &> inputs_;
  Shape space_;
  int64_t mostRows_;
};

/// Gives the ports their memory, and their rows in the order in which the edges are visited. That
/// is the order of the outputs' plan, if they have one.
class EdgeLaunch {
public:
  EdgeLaunch(const EdgeMapCall &call, const EdgeOperands &operands, EdgeProblem problem)
      : call_(call), context_(call.context()), operands_(operands), problem_(std::move(problem)) {}

  void run() {
    // The sort's scratch is gone before the results take their memory.
    for (size_t k = 0; k < problem_.ports.size() && !segments_; ++k)
      if (problem_.ports[k].isBySegment)
        segments_ = &sorted(context_, operands_.plan(operands_.ports[k].plan));
    context_.releaseScratch();

    std::vector<const Grouping *> plans;
    int output = 0;
    for (size_t k = 0; k < problem_.ports.size(); ++k) {
      const EdgePortSpec &spec = operands_.ports[k];
      EdgePort &port = problem_.ports[k];
      plans.push_back(spec.plan < 0 ? nullptr : &operands_.plan(spec.plan));

      port.array = (isRead(spec.role) ? read(spec) : write(spec, output++)).array();
      port.base = spec.base < 0 ? nullptr : operands_.tensor(spec.base).data();
    }
    if (call_.product() && runAsSparseProduct(context_, problem_, plans))
      return;
    const auto &family = call_.kernels<kernels::EdgeKernels>();
    if (segments_)
      problem_.schedule = scheduleOf(context_, *segments_, family.tileSize(problem_));
    for (size_t k = 0; k < plans.size(); ++k)
      problem_.ports[k].rows = rowsOf(plans[k]);
    family.run(call_.stream(), call_.run().program().kernels[call_.kernel()], problem_);
  }

private:
  kernels::Array rowsOf(const Grouping *plan) const {
    Ref<Tensor> order = segments_ ? segments_->order : nullptr;
    if (!plan)
      return order ? order->array() : kernels::Array();
    if (!order)
      return keysOf(context_, *plan)->array();
    auto permute = [&] {
      if (plan != segments_.get())
        return takeIndices(context_, *keysOf(context_, *plan), *order);
      // Without its order, a sorted grouping has the positions for items.
      return keysOf(context_, *make<Grouping>(plan->itemShape, plan->groupCount, plan->memberCount,
                                              plan->offsets, Ref<Tensor>()));
    };
    return derived(context_, {"keys in order", plan, segments_.get()}, permute)->array();
  }

  const Tensor &read(const EdgePortSpec &spec) {
    Tensor &tensor = operands_.tensor(spec.operand);
    tensor.materialize(context_);
    if (spec.plan < 0)
      rowsOfEdges_.push_back(&tensor);
    return tensor;
  }

  const Tensor &write(const EdgePortSpec &spec, int output) {
    std::vector<const Tensor *> reusable;
    if (spec.role == EdgeRole::Write)
      reusable = rowsOfEdges_;
    if (spec.base >= 0) {
      operands_.tensor(spec.base).materialize(context_);
      reusable = {&operands_.tensor(spec.base)};
    }
    return call_.setOutputs(output, call_.reuseOrAllocate(call_.outputsType(output).dtype,
                                                          operands_.shapeOf(spec), reusable));
  }

  const EdgeMapCall &call_;
  Context &context_;
  const EdgeOperands &operands_;
  EdgeProblem problem_;
  Ref<const Grouping> segments_;
  /// The inputs that no edge reads but its own, and that may so be overwritten.
  std::vector<const Tensor *> rowsOfEdges_;
};

} // namespace

void execute(const PlanPlacesCall &call) {
  Context &context = call.context();
  const Pattern &pattern = call.pattern();
  Shape shape = call.shape();
  checkReadable(shape, pattern.shape());
  call.setPlan(
      context.plans().get<Grouping>({"places as a grouping", &pattern, nullptr, shape}, [&] {
        return make<Grouping>(placesIn(context, pattern, shape), shape.elements());
      }));
}

void execute(const EdgeMapFitsCall &call) {
  EdgeOperands operands(call);
  bool fits = operands.layOut().has_value();
  for (std::span pairs = call.equal(); fits && !pairs.empty(); pairs = pairs.subspan(2))
    fits = operands.sizes(static_cast<int>(pairs[0])) == operands.sizes(static_cast<int>(pairs[1]));
  call.setResult(fits ? 1 : 0);
}

void execute(const EdgeMapCall &call) {
  EdgeOperands operands(call);
  std::optional<EdgeProblem> problem = operands.layOut();
  if (!problem)
    fail("has operands that plan.edge_map_fits refuses");
  EdgeLaunch(call, operands, std::move(*problem)).run();
}

} // namespace sparse_mlir::runtime
