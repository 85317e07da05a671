// Three loops: over edges, heads, and vectors of features. The body is emitted twice, the second
// time with masks, for the features that fill no whole vector. Narrow rows get an unrolled loop
// too.
#include "EdgeKernel.h"

#include "CodeGen/Targets/Host.h"
#include "sparse-mlir/CodeGen/Names.h"
#include "sparse-mlir/Kernels/Edges/EdgeMap.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"

namespace sparse_mlir::compiler {
namespace {

using kernels::EdgeRole;
using Values = SmallVector<llvm::Value *>;

constexpr unsigned kCacheLine = 64;

/// The last size of the space, or 1 if it is not known: one that is picked from another starts so.
int64_t knownWidthOf(EdgeMapOp op) {
  auto space = op.getSpace().getDefiningOp<MakeShapeOp>();
  return space ? toIntegers(space.getSizes()).back() : 1;
}

/// The widths that get a loop of their own, in which sums stay in registers. Through memory, each
/// edge of a narrow row would wait for the one before it.
SmallVector<int64_t> unrolledWidthsOf(EdgeMapOp op) {
  constexpr int64_t kLanes = kernels::kBlockLanes;
  int64_t width = op.getRank() == 2 ? knownWidthOf(op) : 1;
  if (width == 1)
    return op.getRank() == 2 ? SmallVector<int64_t>{kLanes, 2 * kLanes} : SmallVector<int64_t>();
  return SmallVector<int64_t>(width % kLanes == 0 && width <= 4 * kLanes ? 1 : 0, width);
}

class EdgeKernelEmitter {
public:
  EdgeKernelEmitter(llvm::Module &module, EdgeMapOp op, unsigned groups)
      : target_(module, groups), op_(op), hasHeads_(op.getRank() > 2),
        unrolledWidths_(unrolledWidthsOf(op)) {
    for (const BodyPort &port : portsOf(op))
      ports_.push_back({port});
    llvm::Type *pointer = target_.getPtrTy();
    llvm::Type *i64 = target_.getInt64Ty();
    function_ = llvm::Function::Create(
        llvm::FunctionType::get(target_.getVoidTy(), {pointer, pointer, i64, i64, i64, i64}, false),
        llvm::Function::ExternalLinkage, kKernelName, module);
    target_.SetInsertPoint(newBlock());
  }

  bool hasPolynomials() const { return target_.hasPolynomials; }

  void emit() {
    llvm::Value *features = function_->getArg(4);
    for (int64_t width : unrolledWidths_)
      if (llvm::any_of(ports_, std::mem_fn(&Port::combinesRows))) {
        llvm::BasicBlock *unrolled = newBlock();
        llvm::BasicBlock *other = newBlock();
        target_.CreateCondBr(target_.CreateICmpEQ(features, target_.getInt64(width)), unrolled,
                             other);
        target_.SetInsertPoint(unrolled);
        emitUnrolled(width / target_.lanes);
        target_.CreateRetVoid();
        target_.SetInsertPoint(other);
      }
    llvm::Value *rest = target_.CreateAnd(features, target_.lanes - 1);
    whole_ = target_.CreateSub(features, rest);
    hasRest_ = target_.CreateIsNotNull(rest);
    restMask_ = target_.CreateICmpSLT(
        target_.CreateStepVector(llvm::FixedVectorType::get(target_.getInt32Ty(), target_.lanes)),
        target_.CreateVectorSplat(target_.lanes, target_.CreateTrunc(rest, target_.getInt32Ty())));
    loop(function_->getArg(2), 1, {}, [&](llvm::Value *edge, const Values &) {
      if (hasHeads_)
        return loop(function_->getArg(3), 1, {}, [&](llvm::Value *head, const Values &) {
          findRows(edge, head);
          emitRow(0);
          return Values();
        });
      findRows(edge, nullptr);
      emitRow(0);
      return Values();
    });
    target_.CreateRetVoid();
  }

private:
  struct Port : BodyPort {
    /// Of the present head, for this edge and for one ahead.
    llvm::Value *row = nullptr, *rowAhead = nullptr;
    /// In an unrolled loop: the row that it combines into, then that row's vectors.
    Values held = {};

    /// Whether its rows are prefetched. Others are parameters, or have just been prepared.
    bool isFar() const { return role <= EdgeRole::Write && !isParameter; }
    bool combinesRows() const { return role >= EdgeRole::Sum && !isScalar(role); }
  };

  llvm::BasicBlock *newBlock() {
    return llvm::BasicBlock::Create(target_.getContext(), "", function_);
  }

  Values phisOf(const Values &first, llvm::BasicBlock *from) {
    return llvm::map_to_vector(first, [&](llvm::Value *value) -> llvm::Value * {
      llvm::PHINode *phi = target_.CreatePHI(value->getType(), 2);
      phi->addIncoming(value, from);
      return phi;
    });
  }

  static void addIncoming(const Values &phis, const Values &values, llvm::BasicBlock *from) {
    for (auto [phi, value] : llvm::zip(phis, values))
      cast<llvm::PHINode>(phi)->addIncoming(value, from);
  }

