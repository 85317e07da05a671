// Runs a block function over the tiles of a `MapPlan`.
#include "Kernels/CPU/Core/Prefetch.h"
#include "MapPlan.h"
#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Writes each of `count` values `times` times, and up to a vector more after the last.
template <class T>
void repeatEach(T *to, const T *from, int64_t count, int64_t times) {
  if constexpr (std::is_same_v<T, Bytes16>) {
    for (int64_t i = 0; i < count; ++i)
      for (int64_t copy = 0; copy < times; ++copy)
        std::memcpy(to + i * times + copy, from + i, sizeof(T));
  } else {
    hn::CappedTag<T, MapPlan::kSlotSlack / sizeof(T)> d;
    int64_t lanes = hn::Lanes(d);
    for (int64_t i = 0; i < count; ++i, to += times) {
      T value;
      std::memcpy(&value, from + i, sizeof(T));
      auto copies = hn::Set(d, value);
      hn::StoreU(copies, d, to);
      for (int64_t copy = lanes; copy < times; copy += lanes)
        hn::StoreU(copies, d, to + copy);
    }
  }
}

void repeatEach(int64_t elementBytes, void *to, const void *from, int64_t count, int64_t times) {
  dispatchSize(elementBytes, [&]<class T>() {
    repeatEach(static_cast<T *>(to), static_cast<const T *>(from), count, times);
  });
}

/// At a tile's size `memcpy` takes a string instruction, which is slower than plain stores.
void copyTile(void *to, const void *from, int64_t bytes) {
  hn::ScalableTag<uint8_t> d;
  auto *target = static_cast<uint8_t *>(to);
  const auto *source = static_cast<const uint8_t *>(from);
  int64_t done = 0;
  for (int64_t lanes = hn::Lanes(d); done + lanes <= bytes; done += lanes)
    hn::StoreU(hn::LoadU(d, source + done), d, target + done);
  std::memcpy(target + done, source + done, bytes - done);
}

/// One task: walks the tiles of a box in row-major order.
class BoxRunner {
public:
  BoxRunner(const MapPlan &plan, int64_t box)
      : plan_(plan), operandCount_(plan.inputCount + plan.outputCount) {
    for (int dimension = plan.split; dimension >= 0; --dimension) {
      int64_t boxes = plan.boxCount > 1 ? ceilDiv(plan.shape[dimension], plan.box[dimension]) : 1;
      begin_[dimension] = at_[dimension] = box % boxes * plan.box[dimension];
      end_[dimension] = std::min(plan.shape[dimension], begin_[dimension] + plan.box[dimension]);
      box /= boxes;
    }
    for (size_t k = 0; k < plan.inputCount; ++k) {
      masks_[k] = plan.operands[k].access == Access::Splat ? 0 : -1;
      staged_[k] = {nullptr, 0};
    }
  }

  void run() {
    do {
      rows_ = std::min(plan_.step, end_[plan_.split] - at_[plan_.split]);
      runTile(rows_ * plan_.inner);
    } while (advance());
    for (size_t k = plan_.inputCount; k < operandCount_; ++k)
      if (plan_.operands[k].access == Access::Streamed)
        hwy::FlushStream();
  }

private:
  bool advance() {
    for (int dimension = plan_.split; dimension >= 0; --dimension) {
      at_[dimension] += dimension == plan_.split ? plan_.step : 1;
      if (at_[dimension] < end_[dimension])
        return true;
      at_[dimension] = begin_[dimension];
    }
    return false;
  }

  std::byte *slotOf(const MapOperand &operand) { return scratch_.data() + operand.slot; }

  int64_t offsetOf(const MapOperand &operand) const {
    int64_t offset = 0;
    for (int dimension = 0; dimension <= plan_.split; ++dimension)
      offset += at_[dimension] * operand.strides[dimension];
    return offset;
  }

  std::byte *addressOf(const MapOperand &operand) const {
    return operand.data + offsetOf(operand) * sizeOf(operand.dtype);
  }

  int64_t tileSize(int dimension) const {
    return dimension == plan_.split ? rows_ : plan_.shape[dimension];
  }

  void runTile(int64_t count) {
    for (size_t k = 0; k < operandCount_; ++k) {
      const MapOperand &operand = plan_.operands[k];
      tiles_[k] = operand.access == Access::Direct ? addressOf(operand) : slotOf(operand);
      if (k < plan_.inputCount && operand.access != Access::Direct)
        stage(k, count);
    }
    if (!plan_.block) {
      finish(plan_.operands[1], tiles_[0], count);
      return;
    }
    int64_t whole = count / kBlockLanes * kBlockLanes;
    if (plan_.runsInStrips)
      runStrips(whole);
    else if (whole > 0)
      plan_.block(tiles_.data(), masks_.data(), tiles_.data() + plan_.inputCount, whole);
    if (whole < count)
      runRaggedEnd(whole, count - whole);
    for (size_t k = plan_.inputCount; k < operandCount_; ++k)
      finish(plan_.operands[k], tiles_[k], count);
  }

