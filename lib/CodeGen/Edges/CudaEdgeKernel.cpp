// A thread takes the edges of its tile in batches: it loads all their rows, then the next batch's
// indices, and only then computes, so that many loads are in flight. The threads of a warp stay in
// step for the shuffles. One that is past its tile or its row loads what exists, and stores
// nothing.
#include "EdgeKernel.h"

#include "CodeGen/Targets/Cuda.h"
#include "sparse-mlir/Kernels/Core/Schedule.h"
#include "sparse-mlir/Kernels/Edges/Teams.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

namespace sparse_mlir::compiler {
namespace {

using kernels::EdgeRole;
using kernels::TeamGrid;
using kernels::TeamPort;
using kernels::TeamSum;
using Values = SmallVector<llvm::Value *>;
/// For each plan, the row of one edge. The null plan has the edge's own number.
using Rows = DenseMap<Value, llvm::Value *>;

static_assert(CudaTarget::kLanes == kernels::kThreadFeatures);

constexpr size_t kGridWords = sizeof(TeamGrid) / sizeof(int64_t);
constexpr size_t kPortWords = sizeof(TeamPort) / sizeof(int64_t);

template <class Words>
size_t positionOf(int64_t Words::*field) {
  Words words{};
  return &(words.*field) - reinterpret_cast<const int64_t *>(&words);
}

class EdgeKernelEmitter final : CudaTarget {
public:
  EdgeKernelEmitter(llvm::Module &module, EdgeMapOp op, ArrayRef<BodyPort> ports)
      : CudaTarget(module, kGridWords + ports.size() * kPortWords), op_(op) {
    function_->addFnAttr("nvvm.maxntid", std::to_string(kernels::kTeamBlockSize));
    for (auto [k, port] : llvm::enumerate(ports))
      ports_.push_back({port, kGridWords + k * kPortWords});
    for (const Port &port : ports_) {
      if (!port.isParameter)
        lists_.insert({port.plan, &port});
      if (port.isBySegment())
        segments_ = port.plan;
    }
  }

  void emit() {
    placeThread();
    findTile();
    auto walkWith = [&](bool isPacked) {
      isPacked_ = isPacked;
      walk(isPacked ? batchSize() : std::max(batchSize() / 2, 1U));
      return nullptr;
    };
    ifThenElse(
        CreateIsNotNull(word(&TeamGrid::isPacked)), [&] { return walkWith(true); },
        [&] { return walkWith(false); });
    CreateRetVoid();
  }

private:
  /// LLVM keeps it in registers.
  using Variable = llvm::AllocaInst *;

  struct Port : BodyPort {
    size_t firstWord;
    /// The bytes from the start of a row to the thread's pack, or else to its head.
    llvm::Value *offset = nullptr;
    /// What has been combined, and for a segment what it is added to.
    Variable total = nullptr, base = nullptr;

    bool isBySegment() const { return !isRead(role) && plan; }
    bool isOtherSum() const { return role >= EdgeRole::Sum && !plan; }
  };

  llvm::Value *word(int64_t TeamGrid::*field) { return function_->getArg(positionOf(field)); }
  llvm::Value *word(const Port &port, int64_t TeamPort::*field) {
    return function_->getArg(port.firstWord + positionOf(field));
  }
  Mask sums(const Port &port, TeamSum how) {
    return CreateICmpEQ(word(port, &TeamPort::sum), getInt64(static_cast<uint64_t>(how)));
  }

  llvm::Value *narrow(llvm::Value *wide) { return CreateTrunc(wide, getInt32Ty()); }
  llvm::Value *least(llvm::Value *a, llvm::Value *b) {
    return CreateBinaryIntrinsic(llvm::Intrinsic::smin, a, b);
  }
  llvm::Value *oneLess(llvm::Value *x) {
    return CreateSub(x, llvm::ConstantInt::get(x->getType(), 1));
  }
  /// One instruction, as both factors have 32 bits.
  llvm::Value *bytesTo(llvm::Value *index, llvm::Value *stride) {
    return CreateMul(CreateZExt(index, getInt64Ty()), CreateZExt(narrow(stride), getInt64Ty()));
  }

  Variable variable(llvm::Value *initial) {
    llvm::BasicBlock &entry = function_->getEntryBlock();
    Variable made = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(initial->getType());
    CreateStore(initial, made);
    return made;
  }
  llvm::Value *get(Variable place) { return CreateLoad(place->getAllocatedType(), place); }

