#include "Invariance.h"
#include "sparse-mlir/Dialect/Plan/Transforms/SizeChecks.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

#include "mlir/IR/IRMapping.h"

#include <deque>

namespace sparse_mlir::compiler::plan {

namespace {

/// Bounds on a kernel: its parameters must fit a CUDA launch, and it must compile quickly.
constexpr size_t kMostOperands = 24;
constexpr size_t kMostOps = 96;
/// Siblings that join only save a read, which is not worth running short of registers.
constexpr size_t kMostOperandsOfSiblings = 12;

/// Ops in block order that become one kernel, at the place of the last.
struct Group {
  SmallVector<Operation *> ops;
  /// The latest op before that place that takes memory and joins no group.
  Operation *lastKernel = nullptr;
};

/// Whether it may make a large tensor, beside which the operands of a delayed group would wait.
bool takesMemory(Operation *op) {
  return !op->hasTrait<SharesMemory>() && llvm::any_of(op->getResults(), [](Value result) {
    return isDense(result.getType()) && rankOf(result) > 0 && !isSizes(result.getType());
  });
}

bool isSum(Operation *op) {
  auto reduction = dyn_cast<ReduceToOp>(op);
  return reduction && reduction.getReduce() == "sum";
}

/// Whether `op` is the second half of what the user wrote as one sum. It cannot fail.
bool dropsAxesOf(Operation *op, Operation *sum) {
  return isa<ReshapeOp>(op) && isSum(sum) && op->getLoc() == sum->getLoc() &&
         op->getBlock() == sum->getBlock();
}

/// Whether `user`, or the op of that block that holds it, comes after `op`.
bool comesAfter(Operation *user, Operation *op) {
  return op->isBeforeInBlock(op->getBlock()->findAncestorOpInBlock(*user));
}

class Fuser {
public:
  Fuser(func::FuncOp function, bool chains)
      : function_(function), chains_(chains), invariance_(function) {}

  void run() {
    sizes_.analyze(function_);
    SmallVector<Operation *> unfused;
    forEachOp(function_, [&](Operation *op) {
      // A generated kernel cannot report a divisor of 0.
      if ((op->hasTrait<Elementwise>() && !isIntegerDivision(op)) || isSum(op))
        return absorbProducers(op);
      if (op->getNumResults() == 0 || isTrivial(op))
        return;
      unfused.push_back(op);
      if (takesMemory(op))
        blocks_[op->getBlock()].lastKernel = op;
    });
    // An op whose sizes only checks read may go with those, and then makes no check itself.
    DenseSet<Value> live = findValuesLiveWithoutChecks(function_);
    auto stays = [&](Operation *op) {
      return llvm::any_of(op->getResults(), [&](Value result) { return live.contains(result); });
    };
    for (Operation *op : unfused)
      if (!isFree(op) && stays(op))
        eraseChecksMadeBy(op, sizes_);
    for (Group &group : groups_)
      if (chains_ && llvm::any_of(group.ops, stays) && needsGenerating(group))
        absorbSiblings(group);
    for (const Group &group : groups_)
      if (llvm::any_of(group.ops, stays))
        eraseChecksMadeBy(group.ops, sizes_);
    // The sizes are still needed to tell which broadcasts to copy, so erasing waits.
    SmallVector<Operation *> replaced;
    for (const Group &group : groups_)
      if (needsGenerating(group)) {
        outline(group);
        llvm::append_range(replaced, llvm::reverse(group.ops));
      }
    for (Operation *op : replaced)
      op->erase();
  }

private:
  void absorbProducers(Operation *op) {
    Group &group = groups_.emplace_back(Group{{op}, blocks_[op->getBlock()].lastKernel});
    groupOf_[op] = &group;
    for (Value operand : op->getOperands()) {
      isFree(operand.getDefiningOp());
      Group *producer = groupOf_.lookup(operand.getDefiningOp());
      if (chains_ && producer && producer != &group && mayJoin(*producer, operand, op, group))
        absorb(*producer, group);
    }
  }

