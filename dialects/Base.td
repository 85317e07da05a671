// The dialect, its types, and the classes that its ops are made of.
#ifndef SPARSE_BASE_TD
#define SPARSE_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Sparse_Dialect : Dialect {
  let name = "sparse";
  let cppNamespace = "::sparse_mlir::compiler";
  let summary = "Sparse and dense tensor ops, and their gradients";
  let useDefaultTypePrinterParser = 1;
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::tensor::TensorDialect"];
  let extraClassDeclaration = [{
    /// Each family of ops is compiled, and so registered, in a file of its own.
    template <class Family> void addFamily();
    void addTypes();
  }];
}

class Sparse_Type<string name, string typeMnemonic> : TypeDef<Sparse_Dialect, name> {
  let mnemonic = typeMnemonic;
}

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

def Sparse_PatternType : Sparse_Type<"Pattern", "pattern"> {
  let summary = "pattern";
  let description = [{
    `!sparse.pattern<csr, ?x?>` says which positions of the sparse dimensions are stored.
  }];
  let parameters = (ins "::sparse_mlir::Layout":$layout, ArrayRefParameter<"int64_t">:$shape);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def Sparse_AlignmentType : Sparse_Type<"Alignment", "alignment"> {
  let summary = "alignment plan";
  let description = "Which entries of one pattern are which entries of another.";
}

def Sparse_GroupingType : Sparse_Type<"Grouping", "grouping"> {
  let summary = "grouping plan";
  let description = "Items, numbered in row-major order, sorted stably into numbered groups.";
}

def Sparse_PlanType : Sparse_Type<"Plan", "plan"> {
  let summary = "plan";
  let description = [{
    A plan that only one family of ops reads, such as `!sparse.plan<"neighbours">`.
  }];
  let parameters = (ins StringRefParameter<>:$kind);
  let assemblyFormat = "`<` $kind `>`";
}

def Sparse_TapeType : Sparse_Type<"Tape", "tape"> {
  let summary = "tape";
  let description = "A stack of the values that a backward pass needs from a loop or a branch.";
}

class TypeWhere<string predicate, string summary>
    : Type<CPred<"::sparse_mlir::compiler::" # predicate # "($_self)">, summary>;

def Dense : TypeWhere<"isDense", "a ranked tensor">;
def SparseValue : TypeWhere<"isSparse", "a COO or CSR value">;
def AnyValue : AnyTypeOf<[Dense, SparseValue], "a ranked tensor or a COO or CSR value">;
def SparseOrPattern
    : AnyTypeOf<[SparseValue, Sparse_PatternType], "a COO or CSR value or a pattern">;
def Shaped : AnyTypeOf<[Dense, SparseValue, Sparse_PatternType],
                       "a ranked tensor, a COO or CSR value or a pattern">;
def Indices : TypeWhere<"isIndexTensor", "a tensor of i32 or i64">;
def Count : TypeWhere<"isCount", "tensor<i64>">;
def Sizes : TypeWhere<"isSizes", "a 1-D tensor of i64">;
def CountOrSizes : AnyTypeOf<[Count, Sizes], "tensor<i64> or a 1-D tensor of i64">;
defvar Positions = Sparse_PatternType;
defvar Alignment = Sparse_AlignmentType;
defvar Grouping = Sparse_GroupingType;
class Plan<string kind>
    : Type<CPred<"$_self == ::sparse_mlir::compiler::PlanType::get($_self.getContext(), \"" #
                 kind # "\")">, "a " # kind # " plan">;

def IntegerValue : Attr<I64Attr.predicate, "an integer"> {
  let storageType = "::mlir::IntegerAttr";
  let returnType = "int64_t";
  let convertFromStorage = "$_self.getInt()";
  let constBuilderCall = "$_builder.getI64IntegerAttr($0)";
}

def NumberValue
    : Attr<CPred<"::llvm::isa<::mlir::FloatAttr, ::mlir::IntegerAttr>($_self)">, "a number"> {
  let returnType = "double";
  let convertFromStorage = "::sparse_mlir::compiler::toDouble($_self)";
  let constBuilderCall = "$_builder.getF64FloatAttr($0)";
}

class Integer<int absent> : DefaultValuedOptionalAttr<IntegerValue, !cast<string>(absent)>;
class Number<string absent> : DefaultValuedOptionalAttr<NumberValue, absent>;
class Choice<list<string> choices> : DefaultValuedOptionalAttr<
    StringBasedAttr<
        And<[StrAttr.predicate,
             Or<!foreach(choice, choices,
                 CPred<"::llvm::cast<::mlir::StringAttr>($_self) == \"" # choice # "\"">)>]>,
        "one of " # !interleave(choices, ", ")>,
    "\"" # !head(choices) # "\"">;

class Sparse_Trait<string name> : NativeOpTrait<name> {
  let cppNamespace = "::sparse_mlir::compiler";
}

// Refuses unknown attributes and unsupported types.
def Strict : Sparse_Trait<"Strict">;
// One scalar function of broadcast operands. It needs no kernel: the code generator makes one.
def ElementwiseOp : Sparse_Trait<"Elementwise">;
// Works on structure alone, and is worth doing once.
def PlanOp : Sparse_Trait<"Planning">;

// `sparse.NAME operands {attributes} : (operand types) -> result types`, or with one type.
class Sparse_Op<string mnemonic, list<Trait> traits>
    : Op<Sparse_Dialect, mnemonic, traits # [Strict]> {
  // From which operand on the one-type form passes over operands, as it does over seeds.
  int typedOperands = 1000;
  // Whether a number may stand for an operand; it is then kept in the attribute `literals`.
  bit takesNumbers = 0;
  code definitions = "";

  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser,
                                         ::mlir::OperationState &state) {
      return parseSparseOp(parser, state, {}] # typedOperands # ", " #
          !if(takesNumbers, "true", "false") # [{});
    }
    void $cppClass::print(::mlir::OpAsmPrinter &printer) {
      printSparseOp(printer, getOperation(), }] # typedOperands # [{);
    }
  }] # definitions;
  // `GraphBuilder` makes ops by name, so the many default builders would only slow the build.
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::mlir::TypeRange":$types, "::mlir::ValueRange":$values), [{
    $_state.addTypes(types);
    $_state.addOperands(values);
  }]>];
}

// An op that users write. `check` is a C++ expression over `op` that `fail`s with what to change.
class Sparse_CheckedOp<string mnemonic, string check, list<Trait> traits>
    : Sparse_Op<mnemonic, traits> {
  let hasVerifier = 1;
  let definitions = [{
    ::mlir::LogicalResult $cppClass::verify() {
      return runCheck(*this, [op = *this]() mutable { }] # check # [{; });
    }
  }];
}

// An op that passes write, and so one whose errors need not teach. `rule` is a C++ condition on
// `f`, the `Form` of `Checks.h`, that keeps a hand-written one from misleading its kernel.
class Sparse_LoweredOp<string mnemonic, string rule, list<Trait> traits = []>
    : Sparse_CheckedOp<mnemonic, "[[maybe_unused]] Form f{op}; requireForm(" # rule # ")",
                       traits # [NoMemoryEffect]>;

class Sparse_PlanOp<string mnemonic, string rule>
    : Sparse_LoweredOp<"plan." # mnemonic, rule, [PlanOp]>;

// It has no effects. It may fail, so it is not speculatable, but it goes if nothing uses it.
class Sparse_ValueOp<string mnemonic, string check = "check(op)", list<Trait> traits = []>
    : Sparse_CheckedOp<mnemonic, check, traits # [NoMemoryEffect]> {
  let results = (outs AnyValue:$result);
}

#endif
