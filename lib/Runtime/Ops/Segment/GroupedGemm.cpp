// Each tile of rows is gathered, multiplied by a plain GEMM and scattered. Rows that already lie
// together are used in place, and some GEMMs gather theirs as they go.
#include "Batches.h"
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Plans/Reindex.h"
#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Kernels/Matmul/Gemm.h"
#include "sparse-mlir/Runtime/Calls/Segment.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Reduction/Reduce.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::runtime {
namespace {

kernels::Array advanced(kernels::Array array, int64_t elements) {
  return {array.as<std::byte>() + elements * sizeOf(array.dtype), array.dtype};
}

/// A range of a tensor's rows in contiguous memory: their own, or else scratch.
class Block {
public:
  Block(Context &context, const Tensor &tensor, const RowRange &range)
      : context_(context), tensor_(tensor), range_(range),
        width_(tensor.shape().from(1).elements()),
        array_(range.list
                   ? context.keep(context.allocate(tensor.dtype(), {range.count * width_})).array()
                   : advanced(tensor.array(), range.first * width_)) {}

  kernels::Array array() const { return array_; }
  const void *load() const {
    if (range_.list)
      gathers().gather(context_.stream(), map(), tensor_.array(), array_);
    return array_.data;
  }
  void store() const {
    if (range_.list)
      gathers().scatter(context_.stream(), map(), array_, tensor_.array());
  }

private:
  const kernels::GatherKernels &gathers() const {
    return context_.kernels<kernels::GatherKernels>();
  }
  kernels::RowMap map() const {
    return {advanced(range_.list, range_.first), 1, range_.count, tensor_.shape()[0], width_};
  }

  Context &context_;
  const Tensor &tensor_;
  RowRange range_;
  int64_t width_;
  kernels::Array array_;
};

/// An operand with a row for each item: a tensor, or a table and the plan that gathers from it.
class ItemRows {
public:
  ItemRows(Context &context, const Tensor &tensor, const Grouping *rows, const Shape &expected)
      : context_(context), tensor_(tensor) {
    if (rows) {
      checkExpected(tensor.shape(), {rows->groupCount, tensor.shape()[1]}, "the table");
      keys_ = keysOf(context, *rows);
    }
    checkExpected(rows ? rows->itemShape + tensor.shape().from(1) : tensor.shape(), expected,
                  "the rows");
    if (keys_ && keys_->elements() > 0)
      keysFromOne_ = shifted(context, keys_->array(), 1, 1, keys_->elements(), DType::I64);
  }

  Block at(const RowRange &items) const {
    if (isOverwritten && !items.list) {
      Ref<Tensor> list = shifted(context_, {}, 1, items.first, items.count, DType::I64);
      return {context_, tensor_, {context_.keep(list).array(), 0, items.count}};
    }
    if (!keys_ || !items.list)
      return {context_, tensor_, {keys_ ? keys_->array() : items.list, items.first, items.count}};
    // An item of -1 is gathered as 0, which the shift makes -1 again.
    Block keys(context_, *keysFromOne_, items);
    keys.load();
    Ref<Tensor> list = shifted(context_, keys.array(), 1, -1, items.count, DType::I64);
    return {context_, tensor_, {context_.keep(list).array(), 0, items.count}};
  }
  bool isGathered(const RowRange &items) const { return keys_ || items.list || isOverwritten; }

  /// Makes these the `lhs` of a problem, if the device can gather them itself.
  bool lendTo(kernels::GemmProblem &problem, const Batch &batch) const {
    if (!keys_ || tensor_.shape()[0] > INT32_MAX)
      return false;
    problem.lhs.data = tensor_.data();
    problem.lhsRows = advanced(keys_->array(), batch.items.first);
    return context_.kernels<kernels::GemmKernels>().gathers(problem);
  }

  /// Then each tile is copied, before its products take its place.
  bool isOverwritten = false;

private:
  Context &context_;
  const Tensor &tensor_;
  Ref<Tensor> keys_, keysFromOne_;
};

/// A batch of matrices that are stored as `[height, width]`.
kernels::GemmOperand matrices(const void *data, int64_t height, int64_t width,
                              bool isTransposed = false) {
  return {data, height * width, isTransposed ? 1 : width, isTransposed ? width : 1};
}

/// Cuts the batch into parts of nearly equal size, each of at most `tileRows`.
std::vector<Batch> tilesOf(const Batch &batch, int64_t tileRows) {
  const RowRange &items = batch.items;
  int64_t step = ceilDiv(items.count, ceilDiv(items.count, tileRows));
  std::vector<Batch> tiles;
  for (int64_t done = 0; done < items.count; done += step)
    tiles.push_back(
        {batch.groups, {items.list, items.first + done, std::min(step, items.count - done)}});
  return tiles;
}

/// The GEMM of a batch, which lacks only the data of its `lhs`.
class BatchProduct {
public:
  BatchProduct(Context &context, const Batch &batch, const kernels::GemmProblem &problem,
               Block result)
      : context_(context), batch_(batch), problem_(problem), result_(result) {
    problem_.result = result_.array();
  }