  void absorb(Group &earlier, Group &group) {
    for (Operation *member : earlier.ops)
      groupOf_[member] = &group;
    group.ops.append(std::exchange(earlier.ops, {}));
    llvm::sort(group.ops, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  }

  /// *Siblings* are groups that each read all of one tensor, and need nothing of each other.
  void absorbSiblings(Group &group) {
    Value domain = domainOf(group);
    for (Value input : contentsOf(group).inputs) {
      if (!spans(input, domain))
        continue;
      Operation *reader = std::exchange(lastReaders_[input], group.ops.back());
      Group *sibling = groupOf_.lookup(reader);
      if (!sibling || sibling == &group || !mayJoinSibling(*sibling, group))
        continue;
      for (Operation *member : sibling->ops)
        for (Operation *user : member->getUsers())
          if (dropsAxesOf(user, member) && user->isBeforeInBlock(group.ops.back()))
            user->moveAfter(group.ops.back());
      absorb(*sibling, group);
    }
  }

  /// A value with an element for each that the kernel computes.
  static Value domainOf(const Group &group) {
    Operation *last = group.ops.back();
    return isSum(last) ? last->getOperand(0) : last->getResult(0);
  }

  /// A `?` may turn out to be 1, so the first size that is not known to be 1 has to be the same.
  bool spans(Value input, Value domain) {
    if (isSizes(input.getType()) || isStretched(input, domain))
      return false;
    Extents own = sizes_.of(input), all = sizes_.of(domain);
    for (auto [size, wanted] : llvm::zip(own, all))
      if (!wanted.is(1))
        return size == wanted;
    return false;
  }

  /// A GPU lays its threads out for sums along the same axes. Other results must surely have one
  /// shape, as a kernel that runs twice needs room for those that it throws away.
  bool endAlike(Operation *a, Operation *b) {
    Value x = a->getResult(0), y = b->getResult(0);
    if (isSum(a) && isSum(b))
      return !isStretched(x, y) && !isStretched(y, x);
    return !isSum(a) && !isSum(b) && sizes_.of(x) == sizes_.of(y);
  }

  bool mayJoinSibling(const Group &sibling, const Group &group) {
    Operation *source = sibling.ops.back(), *last = group.ops.back();
    if (!runAsOften(source, last) || sibling.lastKernel != group.lastKernel ||
        !endAlike(source, last))
      return false;
    for (Operation *member : llvm::concat<Operation *const>(sibling.ops, group.ops))
      if (isSum(member) && !endAlike(member, last))
        return false;
    auto comesLater = [&](Operation *user) { return comesAfter(user, last); };
    for (Operation *member : sibling.ops)
      for (Operation *user : member->getUsers())
        if (groupOf_.lookup(user) != &sibling && !comesLater(user) &&
            !(dropsAxesOf(user, member) && llvm::all_of(user->getUsers(), comesLater)))
          return false;
    return fitOneKernel(sibling, group, kMostOperandsOfSiblings);
  }

  bool runAsOften(Operation *a, Operation *b) {
    return a->getBlock() == b->getBlock() && invariance_.loopOf(a) == invariance_.loopOf(b);
  }

  bool fitOneKernel(const Group &a, const Group &b, size_t mostOperands) {
    Group both{llvm::to_vector(llvm::concat<Operation *const>(a.ops, b.ops))};
    return both.ops.size() <= kMostOps && contentsOf(both).operandCount() <= mostOperands;
  }

  bool mayJoin(const Group &producer, Value operand, Operation *consumer, const Group &group) {
    Operation *source = operand.getDefiningOp();
    if (!runAsOften(source, consumer) || isSum(source))
      return false;
    if (isSum(consumer) ? !surelyReduces(consumer) : isStretched(operand, consumer->getResult(0)))
      return false;
    // The producers move down to the consumer, so nothing else may need them before it.
    for (const Group *side : {&producer, &group})
      for (Operation *member : side->ops)
        for (Operation *user : member->getUsers()) {
          Group *home = groupOf_.lookup(user);
          bool isMember = home == &producer || home == &group;
          if (isMember ? isSum(member) : !comesAfter(user, consumer))
            return false;
        }
    return fitOneKernel(producer, group, kMostOperands) && mayDelay(producer, consumer);
  }

  /// Moving `group` down past a kernel keeps its operands alive in place of its results. In a long
  /// sum of products that would be every term. So at most one tensor more may wait at any place.
  bool mayDelay(const Group &group, Operation *consumer) {
    BlockState &block = blocks_[consumer->getBlock()];
    Operation *last = group.ops.back();
    if (!block.lastKernel || block.lastKernel->isBeforeInBlock(last))
      return true;
    Contents contents = contentsOf(group);
    int64_t waiting = 0;
    int64_t widest = 0;
    for (Value input : contents.inputs)
      if (rankOf(input) > 0 && !isSizes(input.getType()) &&
          !isStretched(input, last->getResult(0)) && diesBefore(input, block.lastKernel)) {
        waiting += sizeOf(describe(input).dtype);
        widest = std::max<int64_t>(widest, sizeOf(describe(input).dtype));
      }
    for (Value output : contents.outputs)
      waiting -= sizeOf(describe(output).dtype);
    if (waiting <= 0)
      return true;
    if (waiting > widest || (block.delayedTo && last->isBeforeInBlock(block.delayedTo)))
      return false;
    block.delayedTo = block.lastKernel;
    return true;
  }

  /// Whether `value` would be released before `op`, but for fusion. An argument stays with the
  /// caller.
  bool diesBefore(Value value, Operation *op) {
    Operation *source = value.getDefiningOp();
    while (isa_and_nonnull<RefineOp, ValuesOp>(source))
      source = source->getOperand(0).getDefiningOp();
    Block *block = op->getBlock();
    return value.getParentBlock() == block &&
           (source || !isa<func::FuncOp>(block->getParentOp())) &&
           llvm::all_of(value.getUsers(), [&](Operation *user) {
             return block->findAncestorOpInBlock(*user)->isBeforeInBlock(op);
           });
  }

  /// Computing a smaller operand again for each element of the result would be a loss.
  bool isStretched(Value operand, Value result) {
    return rankOf(operand) != rankOf(result) ||
           llvm::any_of(llvm::zip(sizes_.of(operand), sizes_.of(result)), [](auto pair) {
             return std::get<0>(pair).is(1) && !std::get<1>(pair).is(1);
           });
  }

  /// A sum that may turn out to have nothing to do is free on its own.
  bool surelyReduces(Operation *sum) { return isStretched(sum->getResult(0), sum->getOperand(0)); }

  /// A rank-0 constant, or a broadcast that cannot fail: every kernel that reads it has a copy.
  bool isFree(Operation *op) {
    if (!op || !chains_)
      return false;
    auto [entry, isNew] =
        isFree_.try_emplace(op, isa<ConstantOp>(op) && rankOf(op->getResult(0)) == 0);
    if (isNew && isa<BroadcastOp>(op)) {
      Extents from = sizes_.of(op->getOperand(0));
      Extents to = sizes_.of(op->getResult(0));
      entry->second =
          llvm::all_of(llvm::zip(llvm::reverse(from), llvm::reverse(to)), [](auto pair) {
            return std::get<0>(pair).is(1) || std::get<0>(pair) == std::get<1>(pair);
          });
    }
    return entry->second;
  }

  struct Contents {
    SetVector<Operation *> ops;
    SetVector<Value> inputs;
    SmallVector<Value> outputs;

    size_t operandCount() const { return inputs.size() + outputs.size(); }
  };

  void addWithOperands(Operation *op, Contents &contents) {
    for (OpOperand &operand : op->getOpOperands()) {
      Operation *source = operand.get().getDefiningOp();
      bool isShape = isa<BroadcastOp, ReduceToOp>(op) && operand.getOperandNumber() == 1;
      if (!isShape && isFree(source))
        addWithOperands(source, contents);
      else if (isShape || !contents.ops.contains(source))
        contents.inputs.insert(operand.get());
    }
    contents.ops.insert(op);
  }

  Contents contentsOf(const Group &group) {
    Contents contents;
    for (Operation *op : group.ops)
      addWithOperands(op, contents);
    for (Operation *op : group.ops)
      if (op->use_empty() || llvm::any_of(op->getUsers(), [&](Operation *user) {
            return !contents.ops.contains(user);
          }))
        contents.outputs.push_back(op->getResult(0));
    return contents;
  }

  /// On their own, sums and some elementwise ops have hand-written kernels.
  bool needsGenerating(const Group &group) {
    if (group.ops.size() != 1)
      return !group.ops.empty();
    Operation *op = group.ops[0];
    bool readsBroadcast = llvm::any_of(op->getOperands(), [&](Value operand) {
      return operand.getDefiningOp<BroadcastOp>() && isFree(operand.getDefiningOp());
    });
    return !isSum(op) && (cast<CallingOp>(op).getRuntimeCallee().empty() || readsBroadcast);
  }

  void outline(const Group &group) {
    Contents contents = contentsOf(group);
    Operation *last = group.ops.back();
    ValueRange inputs = contents.inputs.getArrayRef();
    GraphBuilder builder(last);
    Operation *fused =
        FusedOp::create(builder, last->getLoc(), ValueRange(contents.outputs).getTypes(), inputs);
    Block *body = builder.createBlock(&fused->getRegion(0), {}, inputs.getTypes(),
                                      SmallVector<Location>(inputs.size(), last->getLoc()));
    IRMapping mapping;
    mapping.map(inputs, body->getArguments());
    for (Operation *op : contents.ops)
      builder.clone(*op, mapping);
    builder.build<YieldOp>({}, llvm::map_to_vector(contents.outputs, [&](Value output) {
                             return mapping.lookup(output);
                           }));
    for (auto [output, result] : llvm::zip(contents.outputs, fused->getResults()))
      output.replaceUsesWithIf(
          result, [&](OpOperand &use) { return !llvm::is_contained(group.ops, use.getOwner()); });
  }

  struct BlockState {
    /// The latest op so far that takes memory and joins no group.
    Operation *lastKernel = nullptr;
    /// Up to here, a delayed group already keeps one tensor more.
    Operation *delayedTo = nullptr;
  };

  func::FuncOp function_;
  bool chains_;
  Invariance invariance_;
  DenseMap<Block *, BlockState> blocks_;
  SizeAnalysis sizes_;
  std::deque<Group> groups_;
  DenseMap<Operation *, Group *> groupOf_;
  DenseMap<Operation *, bool> isFree_;
  /// An op of the latest group so far that reads all of a tensor.
  DenseMap<Value, Operation *> lastReaders_;
};

} // namespace

void fuse(func::FuncOp function, bool chains) {
  Fuser(function, chains).run();
  eraseDeadCode(function);
}
} // namespace sparse_mlir::compiler::plan