  /// Alternates between prefetching, computing and streaming, so that reads and writes overlap.
  void runStrips(int64_t count) {
    constexpr int64_t kStrip = 128;
    constexpr int64_t kAheadBytes = 2048;
    std::array<void *, MapPlan::kMaxOperands> strips;
    for (int64_t first = 0; first < count; first += kStrip) {
      int64_t size = std::min(kStrip, count - first);
      for (size_t k = 0; k < operandCount_; ++k) {
        const MapOperand &operand = plan_.operands[k];
        int64_t offset = operand.access == Access::Splat ? 0 : first * operand.elementBytes;
        strips[k] = static_cast<std::byte *>(tiles_[k]) + offset;
        if (operand.access != Access::Direct || operand.elements < plan_.shape.elements())
          continue;
        uintptr_t ahead = reinterpret_cast<uintptr_t>(strips[k]) + kAheadBytes;
        for (int64_t line = 0; line < size * operand.elementBytes; line += kCacheLine)
          __builtin_prefetch(reinterpret_cast<const void *>(ahead + line));
      }
      plan_.block(strips.data(), masks_.data(), strips.data() + plan_.inputCount, size);
      for (size_t k = plan_.inputCount; k < operandCount_; ++k)
        if (plan_.operands[k].access == Access::Streamed)
          stream(plan_.operands[k], tiles_[k], first, first + size);
    }
  }

  void stream(const MapOperand &output, const void *tile, int64_t begin, int64_t end) const {
    int64_t offset = begin * output.elementBytes;
    streamBytes(addressOf(output) + offset, static_cast<const std::byte *>(tile) + offset,
                (end - begin) * output.elementBytes);
  }

  /// Runs the last, partial group of lanes. Direct operands end too early for it, and use their
  /// slots.
  void runRaggedEnd(int64_t first, int64_t count) {
    std::array<void *, MapPlan::kMaxOperands> ends;
    auto endOf = [&](size_t k) {
      return static_cast<std::byte *>(tiles_[k]) + first * plan_.operands[k].elementBytes;
    };
    for (size_t k = 0; k < operandCount_; ++k) {
      const MapOperand &operand = plan_.operands[k];
      bool usesSlot = operand.access == Access::Direct || operand.access == Access::Splat;
      ends[k] = usesSlot ? slotOf(operand) : endOf(k);
      if (k < plan_.inputCount && operand.access == Access::Direct) {
        repeatEach(operand.elementBytes, ends[k], endOf(k), 1, kBlockLanes);
        std::memcpy(ends[k], endOf(k), count * operand.elementBytes);
      }
    }
    plan_.block(ends.data(), masks_.data(), ends.data() + plan_.inputCount, kBlockLanes);
    for (size_t k = plan_.inputCount; k < operandCount_; ++k)
      if (plan_.operands[k].access == Access::Direct)
        std::memcpy(endOf(k), ends[k], count * plan_.operands[k].elementBytes);
  }

  /// Fills an input's slot, unless it still holds the same values from an earlier tile.
  void stage(size_t k, int64_t count) {
    const MapOperand &input = plan_.operands[k];
    const std::byte *from = addressOf(input);
    if (staged_[k].from == from && staged_[k].count >= count)
      return;
    staged_[k] = {from, count};
    std::byte *slot = slotOf(input);
    if (input.access == Access::Splat) {
      repeatEach(input.elementBytes, slot, from, 1, kBlockLanes);
      return;
    }
    std::byte *end = expand(input, plan_.split, slot, from);
    repeatEach(input.elementBytes, end, from, 1, roundUp(count, kBlockLanes) - count);
  }

  /// Writes out the tile from `dimension` inwards, and returns the end of what it wrote.
  std::byte *expand(const MapOperand &input, int dimension, std::byte *to,
                    const std::byte *from) const {
    int last = plan_.shape.rank() - 1;
    // The dimensions that are read in order, followed by those that repeat each value.
    int next = dimension;
    int64_t count = 1;
    int64_t times = 1;
    for (; next <= last && input.strides[next] != 0; ++next)
      count *= tileSize(next);
    for (; next <= last && input.strides[next] == 0; ++next)
      times *= tileSize(next);
    if (next > last) {
      if (times == 1)
        std::memcpy(to, from, count * input.elementBytes);
      else
        repeatEach(input.elementBytes, to, from, count, times);
      return to + count * times * input.elementBytes;
    }

    int64_t sourceBytes = input.strides[next] * tileSize(next) * input.elementBytes;
    for (int64_t i = 0; i < count; ++i, from += sourceBytes) {
      int64_t written = expand(input, next, to, from) - to;
      int64_t bytes = written * times;
      for (; written < bytes; written *= 2)
        std::memcpy(to + written, to, std::min(written, bytes - written));
      to += bytes;
    }
    return to;
  }