  void run(const ItemRows &lhs) {
    problem_.lhs.data = lhs.at(batch_.items).load();
    finish();
  }
  /// Does nothing unless the device gathers `lhs` itself.
  bool runWithoutCopy(const ItemRows &lhs) {
    bool gathers = lhs.lendTo(problem_, batch_);
    if (gathers)
      finish();
    return gathers;
  }

private:
  void finish() const {
    context_.kernels<kernels::GemmKernels>().multiply(context_.stream(), problem_);
    result_.store();
    context_.releaseScratch();
  }

  Context &context_;
  Batch batch_;
  kernels::GemmProblem problem_;
  Block result_;
};

/// It writes the sum of outer products of each of the batch's groups to the rows `target` of
/// `sums`.
BatchProduct outerProducts(const GroupedOuterCall &call, const Batch &batch, const Tensor &sums,
                           const RowRange &target) {
  Context &context = call.context();
  int64_t height = sums.shape()[1], width = sums.shape()[2], depth = batch.itemsOfEach();
  return {context,
          batch,
          {.batch = batch.groups.count,
           .rows = height,
           .columns = width,
           .depth = depth,
           .lhs = matrices(nullptr, depth, height, true),
           .rhs = matrices(Block(context, call.rhs(), batch.items).load(), depth, width),
           .epilogue = {},
           .result = {},
           .allowsTf32 = call.allowsTf32()},
          {context, sums, target}};
}

/// Whether the batch is one group, whose items lie together. Its operands then need no scratch.
bool isOneRange(const Batch &batch) { return !batch.items.list && !batch.groups.list; }

} // namespace

void execute(const GroupedGemmCall &call) {
  Context &context = call.context();
  const Grouping &grouping = call.plan();
  const Tensor &x = call.input(), &weights = call.weights();
  bool isTransposed = call.transposeWeights();
  int64_t height = weights.shape()[1], width = weights.shape()[2];
  int64_t depth = isTransposed ? width : height, columns = isTransposed ? height : width;
  checkExpected(weights.shape(), {grouping.groupCount, height, width}, "the weights");
  ItemRows rows(context, x, call.rows(), grouping.itemShape + Shape{depth});
  Shape shape = grouping.itemShape + Shape{columns};
  if (shape.elements() == 0 || weights.elements() == 0) {
    call.setResult(context.zeros(x.dtype(), shape));
    return;
  }
  Ref<Batches> batches = batchesOf(context, grouping, x.dtype(), height, width);
  const Tensor &result = call.setResult(call.rows() ? context.allocate(x.dtype(), shape)
                                                    : call.reuseOrAllocate(x.dtype(), shape, {&x}));
  rows.isOverwritten = result.data() == x.data();
  auto productOf = [&](const Batch &tile) -> BatchProduct {
    const void *chosen = Block(context, weights, tile.groups).load();
    return {context,
            tile,
            {.batch = tile.groups.count,
             .rows = tile.itemsOfEach(),
             .columns = columns,
             .depth = depth,
             .lhs = matrices(nullptr, tile.itemsOfEach(), depth),
             .rhs = matrices(chosen, height, width, isTransposed),
             .epilogue = {},
             .result = {},
             .allowsTf32 = call.allowsTf32()},
            {context, result, tile.items}};
  };
  for (const Batch &batch : batches->all) {
    if (isOneRange(batch) && productOf(batch).runWithoutCopy(rows))
      continue;
    for (const Batch &tile :
         tilesOf(batch, rows.isGathered(batch.items) ? batches->tileRows : batch.items.count))
      productOf(tile).run(rows);
  }
}

void execute(const GroupedOuterCall &call) {
  Context &context = call.context();
  const Grouping &grouping = call.plan();
  DType dtype = call.lhs().dtype();
  int64_t height = call.lhs().shape()[1], width = call.rhs().shape()[1];
  ItemRows lhs(context, call.lhs(), call.rows(), grouping.itemShape + Shape{height});
  checkExpected(call.rhs().shape(), grouping.itemShape + Shape{width}, "the rows");
  const Tensor &result = call.setResult(context.zeros(dtype, {grouping.groupCount, height, width}));
  if (call.rhs().elements() == 0 || result.elements() == 0)
    return;
  Ref<Batches> batches = batchesOf(context, grouping, dtype, height, width);
  for (const Batch &batch : batches->all) {
    if (isOneRange(batch) && outerProducts(call, batch, result, batch.groups).runWithoutCopy(lhs))
      continue;
    // A 16-bit sum is not cut, as each tile's part of it would be rounded.
    if (!lhs.isGathered(batch.items) || batch.items.count <= batches->tileRows || isHalf(dtype)) {
      outerProducts(call, batch, result, batch.groups).run(lhs);
      continue;
    }
    std::vector<Batch> tiles = tilesOf(batch, batches->tileRows);
    Ref<Tensor> parts = context.allocate(dtype, {std::ssize(tiles), height, width});
    for (int64_t tile = 0; tile < std::ssize(tiles); ++tile)
      outerProducts(call, tiles[tile], *parts, {{}, tile, 1}).run(lhs);
    Ref<Tensor> sum = reduceTo(context, *parts, {1, height, width});
    context.stream().copy(Block(context, result, batch.groups).array().data, sum->data(),
                          sum->bytes());
  }
}

} // namespace sparse_mlir::runtime
