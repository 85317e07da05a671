#include "sparse-mlir/Execution/ResultTypes.h"

#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/IR/Verifier.h"

namespace sparse_mlir {
namespace compiler {
namespace {

class Inference {
public:
  Inference() {
    context_.loadDialect<SparseDialect>();
    context_.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
      if (error_.empty())
        error_ = diagnostic.str();
    });
  }

  std::vector<ValueType> run(const std::string &name, ArrayRef<ValueType> operands,
                             const std::string &attributes, ArrayRef<ValueType> declared) {
    error_.clear();
    OperationState state(UnknownLoc::get(&context_), name);
    if (!state.name.isRegistered())
      fail("there is no op ", name);
    Block arguments;
    for (const ValueType &type : operands)
      state.addOperands(arguments.addArgument(checkedType(type), state.location));
    for (const ValueType &type : declared)
      state.addTypes(checkedType(type));
    addAttributes(state, attributes);

    // The first op is only there to turn attributes into properties.
    OwningOpRef<Operation *> op(Operation::create(state));
    if (auto inferring = dyn_cast<InferTypeOpInterface>(op.get()))
      require(inferring.refineReturnTypes(&context_, state.location, state.operands,
                                          op.get()->getRawDictionaryAttrs(),
                                          op.get()->getPropertiesStorage(), {}, state.types));
    OwningOpRef<Operation *> typed(Operation::create(state));
    require(verify(typed.get()));
    std::vector<ValueType> results;
    for (Type type : state.types)
      results.push_back(describe(type));
    return results;
  }

private:
  Type checkedType(const ValueType &type) {
    if (type.shape.rank() > kMaxRank)
      fail("the rank ", type.shape.rank(), " is above the limit of ", kMaxRank);
    if (type.denseDims < 0 || type.sparseRank() < 0)
      fail("a value of rank ", type.shape.rank(), " cannot have ", type.denseDims,
           " dense dimensions");
    return typeOf(&context_, type);
  }

  void addAttributes(OperationState &state, const std::string &text) {
    auto attributes = dyn_cast_or_null<DictionaryAttr>(parseAttribute(text, &context_));
    if (!attributes)
      fail("cannot read the attributes ", text);
    state.addAttributes(attributes.getValue());
    require(state.name.verifyInherentAttrs(state.attributes, [&] {
      return emitError(state.location) << "'" << state.name.getStringRef() << "' op ";
    }));
  }

  void require(LogicalResult result) const {
    if (failed(result))
      fail(error_);
  }

  std::string error_;
  MLIRContext context_{MLIRContext::Threading::DISABLED};
};

} // namespace
} // namespace compiler

std::vector<ValueType> inferResultTypes(const std::string &op,
                                        const std::vector<ValueType> &operands,
                                        const std::string &attributes,
                                        const std::vector<ValueType> &declared) {
  // Making a context takes far longer than inferring a type.
  thread_local compiler::Inference inference;
  return inference.run(op, operands, attributes, declared);
}

} // namespace sparse_mlir