  /// Counts from 0 up to `end`, which is positive, and hands `carried` from step to step.
  Values loop(llvm::Value *end, int64_t step, const Values &carried,
              function_ref<Values(llvm::Value *, const Values &)> body) {
    llvm::BasicBlock *before = target_.GetInsertBlock();
    llvm::BasicBlock *head = newBlock();
    target_.CreateBr(head);
    target_.SetInsertPoint(head);
    Values counter = phisOf({target_.getInt64(0)}, before);
    Values phis = phisOf(carried, before);
    Values results = body(counter[0], phis);
    llvm::Value *next = target_.CreateNSWAdd(counter[0], target_.getInt64(step));
    addIncoming(counter, {next}, target_.GetInsertBlock());
    addIncoming(phis, results, target_.GetInsertBlock());
    llvm::BasicBlock *after = newBlock();
    target_.CreateCondBr(target_.CreateICmpSLT(next, end), head, after);
    target_.SetInsertPoint(after);
    return results;
  }

  Values ifThen(Mask condition, const Values &otherwise, function_ref<Values()> body) {
    llvm::BasicBlock *before = target_.GetInsertBlock();
    llvm::BasicBlock *taken = newBlock();
    llvm::BasicBlock *after = newBlock();
    target_.CreateCondBr(condition, taken, after);
    target_.SetInsertPoint(taken);
    Values results = body();
    taken = target_.GetInsertBlock();
    target_.CreateBr(after);
    target_.SetInsertPoint(after);
    Values phis = phisOf(otherwise, before);
    addIncoming(phis, results, taken);
    return phis;
  }

  void prefetch(llvm::Value *address) {
    constexpr unsigned kIntoEveryCache = 3;
    target_.CreateIntrinsic(
        llvm::Intrinsic::prefetch, {address->getType()},
        {address, target_.getInt32(0), target_.getInt32(kIntoEveryCache), target_.getInt32(1)});
  }

  void findRows(llvm::Value *edge, llvm::Value *head) {
    llvm::Type *pointer = target_.getPtrTy();
    llvm::Type *i64 = target_.getInt64Ty();
    llvm::Value *now = target_.CreateGEP(pointer, function_->getArg(0), edge);
    llvm::Value *ahead = target_.CreateGEP(pointer, now, function_->getArg(5));
    for (auto [k, port] : llvm::enumerate(ports_)) {
      llvm::Value *offset = target_.getInt64(0);
      if (head)
        offset = target_.CreateMul(
            head,
            target_.CreateLoad(i64, target_.CreateConstGEP1_64(i64, function_->getArg(1), k)));
      auto rowIn = [&](llvm::Value *list) {
        llvm::Value *listed = target_.CreateConstGEP1_64(pointer, list, k * kernels::kEdgeRowList);
        return target_.CreatePtrAdd(target_.CreateLoad(pointer, listed), offset);
      };
      port.row = rowIn(now);
      port.rowAhead = port.isFar() ? rowIn(ahead) : nullptr;
    }
  }

  /// Stores what the port holds, if anything, and loads its present row if it `goesOn`.
  Values exchangeRow(const Port &port, int64_t vectors, bool goesOn) {
    llvm::Type *type = storageVector(target_, port.dtype);
    Values held = {port.row};
    for (int64_t vector = 0; vector < vectors; ++vector) {
      if (!port.held.empty())
        target_.CreateAlignedStore(port.held[1 + vector],
                                   target_.CreateConstGEP1_64(type, port.held[0], vector),
                                   llvm::Align(1));
      if (goesOn)
        held.push_back(target_.CreateAlignedLoad(
            type, target_.CreateConstGEP1_64(type, port.row, vector), llvm::Align(1)));
    }
    return held;
  }

  void emitUnrolled(int64_t vectors) {
    auto combining = llvm::make_filter_range(ports_, std::mem_fn(&Port::combinesRows));
    auto allHeld = [&] {
      Values all;
      for (const Port &port : combining)
        all.append(port.held);
      return all;
    };
    findRows(target_.getInt64(0), nullptr);
    for (Port &port : combining)
      port.held = exchangeRow(port, vectors, true);
    loop(function_->getArg(2), 1, allHeld(),
         [&](llvm::Value *edge, ArrayRef<llvm::Value *> carried) {
           findRows(edge, nullptr);
           for (Port &port : combining) {
             port.held.assign(carried.take_front(1 + vectors));
             carried = carried.drop_front(1 + vectors);
             port.held = ifThen(target_.CreateICmpNE(port.row, port.held[0]), port.held,
                                [&] { return exchangeRow(port, vectors, true); });
           }
           emitRow(vectors);
           return allHeld();
         });
    for (Port &port : combining) {
      exchangeRow(port, vectors, false);
      port.held.clear();
    }
  }