  /// Runs `body` again for as long as it gives true.
  void repeat(function_ref<Mask()> body) {
    llvm::BasicBlock *head = newBlock();
    CreateBr(head);
    SetInsertPoint(head);
    Mask goesOn = body();
    llvm::BasicBlock *after = newBlock();
    // Unrolled, these loops would only take longer to compile.
    llvm::MDNode *hints = llvm::MDNode::getDistinct(
        Context, {nullptr, llvm::MDNode::get(
                               Context, llvm::MDString::get(Context, "llvm.loop.unroll.disable"))});
    hints->replaceOperandWith(0, hints);
    CreateCondBr(goesOn, head, after)->setMetadata(llvm::LLVMContext::MD_loop, hints);
    SetInsertPoint(after);
  }

  /// As many edges as leave registers for a good number of warps.
  unsigned batchSize() const {
    constexpr int64_t kRowRegisters = 36;
    constexpr int64_t kMostEdges = 4;
    int64_t registers = 0;
    for (const Port &port : ports_)
      if (isRead(port.role) && !port.isParameter)
        registers += isScalar(port.role) ? 1 : sizeOf(port.dtype);
    return std::bit_floor<unsigned>(
        std::clamp<int64_t>(kRowRegisters / std::max<int64_t>(registers, 1), 1, kMostEdges));
  }

  void placeThread() {
    llvm::Value *thread = threadIndex();
    teamSize_ = CreateShl(getInt64(1), word(&TeamGrid::teamShift));
    member_ = CreateAnd(thread, oneLess(teamSize_));
    llvm::Value *rest = CreateLShr(thread, word(&TeamGrid::teamShift));
    auto takeDigit = [&](llvm::Value *count) {
      llvm::Value *whole = rest;
      rest = CreateUDiv(whole, count);
      return CreateSub(whole, CreateMul(rest, count));
    };
    slab_ = takeDigit(word(&TeamGrid::slabs));
    head_ = takeDigit(word(&TeamGrid::heads));
    hasTile_ = CreateICmpSLT(rest, word(&TeamGrid::tiles));
    tile_ = narrow(least(rest, oneLess(word(&TeamGrid::tiles))));
  }

  /// As `ScheduleView::tile`.
  void findTile() {
    if (!segments_) {
      llvm::Value *size = narrow(word(&TeamGrid::tileSize));
      first_ = CreateMul(tile_, size);
      end_ = least(CreateAdd(first_, size), narrow(word(&TeamGrid::edges)));
      return;
    }
    auto read = [&](llvm::Value *cut, size_t field) {
      llvm::Value *offset =
          CreateAdd(bytesTo(cut, getInt64(sizeof(kernels::Cut))), getInt64(field));
      return CreateLoad(getInt32Ty(), CreatePtrAdd(toPointer(word(&TeamGrid::cuts)), offset));
    };
    llvm::Value *next = CreateAdd(tile_, getInt32(1));
    first_ = read(tile_, offsetof(kernels::Cut, entry));
    end_ = read(next, offsetof(kernels::Cut, entry));
    firstSegment_ = read(tile_, offsetof(kernels::Cut, segment));
    llvm::Value *nextSegment = read(next, offsetof(kernels::Cut, segment));
    Mask isLater = CreateIsNotNull(tile_);
    llvm::Value *earlierSegment =
        read(CreateSub(tile_, CreateZExt(isLater, getInt32Ty())), offsetof(kernels::Cut, segment));
    Mask goesOn = CreateICmpEQ(nextSegment, firstSegment_);
    endSegment_ = CreateAdd(nextSegment, CreateZExt(goesOn, getInt32Ty()));
    continuesSegment_ = CreateAnd(isLater, CreateICmpEQ(earlierSegment, firstSegment_));
    startsWithChunk_ = CreateOr(goesOn, continuesSegment_);
  }

