// The dialect that users write, its types, and the classes that its ops are made of.
#ifndef SPARSE_DIALECT_TD
#define SPARSE_DIALECT_TD

include "Base.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def Sparse_Dialect : Dialect {
  let name = "sparse";
  let cppNamespace = "::sparse_mlir::compiler::sparse";
  let summary = "Sparse and dense tensor ops, and their gradients";
  let useDefaultTypePrinterParser = 1;
  let hasCanonicalizer = 1;
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::tensor::TensorDialect"];
  let extraClassDeclaration = [{
    /// Each family of ops is compiled, and so registered, in a file of its own.
    template <class Family> void addFamily(Family);
    template <class... Ops> void addAll(OpList<Ops...>) { addOperations<Ops...>(); }
    void addTypes();
  }];
}

class Sparse_Type<string name, string mnemonic> : ObjectType<Sparse_Dialect, name, mnemonic>;

class Sparse_ValueType<string name, string typeMnemonic> : Sparse_Type<name, typeMnemonic> {
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, "::mlir::Type":$elementType,
                        "int64_t":$denseDims);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def Sparse_CooType : Sparse_ValueType<"Coo", "coo"> {
  let summary = "sparse tensor by coordinates";
  let description = [{
    `!sparse.coo<?x?x?xf32>` has any rank from 1. With `dense_dims = k`, as in
    `!sparse.coo<?x?x16xf32, dense_dims = 1>`, each stored entry is a dense block over the last `k`
    dimensions.
  }];
}

def Sparse_CsrType : Sparse_ValueType<"Csr", "csr"> {
  let summary = "sparse matrix by compressed rows";
  let description = [{
    `!sparse.csr<?x?xf32>`. Further leading dimensions are a batch, whose members each have their
    own number of entries. `dense_dims` is as for COO.
  }];
}

def Sparse_FactorsType : Sparse_Type<"Factors", "factors"> {
  let summary = "square matrix with its factors";
  let description = [{
    `!sparse.factors<f64>` is what `factor` gives; for a batch, `!sparse.factors<?xf64>`. `solve` and
    `logdet` use the factors, and all else sees the matrix, as CSR.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$batch, "::mlir::Type":$elementType);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def Sparse_PatternType : Sparse_Type<"Pattern", "pattern"> {
  let summary = "pattern";
  let description = [{
    `!sparse.pattern<csr, ?x?>` says which positions of the sparse dimensions are stored.
  }];
  let parameters = (ins "::sparse_mlir::Layout":$layout, ArrayRefParameter<"int64_t">:$shape);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def CompositeOp : OpInterface<"CompositeOp"> {
  let cppNamespace = "::sparse_mlir::compiler::sparse";
  let description = [{
    An op that stands for others of this dialect. It has no kernel, and no rule for gradients or ranks.
  }];
  let methods = [
    InterfaceMethod<"Builds the results. They are then cast to the op's own types.",
                    "::llvm::SmallVector<::mlir::Value>", "decompose", (ins "Composer &":$composer)>
  ];
}
defvar Composite = DeclareOpInterfaceMethods<CompositeOp>;

def FromSizes : GraphTrait<"FromSizes">;
def MakesPattern : GraphTrait<"MakesPattern">;
def Reducing : GraphTrait<"Reducing">;

class Sparse_Op<string mnemonic, list<Trait> traits = []>
    : GraphOp<Sparse_Dialect, mnemonic, traits>;

// An op with results. It has no effects; it may fail, so it is not speculatable, but it goes if
// nothing uses it. `inference` is a C++ expression over `op` that gives the results' types, or
// `fail`s with what to change. See `Inference.h`.
class Sparse_ValueOp<string mnemonic, list<Trait> traits = [], string inference = "infer(op)">
    : Sparse_Op<mnemonic, traits # [NoMemoryEffect,
                DeclareOpInterfaceMethods<InferTypeOpInterface, ["refineReturnTypes"]>]> {
  let results = (outs AnyValue:$result);
  let hasVerifier = 1;
  let definitions = [{
    static ResultTypes inferResults($cppClass op) { return {}] # inference # [{}; }
    LogicalResult $cppClass::verify() {
      return runCheck(*this, [&] { requireDeclared(*this, inferResults(*this)); });
    }
    LogicalResult $cppClass::refineReturnTypes(MLIRContext *context,
        std::optional<Location> location, ValueRange operands, DictionaryAttr attributes,
        OpaqueProperties properties, RegionRange, SmallVectorImpl<Type> &types) {
      return refineTypes(OperationName(getOperationName(), context), location, operands,
          attributes, properties, types, [](Operation *op) { return inferResults($cppClass(op)); });
    }
    LogicalResult $cppClass::inferReturnTypes(MLIRContext *context,
        std::optional<Location> location, ValueRange operands, DictionaryAttr attributes,
        OpaqueProperties properties, RegionRange regions, SmallVectorImpl<Type> &types) {
      return refineReturnTypes(context, location, operands, attributes, properties, regions, types);
    }
  }];
}

#endif
