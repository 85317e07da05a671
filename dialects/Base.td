// What the ops of `sparse` and of `plan` are both made of.
#ifndef SPARSE_BASE_TD
#define SPARSE_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Counted : NativeTypeTrait<"Counted"> {
  let cppNamespace = "::sparse_mlir::compiler";
}

// A type whose values the runtime counts references to.
class ObjectType<Dialect dialect, string name, string typeMnemonic>
    : TypeDef<dialect, name, [Counted]> {
  let mnemonic = typeMnemonic;
}

class TypeWhere<string predicate, string summary>
    : Type<CPred<"::sparse_mlir::compiler::" # predicate # "($_self)">, summary>;

def Dense : TypeWhere<"isDense", "a ranked tensor">;
def SparseValue : TypeWhere<"isSparse", "a COO or CSR value">;
def Positions : TypeWhere<"isPattern", "pattern">;
def AnyValue : AnyTypeOf<[Dense, SparseValue], "a ranked tensor or a COO or CSR value">;
def SparseOrPattern : AnyTypeOf<[SparseValue, Positions], "a COO or CSR value or a pattern">;
def Shaped : AnyTypeOf<[Dense, SparseValue, Positions],
                       "a ranked tensor, a COO or CSR value or a pattern">;
def Indices : TypeWhere<"isIndexTensor", "a tensor of i32 or i64">;
def Count : TypeWhere<"isCount", "tensor<i64>">;
def Sizes : TypeWhere<"isSizes", "a 1-D tensor of i64">;
def CountOrSizes : AnyTypeOf<[Count, Sizes], "tensor<i64> or a 1-D tensor of i64">;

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
// One of some words, by default the first.
class Choice<list<string> words> : DefaultValuedOptionalAttr<
    StringBasedAttr<
        And<[StrAttr.predicate,
             Or<!foreach(word, words,
                 CPred<"::llvm::cast<::mlir::StringAttr>($_self) == \"" # word # "\"">)>]>,
        "one of " # !interleave(words, ", ")>,
    "\"" # !head(words) # "\""> {
  list<string> choices = words;
}

// Attributes that an op of `sparse` hands on to its counterpart in `plan`, defaults included.
defvar Stream = (ins Integer<0>:$stream);
defvar UniformRange = (ins Number<"0.0">:$low, Number<"1.0">:$high);
defvar DropoutRate = (ins Number<"0.5">:$rate);
defvar Tolerances = (ins Number<"1e-8">:$atol, Number<"1e-5">:$rtol);

// `Dialect/Utils/Traits.h` says what each trait means.
class GraphTrait<string name> : NativeOpTrait<name> {
  let cppNamespace = "::sparse_mlir::compiler";
}
def Strict : GraphTrait<"Strict">;
def ElementwiseOp : GraphTrait<"Elementwise">;
def Cheap : GraphTrait<"Cheap">;
def Dividing : GraphTrait<"Dividing">;
def WholeValues : GraphTrait<"WholeValues">;

// `DIALECT.NAME operands {attributes} : (operand types) -> result types`, or with one type.
class GraphOp<Dialect dialect, string mnemonic, list<Trait> traits>
    : Op<dialect, mnemonic, traits # [Strict]> {
  // From which operand on the one-type form passes over operands, as it does over seeds.
  int typedOperands = 1000;
  // Whether a number may stand for an operand; it is then kept in the attribute `literals`.
  bit takesNumbers = 0;
  code definitions = "";

  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser,
                                         ::mlir::OperationState &state) {
      return parseGraphOp(parser, state, {}] # typedOperands # ", " #
          !if(takesNumbers, "true", "false") # [{});
    }
    void $cppClass::print(::mlir::OpAsmPrinter &printer) {
      printGraphOp(printer, getOperation(), }] # typedOperands # [{);
    }
  }] # definitions;
  // `GraphBuilder` makes ops by name, so the many default builders would only slow the build.
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::mlir::TypeRange":$types, "::mlir::ValueRange":$values), [{
    $_state.addTypes(types);
    $_state.addOperands(values);
  }]>];
}

#endif