  /// Unpacked, a thread's features are a team apart, so that the team still reads adjacent ones.
  void findFeatures() {
    llvm::Value *count = word(&TeamGrid::features);
    llvm::Value *first = CreateAdd(CreateMul(CreateMul(slab_, teamSize_), getInt64(kLanes)),
                                   CreateMul(member_, getInt64(isPacked_ ? kLanes : 1)));
    hasFeature_.clear();
    features_.clear();
    for (unsigned lane = 0; lane < (isPacked_ ? 1 : kLanes); ++lane) {
      llvm::Value *feature = CreateAdd(first, CreateMul(teamSize_, getInt64(lane)));
      hasFeature_.push_back(CreateAnd(hasTile_, CreateICmpSLT(feature, count)));
      features_.push_back(
          narrow(least(feature, CreateSub(count, getInt64(isPacked_ ? kLanes : 1)))));
    }
    for (Port &port : ports_) {
      port.offset = CreateMul(head_, word(port, &TeamPort::headBytes));
      if (isPacked_)
        port.offset =
            CreateAdd(port.offset, bytesTo(features_[0], word(port, &TeamPort::featureBytes)));
    }
  }

  llvm::Value *addressIn(const Port &port, llvm::Value *array, llvm::Value *row,
                         llvm::Value *offset) {
    return CreatePtrAdd(toPointer(CreateAdd(array, offset)),
                        bytesTo(row, word(port, &TeamPort::rowBytes)));
  }

  /// Left to itself, LLVM keeps an offset for each port and lane, which can double the registers.
  llvm::Value *addressOfLane(const Port &port, llvm::Value *array, llvm::Value *row,
                             unsigned lane) {
    llvm::Value *start = addressIn(port, array, row, port.offset);
    if (isPacked_ || port.role == EdgeRole::ReadScalar)
      return start;
    auto *type =
        llvm::FunctionType::get(getInt64Ty(), {getInt32Ty(), getInt32Ty(), getInt64Ty()}, false);
    return toPointer(
        CreateCall(llvm::InlineAsm::get(type, "mad.wide.u32 $0, $1, $2, $3;", "=l,r,r,l", false),
                   {features_[lane], narrow(word(port, &TeamPort::featureBytes)),
                    CreatePtrToInt(start, getInt64Ty())}));
  }

  /// As they are stored.
  llvm::Value *load(const Port &port, llvm::Value *array, llvm::Value *row) {
    auto at = [&](unsigned lane) { return addressOfLane(port, array, row, lane); };
    llvm::Type *number = storageType(*this, port.dtype);
    llvm::Type *vector = storageVector(*this, port.dtype);
    if (port.role == EdgeRole::ReadScalar)
      return CreateVectorSplat(kLanes, CreateLoad(number, at(0)));
    if (isPacked_)
      return CreateAlignedLoad(vector, at(0), alignment(port.dtype));
    llvm::Value *loaded = llvm::PoisonValue::get(vector);
    for (unsigned lane = 0; lane < kLanes; ++lane)
      loaded = CreateInsertElement(loaded, CreateLoad(number, at(lane)), lane);
    return loaded;
  }

  void store(const Port &port, llvm::Value *array, llvm::Value *row, llvm::Value *stored) {
    for (unsigned lane = 0; lane < hasFeature_.size(); ++lane)
      ifThen(hasFeature_[lane], [&] {
        llvm::Value *at = addressOfLane(port, array, row, lane);
        if (isPacked_)
          CreateAlignedStore(stored, at, alignment(port.dtype));
        else
          CreateStore(CreateExtractElement(stored, lane), at);
      });
  }

  llvm::Constant *zeros(const Port &port) {
    return llvm::Constant::getNullValue(storageVector(*this, port.dtype));
  }
  llvm::Constant *identity(const Port &port) {
    if (port.role != EdgeRole::Max && port.role != EdgeRole::Min)
      return zeros(port);
    return llvm::ConstantFP::getInfinity(storageVector(*this, port.dtype),
                                         port.role == EdgeRole::Max);
  }

  /// The base is added last, so that nothing waits for its load.
  void startSegment() {
    CreateStore(getFalse(), hasEdges_);
    for (const Port &port : ports_) {
      if (port.isBySegment())
        CreateStore(identity(port), port.total);
      if (port.hasBase)
        CreateStore(
            load(port, word(port, &TeamPort::base), least(get(segment_), oneLess(endSegment_))),
            port.base);
    }
  }

  void finishSegment() {
    llvm::Value *segment = get(segment_);
    Mask isFirst = CreateICmpEQ(segment, firstSegment_);
    Mask isChunk = CreateAnd(isFirst, startsWithChunk_);
    for (const Port &port : ports_) {
      if (!port.isBySegment())
        continue;
      llvm::Value *total = get(port.total);
      if (port.role != EdgeRole::Sum)
        total = CreateSelect(CreateOr(get(hasEdges_), isChunk), total, zeros(port));
      if (port.hasBase)
        total = CreateSelect(CreateAnd(isFirst, continuesSegment_), total,
                             CreateFAdd(get(port.base), total));
      store(port, CreateSelect(isChunk, word(port, &TeamPort::chunks), word(port, &TeamPort::data)),
            CreateSelect(isChunk, tile_, segment), total);
    }
  }