  /// In so many `vectors`, or with 0 in a loop.
  void emitRow(int64_t vectors) {
    DenseMap<Value, Lanes> scalars;
    Values sums;
    for (const Port &port : ports_) {
      if (port.role == EdgeRole::SumScalar)
        sums.push_back(llvm::Constant::getNullValue(storageVector(target_, port.dtype)));
      if (port.role != EdgeRole::ReadScalar)
        continue;
      scalars[port.value] = loadSplat(target_, port.dtype, port.row);
      if (port.rowAhead)
        prefetch(port.rowAhead);
    }
    for (int64_t vector = 0; vector < vectors; ++vector)
      sums = emitVector(target_.getInt64(vector * target_.lanes), nullptr, scalars, sums);
    if (vectors == 0) {
      sums = ifThen(target_.CreateIsNotNull(whole_), sums, [&] {
        return loop(whole_, target_.lanes, sums, [&](llvm::Value *feature, const Values &carried) {
          return emitVector(feature, nullptr, scalars, carried);
        });
      });
      sums = ifThen(hasRest_, sums, [&] { return emitVector(whole_, restMask_, scalars, sums); });
    }
    auto *sum = sums.begin();
    for (const Port &port : ports_)
      if (port.role == EdgeRole::SumScalar) {
        llvm::Value *known = target_.CreateLoad(storageType(target_, port.dtype), port.row);
        target_.CreateStore(target_.CreateFAdd(known, addLanes(*sum++)), port.row);
      }
  }

  /// In a fixed tree.
  llvm::Value *addLanes(llvm::Value *vector) {
    for (unsigned half = target_.lanes / 2; half > 0; half /= 2)
      vector = target_.CreateFAdd(
          target_.CreateShuffleVector(vector, llvm::createSequentialMask(0, half, 0)),
          target_.CreateShuffleVector(vector, llvm::createSequentialMask(half, half, 0)));
    return target_.CreateExtractElement(vector, uint64_t{0});
  }

  /// The features from `feature` on, or those of them in `mask`. Gives the new `sums`.
  Values emitVector(llvm::Value *feature, Mask mask, DenseMap<Value, Lanes> computed, Values sums) {
    auto at = [&](const Port &port, llvm::Value *row) {
      return target_.CreateGEP(storageType(target_, port.dtype), row, feature);
    };
    auto load = [&](const Port &port) {
      llvm::Type *type = storageVector(target_, port.dtype);
      llvm::Value *address = at(port, port.row);
      if (mask)
        return fromStorage(target_, port.dtype,
                           target_.CreateMaskedLoad(type, address, llvm::Align(1), mask,
                                                    llvm::Constant::getNullValue(type)));
      return fromStorage(target_, port.dtype,
                         target_.CreateAlignedLoad(type, address, llvm::Align(1)));
    };
    for (const Port &port : ports_) {
      if (port.rowAhead && !isScalar(port.role))
        for (int64_t byte = 0; byte < target_.lanes * sizeOf(port.dtype); byte += kCacheLine)
          prefetch(target_.CreatePtrAdd(at(port, port.rowAhead), target_.getInt64(byte)));
      if (port.role == EdgeRole::Read)
        computed[port.value] = load(port);
    }
    emitEdgeBody(target_, op_, computed);
    auto *sum = sums.begin();
    for (Port &port : ports_) {
      if (isRead(port.role))
        continue;
      Lanes value = computed.at(port.value);
      if (port.role == EdgeRole::SumScalar) {
        llvm::Value *more = target_.CreateFAdd(*sum, value.value);
        *sum = mask ? target_.CreateSelect(mask, more, *sum) : more;
        ++sum;
        continue;
      }
      if (!port.held.empty()) {
        llvm::Value *&held =
            port.held[1 + cast<llvm::ConstantInt>(feature)->getZExtValue() / target_.lanes];
        held = combine(target_, port.role, held, value.value);
        continue;
      }
      if (port.role != EdgeRole::Write)
        value.value = combine(target_, port.role, load(port).value, value.value);
      llvm::Value *stored = toStorage(target_, value);
      if (mask)
        target_.CreateMaskedStore(stored, at(port, port.row), llvm::Align(1), mask);
      else
        target_.CreateAlignedStore(stored, at(port, port.row), llvm::Align(1));
    }
    return sums;
  }

  HostTarget target_;
  EdgeMapOp op_;
  bool hasHeads_;
  SmallVector<int64_t> unrolledWidths_;
  SmallVector<Port> ports_;
  llvm::Function *function_;
  /// How many features fill whole vectors, and the lanes of the others.
  llvm::Value *whole_ = nullptr;
  Mask hasRest_ = nullptr, restMask_ = nullptr;
};

} // namespace

std::string emitHostEdgeKernel(EdgeMapOp op) {
  llvm::LLVMContext context;
  for (unsigned groups = 1;; ++groups) {
    llvm::Module module("", context);
    EdgeKernelEmitter emitter(module, op, groups);
    emitter.emit();
    // A polynomial is a long chain of steps that wait for each other, so two groups take turns.
    if (groups == 1 && emitter.hasPolynomials() &&
        knownWidthOf(op) % (2 * kernels::kBlockLanes) == 0)
      continue;
    std::string text;
    llvm::raw_string_ostream(text) << module;
    return text;
  }
}

} // namespace sparse_mlir::compiler
