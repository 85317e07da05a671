#include "sparse-mlir/Execution/Draw.h"

#include "sparse-mlir/Conversion/SparseToPlan.h"
#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"
#include "sparse-mlir/Dialect/Runtime/IR/Ops.h"
#include "sparse-mlir/Dialect/Utils/Channels.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Error.h"

namespace sparse_mlir::compiler {

namespace {

/// Fill and line. Orange and blue stay apart for the colour-blind.
struct Colour {
  StringRef fill, line;
};
constexpr Colour kPatternWork = {"#ffd9a8", "#c26a00"};
constexpr Colour kValueWork = {"#c9e2f7", "#1f6aa5"};
constexpr Colour kControl = {"#eeeeee", "#777777"};

std::string quoted(StringRef text) {
  std::string result = "\"";
  for (char letter : text) {
    if (letter == '\n')
      result += "\\n";
    else if (letter == '&')
      result += "&amp;";
    else if (letter == '"' || letter == '\\')
      result += {'\\', letter};
    else
      result += letter;
  }
  return result + "\"";
}

bool isStructure(Type type) {
  return isPattern(type) || isa<AlignmentType, GroupingType, PlanType>(type);
}

Colour colourOf(Type type) {
  if (isStructure(type))
    return kPatternWork;
  return isShaped(type) ? kValueWork : kControl;
}

/// Sizes and constants would hide the work.
bool isLeftOut(Operation *op) {
  return op->hasTrait<Bookkeeping>() || op->hasTrait<OpTrait::ConstantLike>() ||
         (op->hasTrait<OpTrait::IsTerminator>() && op->getNumOperands() == 0);
}

bool passesOperandOn(Operation *op) {
  return (op->hasTrait<ChecksOperand>() || isa<BoxOp>(op)) && op->getNumOperands() > 0;
}

std::string labelOf(Operation *op) {
  std::string label =
      (op->hasTrait<Planning>() ? op->getName().getStringRef() : op->getName().stripDialect())
          .str();
  if (op->hasTrait<Generated>()) {
    constexpr size_t kNamesOnALine = 3;
    llvm::SetVector<StringRef> names;
    for (Operation &inner : op->getRegion(0).front().without_terminator())
      if (!isLeftOut(&inner))
        names.insert(inner.getName().stripDialect());
    for (auto [index, name] : llvm::enumerate(names))
      label += (Twine(index % kNamesOnALine == 0 ? "\n" : ", ") + name).str();
  }
  if (auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee"))
    label += (" @" + callee.getValue()).str();
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    label += "\nline " + std::to_string(place.getLine());
  return label;
}

class Drawing {
public:
  std::string draw(ModuleOp module) {
    nodes_ << "digraph {\n  graph [fontname=Helvetica, labeljust=l, ranksep=0.3, style=rounded]\n"
           << "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"filled,rounded\"]\n"
           << "  label=\"orange: work on patterns      blue: work on values\"\n";
    for (auto function : module.getOps<func::FuncOp>()) {
      openCluster(("@" + function.getName()).str());
      for (BlockArgument argument : function.getArguments()) {
        std::string label = "argument " + std::to_string(argument.getArgNumber()) + "\n";
        llvm::raw_string_ostream(label) << argument.getType();
        sources_[argument] = {addNode(label, kControl)};
      }
      drawRegion(function.getBody());
      nodes_ << "  }\n";
    }
    for (auto [from, to, colour] : edges_)
      nodes_ << "  n" << from << " -> n" << to << " [color=" << quoted(colour) << "]\n";
    return text_ + "}\n";
  }

private:
  void openCluster(StringRef label) {
    nodes_ << "  subgraph cluster" << count_++ << " {\n  label=" << quoted(label) << "\n";
  }

  int addNode(StringRef label, Colour colour) {
    nodes_ << "  n" << count_ << " [label=" << quoted(label)
           << ", fillcolor=" << quoted(colour.fill) << ", color=" << quoted(colour.line) << "]\n";
    return count_++;
  }

  void connect(ValueRange operands, int node) {
    for (Value operand : operands)
      for (int source : sources_.lookup(operand))
        edges_.insert({source, node, colourOf(operand.getType()).line});
  }

  /// Gives the node of the terminator, if it has one.
  std::optional<int> drawRegion(Region &region) {
    std::optional<int> last;
    for (Operation &op : region.getOps())
      last = drawOp(&op);
    return last;
  }

  /// Invariant work of a loop, without the cache that serves it later.
  void drawCached(scf::IfOp cached) {
    auto work = cached.elseBlock()->without_terminator();
    bool isShown =
        llvm::any_of(work, [](Operation &op) { return !isLeftOut(&op) && !passesOperandOn(&op); });
    if (isShown)
      openCluster("once");
    for (Operation &op : work)
      drawOp(&op);
    if (isShown)
      nodes_ << "  }\n";
    for (auto [result, made] : llvm::zip(cached.getResults(), cached.elseYield().getOperands()))
      sources_[result] = SmallVector<int, 2>(sources_.lookup(made));
  }

  std::optional<int> drawOp(Operation *op) {
    if (auto branch = dyn_cast<scf::IfOp>(op);
        branch && branch.getCondition().getDefiningOp<CacheHasOp>() && branch.elseBlock()) {
      drawCached(branch);
      return std::nullopt;
    }
    if (passesOperandOn(op))
      sources_[op->getResult(0)] = SmallVector<int, 2>(sources_.lookup(op->getOperand(0)));
    if (passesOperandOn(op) || isLeftOut(op))
      return std::nullopt;
    if (isControlFlow(op))
      openCluster("");
    Colour colour = kControl;
    if (op->hasTrait<Planning>() || isa<PatternOp>(op))
      colour = kPatternWork;
    else if (isa<SparseDialect, PlanDialect>(op->getDialect()))
      colour = kValueWork;
    int node = addNode(labelOf(op), colour);
    connect(op->getOperands(), node);
    SmallVector<int, 2> ends = {node};
    if (isControlFlow(op)) {
      ends.clear();
      for (Region &region : op->getRegions()) {
        for (Value argument : region.empty() ? ValueRange() : region.getArguments())
          sources_[argument] = {node};
        if (std::optional<int> end = drawRegion(region))
          ends.push_back(*end);
      }
      nodes_ << "  }\n";
    }
    for (Value result : op->getResults())
      sources_[result] = ends;
    return node;
  }

  std::string text_;
  llvm::raw_string_ostream nodes_{text_};
  int count_ = 0;
  DenseMap<Value, SmallVector<int, 2>> sources_;
  llvm::SetVector<std::tuple<int, int, StringRef>> edges_;
};

} // namespace

LogicalResult draw(ModuleOp original, StringRef file) {
  // Patterns show only in `plan`, and later passes must get the graph as it was.
  OwningOpRef<ModuleOp> module = original.clone();
  if (module->getOps<func::FuncOp>().empty() || original->hasAttr(rt::kDevice))
    return emitError(module->getLoc(), "there is no function to draw; draw before lowering");
  for (auto function : module->getOps<func::FuncOp>())
    if (failed(convertToPlan(function)))
      return failure();
  std::string text = Drawing().draw(*module);
  if (file.empty()) {
    pendingDrawings() += text;
  } else if (llvm::Error error = llvm::writeToOutput(file, [&](llvm::raw_ostream &stream) {
               stream << text;
               return llvm::Error::success();
             })) {
    return emitError(UnknownLoc::get(original.getContext()), "cannot write ")
           << llvm::toString(std::move(error));
  }
  return success();
}

std::string &pendingDrawings() {
  static std::string text;
  return text;
}

} // namespace sparse_mlir::compiler