  /// Finishes the segments in front of `next`, the empty ones too.
  void reachSegment(llvm::Value *next) {
    ifThen(CreateICmpSLT(get(segment_), next), [&] {
      repeat([&] {
        finishSegment();
        CreateStore(CreateAdd(get(segment_), getInt32(1)), segment_);
        startSegment();
        return CreateICmpSLT(get(segment_), next);
      });
    });
  }

  /// In a fixed tree.
  llvm::Value *sumOfSlab(const Port &port, llvm::Value *terms) {
    auto term = [&](unsigned lane) {
      return CreateSelect(hasFeature_[isPacked_ ? 0 : lane], CreateExtractElement(terms, lane),
                          llvm::Constant::getNullValue(storageType(*this, port.dtype)));
    };
    llvm::Value *low = CreateFAdd(term(0), term(1));
    llvm::Value *sum = CreateFAdd(low, CreateFAdd(term(2), term(3)));
    for (unsigned distance = 1; distance < kernels::kLargestTeam; distance *= 2) {
      llvm::Value *more = CreateFAdd(sum, shuffleXor(sum, distance));
      sum = CreateSelect(CreateICmpUGT(narrow(teamSize_), getInt32(distance)), more, sum);
    }
    return sum;
  }

  void addToOtherSum(const Port &port, llvm::Value *terms, const Rows &rows, Mask exists) {
    llvm::Value *total = get(port.total);
    CreateStore(CreateSelect(exists, CreateFAdd(total, terms), total), port.total);
    if (port.isParameter)
      return;
    llvm::Value *data = word(port, &TeamPort::data);
    llvm::Value *edge = rows.at(Value());
    ifThen(sums(port, TeamSum::OverSlab), [&] {
      llvm::Value *sum = sumOfSlab(port, terms);
      llvm::Value *offset = CreateAdd(CreateMul(head_, word(port, &TeamPort::headBytes)),
                                      CreateMul(slab_, getInt64(sizeOf(port.dtype))));
      ifThen(CreateAnd({exists, hasTile_, CreateIsNull(member_)}),
             [&] { CreateStore(sum, addressIn(port, data, edge, offset)); });
    });
    if (!isScalar(port.role))
      ifThen(CreateAnd(exists, sums(port, TeamSum::None)), [&] { store(port, data, edge, terms); });
  }

  void emitEdge(const Rows &rows, ArrayRef<llvm::Value *> loaded, Mask exists) {
    DenseMap<Value, Lanes> values;
    for (auto [port, stored] : llvm::zip(ports_, loaded))
      values[port.value] = fromStorage(*this, port.dtype, stored);
    emitEdgeBody(*this, op_, values);
    for (const Port &port : ports_)
      if (port.isOtherSum())
        addToOtherSum(port, values.at(port.value).value, rows, exists);
    ifThen(exists, [&] {
      if (segments_) {
        reachSegment(rows.at(segments_));
        CreateStore(getTrue(), hasEdges_);
      }
      for (const Port &port : ports_)
        if (port.isBySegment())
          CreateStore(combine(*this, port.role, get(port.total), values.at(port.value).value),
                      port.total);
        else if (port.role == EdgeRole::Write)
          store(port, word(port, &TeamPort::data), rows.at(Value()),
                toStorage(*this, values.at(port.value)));
    });
  }

  /// The position `step` after `first`, or else one that exists.
  llvm::Value *positionAt(llvm::Value *first, unsigned step) {
    llvm::Value *last = CreateBinaryIntrinsic(llvm::Intrinsic::smax, oneLess(end_), getInt32(0));
    return least(CreateAdd(first, getInt32(step)), last);
  }

  /// For each edge of a batch, an index from each list. Of a wider one, the low half is enough.
  Values loadIndices(llvm::Value *first, unsigned batch) {
    Values indices;
    for (unsigned step = 0; step < batch; ++step)
      for (auto [plan, port] : lists_) {
        llvm::Value *position = positionAt(first, step);
        if (!plan && !segments_) {
          indices.push_back(position);
          continue;
        }
        // A branch would make the next load wait, so a missing list reads the cuts, in vain.
        llvm::Value *list = word(*port, &TeamPort::rows);
        if (!plan)
          list = CreateSelect(CreateIsNotNull(list), list, word(&TeamGrid::cuts));
        llvm::Value *offset = bytesTo(position, word(*port, &TeamPort::indexBytes));
        indices.push_back(CreateLoad(getInt32Ty(), CreatePtrAdd(toPointer(list), offset)));
      }
    return indices;
  }

