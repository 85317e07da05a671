// Dependences flow through a function as tangents do, so they follow the path that its loops and
// branches take. A digest flows the same way, and stands for the ops that would build one.
#include "Dependence.h"

#include "Autodiff/Forward/ForwardPass.h"
#include "sparse-mlir/Support/Error.h"

#include "llvm/Support/xxhash.h"

namespace sparse_mlir::compiler {
namespace {

class PatternPass : public ForwardPass {
public:
  PatternPass(func::FuncOp linear, SymbolTable &symbols)
      : ForwardPass(linear, linear.getArguments().back(),
                    linear.front().back().getOperands().back(), symbols),
        body_(linear.front()) {}

  LogicalResult run() {
    SmallVector<Operation *> ops = opsOf(body_);
    Value unknowns = body_.getArguments().back();
    Operation *end = body_.getTerminator();
    try {
      setInsertionPointToStart(&body_);
      Value own = summarize(
          [&] { return make<OwnDependenceOp>(patternType(2), count(sizesOf(unknowns)[0])); });
      nothing_ = summarize([&] {
        Value noNumbers = make<NumberingOp>(tensorType(1, getI64Type()), shape(Size(0)));
        return make<ReadDependenceOp>(patternType(2), {own, noNumbers});
      });
      setTangent(unknowns, own);
      forward(ops);
    } catch (const Error &error) {
      return reportAt(location, error.what());
    }
    // A dependence without entries gets its rows here.
    location = end->getLoc();
    setInsertionPoint(end);
    Value equations = end->getOperands().back();
    end->setOperands(summarize([&] {
      return make<StretchDependenceOp>(
          patternType(2), {tangentOrZeros(equations), shapeOf(equations), shapeOf(equations)});
    }));
    return success();
  }

protected:
  /// What stands for the dependence that `build` makes.
  virtual Value summarize(function_ref<Value()> build) { return build(); }

private:
  Type tangentType(Value value) override {
    return isa<TapeType>(value.getType()) ? value.getType() : nothing_.getType();
  }

  Value zerosFor(Value value) override {
    return isa<TapeType>(value.getType()) ? make<TapeZerosOp>(value.getType(), {value, nothing_})
                                          : nothing_;
  }

  void push(Operation *op) override {
    // Zeros depend on nothing, whatever tape they are shaped like.
    if (isa<TapeZerosOp>(op))
      return;
    auto of = [&](Value operand) {
      return isa<JoinOp>(op) ? tangentOrZeros(operand) : tangents_.lookup(operand);
    };
    for (OpResult result : op->getResults())
      if (wants(result))
        setTangent(result, summarize([&] { return buildDependence(*this, result, of); }));
  }

  Block &body_;
  Value nothing_;
};

/// The rules run as ever, but on digests. Then one digest of all that their ops read replaces
/// those. So nothing that a rule reads can be left out.
class DigestPass final : public PatternPass {
public:
  DigestPass(func::FuncOp linear, SymbolTable &symbols) : PatternPass(linear, symbols) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    linear->print(stream, OpPrintingFlags().printGenericOpForm().useLocalScope());
    program_ = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  }

private:
  Value summarize(function_ref<Value()> build) override {
    // It marks where the new ops start. Sizes that they read are put behind their values instead.
    Operation *start = constant(0.0, getI64Type()).getDefiningOp();
    Value built = build();
    SetVector<Operation *> ops;
    for (Operation &op : llvm::make_range(start->getIterator(), getInsertionPoint()))
      ops.insert(&op);
    SetVector<Value> read;
    for (Operation *op : ops)
      for (Value operand : op->getOperands())
        if (!ops.contains(operand.getDefiningOp()))
          read.insert(operand);
    if (ops.contains(built.getDefiningOp()))
      built = digest(read.getArrayRef(), {static_cast<int64_t>(program_.low64),
                                          static_cast<int64_t>(program_.high64), steps_++});
    for (Operation *op : llvm::reverse(ops))
      op->erase();
    return built;
  }

  Value digest(ValueRange values, ArrayRef<int64_t> salt = {}) {
    SmallVector<Value> operands;
    for (Value value : values)
      if (!value.getDefiningOp<ConstantOp>())
        operands.push_back(standInFor(value));
    return make<DigestOp>(tensorType(1, getI64Type()), operands, integers("salt", salt));
  }

  /// An index gets a digest of its own, so that it is compared only once. A plan may be made anew
  /// in each call, and so is known by what it is made from, unless it looks at values.
  Value standInFor(Value value) {
    Operation *source = value.getDefiningOp();
    if (source && source->hasTrait<Bookkeeping>() && isDense(value.getType()))
      return value;
    if (Value known = standIns_.lookup(value))
      return known;
    InsertionGuard guard(*this);
    setInsertionPointAfterValue(value);
    Value standIn = value;
    if (!isObject(value.getType()))
      standIn = box(value);
    else if (isDense(value.getType()))
      standIn = make<DigestOp>(tensorType(1, getI64Type()), value, integers("salt", {}));
    else if (source && (source->hasTrait<Planning>() || source->hasTrait<ChecksOperand>()) &&
             llvm::none_of(source->getOperandTypes(), isInexact))
      standIn = digest(source->getOperands());
    return standIns_[value] = standIn;
  }

  llvm::XXH128_hash_t program_ = {};
  int64_t steps_ = 0;
  DenseMap<Value, Value> standIns_;
};

} // namespace

LogicalResult givePattern(func::FuncOp linear, SymbolTable &symbols) {
  return PatternPass(linear, symbols).run();
}

LogicalResult giveDigestOfPattern(func::FuncOp linear, SymbolTable &symbols) {
  return DigestPass(linear, symbols).run();
}

} // namespace sparse_mlir::compiler