  void finish(const MapOperand &output, const void *values, int64_t count) {
    if (output.access == Access::Reduced) {
      reduce(output, values, count);
    } else if (output.access == Access::Streamed) {
      stream(output, values, plan_.runsInStrips ? count / kBlockLanes * kBlockLanes : 0, count);
    } else if (output.access == Access::Narrowed) {
      dispatch<TypeList<Half, BFloat16>>(output.dtype, [&]<class T>() {
        narrowRow(static_cast<const float *>(values), count,
                  reinterpret_cast<T *>(addressOf(output)));
      });
    } else if (!plan_.block) {
      copyTile(addressOf(output), values, count * output.elementBytes);
    }
  }

  /// Reduces the tile, and combines it with what the earlier tiles of this box gave.
  void reduce(const MapOperand &output, const void *terms, int64_t count) {
    int64_t kept = 1;
    for (int dimension = plan_.split; dimension < plan_.shape.rank(); ++dimension) {
      int64_t size = tileSize(dimension);
      count /= size;
      if (output.strides[dimension] != 0) {
        kept *= size;
      } else if (size > 1) {
        output.fold.axis(slotOf(output), terms, {kept, size, count});
        terms = slotOf(output);
      }
    }

    int64_t part = 0;
    bool isFirst = true;
    for (int dimension = 0; dimension <= plan_.split; ++dimension) {
      if (output.strides[dimension] != 0)
        continue;
      int64_t box = plan_.box[dimension];
      part = part * ceilDiv(plan_.shape[dimension], box) + begin_[dimension] / box;
      isFirst = isFirst && at_[dimension] == begin_[dimension];
    }
    std::byte *to = output.data + (part * output.elements + offsetOf(output)) * output.elementBytes;
    if (isFirst)
      std::memcpy(to, terms, kept * output.elementBytes);
    else
      output.fold.pairs(to, to, terms, kept);
  }

  struct Staged {
    const std::byte *from;
    int64_t count;
  };

  alignas(MapPlan::kSlotSlack) std::array<std::byte, MapPlan::kScratchBytes> scratch_;
  const MapPlan &plan_;
  size_t operandCount_;
  Coordinates begin_;
  Coordinates end_;
  /// The current tile's first element, and its size in dimension `split`.
  Coordinates at_;
  int64_t rows_ = 0;
  std::array<void *, MapPlan::kMaxOperands> tiles_;
  std::array<int64_t, MapPlan::kMaxOperands> masks_;
  std::array<Staged, MapPlan::kMaxOperands> staged_;
};

struct Kernels final : GeneratedKernels {
  void run(Stream &stream, const GeneratedKernel &kernel,
           const MapProblem &problem) const override {
    runMap(stream, {kernel.block, kernel.summedOutputs}, problem);
  }
};

} // namespace

void runBox(const MapPlan &plan, int64_t box) { BoxRunner(plan, box).run(); }

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(GeneratedKernels, Kernels)

#if HWY_ONCE
namespace sparse_mlir::kernels::cpu {

HWY_EXPORT(runBox);

void runMap(Stream &stream, const MapKernel &kernel, const MapProblem &problem) {
  MapPlan plan(kernel, problem);
  auto hasPartials = [](const MapOperand &output) {
    return output.access == Access::Reduced && (output.parts > 1 || isHalf(output.dtype));
  };
  for (MapOperand &output : plan.outputs())
    if (hasPartials(output))
      output.data = stream.scratch<std::byte>(output.parts * output.elements * output.elementBytes);

  parallelTasks(stream, plan.boxCount,
                [&](int64_t box, int) { HWY_DYNAMIC_DISPATCH(runBox)(plan, box); });

  for (size_t k = 0; k < plan.outputCount; ++k) {
    const MapOperand &output = plan.outputs()[k];
    if (!hasPartials(output))
      continue;
    Shape shape = {output.parts, output.elements};
    runMap(stream, {nullptr, 1, kernel.reduction}, shape,
           {{{output.data, accumulatorOf(output.dtype)}, shape}},
           {{problem.outputs[k].array, {output.elements}}});
  }
}

} // namespace sparse_mlir::kernels::cpu
#endif