  Rows rowsOf(llvm::Value *position, ArrayRef<Variable> indices) {
    Rows rows;
    for (auto [list, index] : llvm::zip(lists_, indices)) {
      auto [plan, port] = list;
      rows[plan] = get(index);
      if (!plan)
        rows[plan] = CreateSelect(CreateIsNull(word(*port, &TeamPort::rows)), position, rows[plan]);
    }
    return rows;
  }

  /// The inputs of one edge; those of `parameters` are not loaded again.
  Values loadRows(const Rows &rows, const Values &parameters) {
    Values loaded = parameters;
    for (auto [port, stored] : llvm::zip(ports_, loaded))
      if (!stored)
        stored = load(port, word(port, &TeamPort::data), rows.at(port.plan));
    return loaded;
  }

  void walk(unsigned batch) {
    findFeatures();
    Values parameters;
    for (Port &port : ports_) {
      if (isRead(port.role))
        parameters.push_back(port.isParameter ? load(port, word(port, &TeamPort::data), getInt32(0))
                                              : nullptr);
      port.total = port.role >= EdgeRole::Sum ? variable(zeros(port)) : nullptr;
      port.base = port.hasBase ? variable(zeros(port)) : nullptr;
    }
    if (segments_) {
      segment_ = variable(firstSegment_);
      hasEdges_ = variable(getFalse());
      startSegment();
    }
    Variable position = variable(first_);
    auto indices = llvm::map_to_vector(loadIndices(first_, batch),
                                       [&](llvm::Value *index) { return variable(index); });
    repeat([&] {
      llvm::Value *first = get(position);
      SmallVector<Rows> rows;
      SmallVector<Values> loaded;
      for (unsigned step = 0; step < batch; ++step) {
        rows.push_back(
            rowsOf(positionAt(first, step), ArrayRef(indices).drop_front(step * lists_.size())));
        loaded.push_back(loadRows(rows.back(), parameters));
      }
      llvm::Value *next = CreateAdd(first, getInt32(batch));
      CreateStore(next, position);
      for (auto [index, ahead] : llvm::zip(indices, loadIndices(next, batch)))
        CreateStore(ahead, index);
      for (unsigned step = 0; step < batch; ++step)
        emitEdge(rows[step], loaded[step], CreateICmpSLT(CreateAdd(first, getInt32(step)), end_));
      return anyOfWarp(CreateICmpSLT(next, end_));
    });
    if (segments_)
      reachSegment(endSegment_);
    for (const Port &port : ports_)
      if (port.isOtherSum())
        ifThen(sums(port, TeamSum::OverTile),
               [&] { store(port, word(port, &TeamPort::data), tile_, get(port.total)); });
  }

  EdgeMapOp op_;
  SmallVector<Port> ports_;
  /// The ports of one plan share their list of rows. This has the first of them.
  llvm::MapVector<Value, const Port *> lists_;
  /// The plan of the outputs that are by segment.
  Value segments_;

  llvm::Value *tile_ = nullptr, *head_ = nullptr, *slab_ = nullptr;
  llvm::Value *member_ = nullptr, *teamSize_ = nullptr;
  /// The tile's positions and segments.
  llvm::Value *first_ = nullptr, *end_ = nullptr, *firstSegment_ = nullptr, *endSegment_ = nullptr;
  Mask hasTile_ = nullptr, startsWithChunk_ = nullptr, continuesSegment_ = nullptr;

  // The walk is emitted twice, and these belong to the present one.
  bool isPacked_ = false;
  /// The thread's features, or only the first if they are packed; and whether it may store each.
  Values features_;
  SmallVector<Mask> hasFeature_;
  Variable segment_ = nullptr, hasEdges_ = nullptr;
};

} // namespace

std::string emitCudaEdgeKernel(EdgeMapOp op) {
  llvm::LLVMContext context;
  llvm::Module module("", context);
  EdgeKernelEmitter(module, op, portsOf(op)).emit();
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

} // namespace sparse_mlir::compiler
