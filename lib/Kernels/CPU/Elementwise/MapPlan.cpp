#include "MapPlan.h"

#include "Kernels/CPU/Core/Parallel.h"
#include "sparse-mlir/Support/Error.h"

#include <bit>
#include <numeric>

namespace sparse_mlir::kernels::cpu {
namespace {

constexpr int64_t kLargestTile = 2048;
/// The scratch memory of a tile, shared by all operands that may go through a slot.
constexpr int64_t kStagedBytes = 32 << 10;
/// A row this long is a tile of its own, so that no broadcast needs to be written out.
constexpr int64_t kLongRow = 512;
/// A box holds this many terms of each sum, so that partial results are small.
constexpr int64_t kTermsInBox = 128;

static_assert(kStagedBytes >= MapPlan::kMaxOperands * kBlockLanes * sizeOf(DType::C64));
static_assert(MapPlan::kScratchBytes >=
              kStagedBytes + MapPlan::kMaxOperands *
                                 (kBlockLanes * sizeOf(DType::C64) + 2 * MapPlan::kSlotSlack));

/// Software prefetches between streaming stores gain a tenth on a Xeon, and lose as much on an
/// EPYC.
bool gainsFromStrips() {
#ifdef __x86_64__
  return __builtin_cpu_is("intel");
#else
  return false;
#endif
}

} // namespace

MapPlan::MapPlan(const MapKernel &kernel, const MapProblem &problem)
    : block(kernel.block), shape(problem), inputCount(problem.inputs.size()),
      outputCount(problem.outputs.size()) {
  size_t count = inputCount + outputCount;
  if (count > kMaxOperands)
    fail("an elementwise kernel has ", count, " operands, above the limit of ", kMaxOperands);
  for (size_t k = 0; k < count; ++k) {
    bool isInput = k < inputCount;
    const TensorView &view = isInput ? problem.inputs[k] : problem.outputs[k - inputCount];
    bool isWide = !isInput && k - inputCount < 64 && (kernel.wideOutputs >> (k - inputCount) & 1);
    MapOperand &operand = operands[k];
    operand.data = view.array.as<std::byte>();
    operand.dtype = view.array.dtype;
    operand.elementBytes = sizeOf(isWide ? accumulatorOf(operand.dtype) : operand.dtype);
    operand.elements = shape.stridesOf(view.shape, operand.strides.data());
    operand.parts = 1;
  }

  chooseTile();
  // Strips that began within a cache line would write many lines in two parts.
  bool hasWholeLines =
      step * inner % kBlockLanes == 0 && (split == 0 || shape[split] * inner % kBlockLanes == 0);
  int64_t used = 0;
  for (size_t k = 0; k < count; ++k) {
    MapOperand &operand = operands[k];
    operand.access = k < inputCount ? inputAccess(operand) : outputAccess(operand);
    bool holdsTile = operand.access != Access::Direct && operand.access != Access::Splat;
    int64_t lanes = holdsTile ? roundUp(step * inner, kBlockLanes) : kBlockLanes;
    operand.slot = used;
    used += roundUp(lanes * operand.elementBytes, kSlotSlack) + kSlotSlack;
    if (operand.access == Access::Streamed)
      runsInStrips = block && hasWholeLines && gainsFromStrips();
    if (operand.access == Access::Reduced)
      operand.fold = foldOf(kernel.reduction, accumulatorOf(operand.dtype));
  }
  chooseBox();
}

void MapPlan::chooseTile() {
  uint64_t stagedBytes = 1;
  for (size_t k = 0; k < inputCount + outputCount; ++k) {
    const MapOperand &operand = operands[k];
    if (k >= inputCount || !block || (operand.elements > 1 && operand.elements < shape.elements()))
      stagedBytes += operand.elementBytes;
  }
  int64_t capacity = std::clamp<int64_t>(
      kStagedBytes / static_cast<int64_t>(std::bit_ceil(stagedBytes)), kBlockLanes, kLargestTile);

  split = shape.rank() - 1;
  inner = 1;
  if (shape[split] < kLongRow)
    for (; split > 0 && inner * shape[split] <= capacity; --split)
      inner *= shape[split];
  step = capacity / inner;
  // Whole groups of lanes leave no ragged end.
  if (int64_t unit = kBlockLanes / std::gcd(inner, kBlockLanes); step > unit)
    step -= step % unit;
  step = std::min(step, shape[split]);
}

Access MapPlan::inputAccess(const MapOperand &input) const {
  auto stretched =
      std::count(input.strides.begin() + split, input.strides.begin() + shape.rank(), 0);
  if (stretched == 0)
    return Access::Direct;
  return block && stretched == shape.rank() - split ? Access::Splat : Access::Expanded;
}

Access MapPlan::outputAccess(const MapOperand &output) const {
  if (output.elements < shape.elements())
    return Access::Reduced;
  if (output.elementBytes != sizeOf(output.dtype))
    return Access::Narrowed;
  if (output.elements * output.elementBytes < kStreamingBytes)
    return Access::Direct;
  // Memory that was just read is in the cache already.
  bool isInPlace = std::ranges::count(std::span(operands.data(), inputCount), output.data,
                                      &MapOperand::data) > 0;
  return isInPlace ? Access::Direct : Access::Streamed;
}

void MapPlan::chooseBox() {
  for (int dimension = 0; dimension < shape.rank(); ++dimension)
    box[dimension] = shape[dimension];
  if (shape.elements() <= kSerialMapElements)
    return;

  std::fill_n(box.begin(), split, 1);
  box[split] = step;
  for (const MapOperand &output : outputs())
    if (output.access == Access::Reduced)
      growBox(kTermsInBox, &output);
  growBox(kTaskWork, nullptr);

  for (int dimension = 0; dimension <= split; ++dimension) {
    int64_t boxes = ceilDiv(shape[dimension], box[dimension]);
    boxCount *= boxes;
    for (MapOperand &output : outputs())
      if (output.strides[dimension] == 0)
        output.parts *= boxes;
  }
}

/// Grows the box from the inside until it spans `wanted` elements, counting only the dimensions
/// along which `reduced` is reduced if there is one.
void MapPlan::growBox(int64_t wanted, const MapOperand *reduced) {
  auto counts = [&](int dimension) { return !reduced || reduced->strides[dimension] == 0; };
  for (int grown = split; grown >= 0; --grown) {
    int64_t spanned = 1;
    for (int dimension = 0; dimension < shape.rank(); ++dimension)
      spanned *= counts(dimension) ? box[dimension] : 1;
    if (counts(grown))
      box[grown] = std::min(shape[grown], box[grown] * ceilDiv(wanted, spanned));
  }
}

} // namespace sparse_mlir::kernels::cpu
