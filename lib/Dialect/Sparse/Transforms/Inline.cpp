#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Sparse/Transforms/Shard.h"

#include "llvm/ADT/SCCIterator.h"

#include <map>

namespace sparse_mlir::compiler::sparse {

namespace {

/// Calls that double at each level would otherwise grow a small graph without bound.
constexpr int64_t kMostInlinedOps = 50000;

/// The functions that `function` itself calls or differentiates.
SmallVector<Operation *> calleesOf(Operation *function, SymbolTable &symbols) {
  SmallVector<Operation *> callees;
  forEachOp(function, [&](Operation *op) {
    if (auto name = op->getAttrOfType<FlatSymbolRefAttr>("callee"))
      callees.push_back(symbols.lookup(name.getAttr()));
  });
  return callees;
}

/// A function in the graph of calls, in the form that LLVM's graph algorithms take.
struct CallNode {
  Operation *function = nullptr;
  SmallVector<CallNode *, 2> callees = {};
};

} // namespace
} // namespace sparse_mlir::compiler::sparse

template <>
struct llvm::GraphTraits<sparse_mlir::compiler::sparse::CallNode *> {
  using NodeRef = sparse_mlir::compiler::sparse::CallNode *;
  using ChildIteratorType = NodeRef *;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
  static ChildIteratorType child_begin(NodeRef node) { return node->callees.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace sparse_mlir::compiler::sparse {

LogicalResult inlineIntoEntries(ModuleOp module) {
  SymbolTable symbols(module);
  DenseSet<Operation *> recursive = findRecursiveFunctions(symbols);
  for (auto function : module.getOps<func::FuncOp>()) {
    if (failed(checkMarks(function)))
      return failure();
    if (function.isPublic())
      inlineCalls(function, symbols, recursive);
  }
  removeUnusedFunctions(module);
  return success();
}

DenseSet<Operation *> findRecursiveFunctions(SymbolTable &symbols) {
  std::map<Operation *, CallNode> nodes;
  CallNode root;
  for (auto function : cast<ModuleOp>(symbols.getOp()).getOps<func::FuncOp>()) {
    CallNode &node = nodes[function];
    node.function = function;
    for (Operation *callee : calleesOf(function, symbols))
      node.callees.push_back(&nodes[callee]);
    root.callees.push_back(&node);
  }
  DenseSet<Operation *> recursive;
  for (auto component = llvm::scc_begin(&root); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      for (CallNode *node : *component)
        recursive.insert(node->function);
  return recursive;
}

void inlineCalls(func::FuncOp function, SymbolTable &symbols,
                 const DenseSet<Operation *> &recursive) {
  SmallVector<func::CallOp> calls;
  function.walk([&](func::CallOp call) { calls.push_back(call); });
  for (int64_t inlined = 0; !calls.empty() && inlined < kMostInlinedOps;) {
    func::CallOp call = calls.pop_back_val();
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (recursive.contains(callee) || callee->hasAttr(kCustomVjp) ||
        !callee.getBody().hasOneBlock())
      continue;
    if (!callee->hasAttr(kSplit))
      function->removeAttr(kSplit);
    OpBuilder builder(call);
    Operation *previous = call->getPrevNode();
    call.replaceAllUsesWith(cloneBody(builder, callee.front(), call.getOperands()));
    for (Operation *op = call->getPrevNode(); op != previous; op = op->getPrevNode())
      op->walk([&](Operation *clone) {
        ++inlined;
        if (auto inner = dyn_cast<func::CallOp>(clone))
          calls.push_back(inner);
      });
    call.erase();
  }
}

void removeUnusedFunctions(ModuleOp module) {
  SymbolTable symbols(module);
  SetVector<Operation *> used;
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic())
      used.insert(function);
  for (size_t next = 0; next < used.size(); ++next) {
    used.insert_range(calleesOf(used[next], symbols));
    if (auto rule = used[next]->getAttrOfType<FlatSymbolRefAttr>(kCustomVjp))
      used.insert(symbols.lookup(rule.getAttr()));
  }
  for (auto function : llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
    if (!used.contains(function))
      function.erase();
}

} // namespace sparse_mlir::compiler::sparse
