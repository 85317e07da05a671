// The dialect in which a pattern is a value of its own. Its ops are *plans*, which work on structure
// alone, and *kernels*, which work on tensors. The `values` of a pattern are a tensor
// `[nnz, dense dimensions...]`; an op fails if their count is not the pattern's. No axis is negative.
// Every pattern is written as COO, as layouts matter only at a function's boundary.
#ifndef PLAN_DIALECT_TD
#define PLAN_DIALECT_TD

include "Base.td"

def Plan_Dialect : Dialect {
  let name = "plan";
  let cppNamespace = "::sparse_mlir::compiler::plan";
  let summary = "Plans on patterns, and kernels on their values";
  let useDefaultTypePrinterParser = 1;
  let dependentDialects = ["::sparse_mlir::compiler::sparse::SparseDialect"];
  let extraClassDeclaration = [{
    /// Each family of ops is compiled, and so registered, in a file of its own.
    template <class Family> void addFamily(Family);
    template <class... Ops> void addAll(OpList<Ops...>) { addOperations<Ops...>(); }
  }];
}

def Alignment : ObjectType<Plan_Dialect, "Alignment", "alignment"> {
  let summary = "alignment plan";
  let description = "Which entries of one pattern are which entries of another.";
}

def Grouping : ObjectType<Plan_Dialect, "Grouping", "grouping"> {
  let summary = "grouping plan";
  let description = "Items, numbered in row-major order, sorted stably into numbered groups.";
}

def Plan_PlanType : ObjectType<Plan_Dialect, "Plan", "of"> {
  let summary = "plan";
  let description = [{
    A plan that only one family of ops reads, such as `!plan.of<"neighbours">`.
  }];
  let parameters = (ins StringRefParameter<>:$kind);
  let assemblyFormat = "`<` $kind `>`";
}

def Tape : ObjectType<Plan_Dialect, "Tape", "tape"> {
  let summary = "tape";
  let description = "A stack of the values that a backward pass needs from a loop or a branch.";
}

// The runtime reads `Sizes` and a `Count` on the host, and refuses negative ones; `Dense` and
// `Indices` it reads on the device. These are the same types, read in other ways.
class ReadOtherwise<Type type> : Type<type.predicate, type.summary>;
// On the host, with either sign.
def SignedSizes : ReadOtherwise<Sizes>;
def SignedCount : ReadOtherwise<Count>;
// On the device.
def Seed : ReadOtherwise<CountOrSizes>;
def DeviceCount : ReadOtherwise<Count>;
def RowNumbers : ReadOtherwise<Sizes>;
// Where it is, so that sizes which only pass through stay on the host.
def DenseAnywhere : ReadOtherwise<Dense>;

// `runtimeName` is its class in the runtime.
class Plan<string kind, string runtimeName>
    : Type<CPred<"$_self == ::sparse_mlir::compiler::plan::PlanType::get($_self.getContext(), \"" #
                 kind # "\")">, "a " # kind # " plan"> {
  string planKind = kind;
  string runtimeClass = runtimeName;
}
// For each entry of one pattern, the entry of another that it comes from.
defvar Picks = Plan<"picks", "Picks">;
// What a Krylov method works with, on one rank or several.
defvar Preconditioner = Plan<"preconditioner", "Preconditioner">;
defvar PreconditionerKind = (ins Choice<["jacobi", "amg", "ilu", "none"]>:$kind);

def Assertion : GraphTrait<"Assertion">;
def Bookkeeping : GraphTrait<"Bookkeeping">;
def ChecksOperand : GraphTrait<"ChecksOperand">;
def Differentiable : GraphTrait<"Differentiable">;
def Generated : GraphTrait<"Generated">;
def GivesSizes : GraphTrait<"GivesSizes">;
def KeepsEntries : GraphTrait<"KeepsEntries">;
def MayRoundToTf32 : GraphTrait<"MayRoundToTf32">;
def Multilinear : GraphTrait<"Multilinear">;
def OfRanks : GraphTrait<"OfRanks">;
def Planning : GraphTrait<"Planning">;
def SharesMemory : GraphTrait<"SharesMemory">;
def Trivial : GraphTrait<"Trivial">;

def SizedOp : OpInterface<"SizedOp"> {
  let cppNamespace = "::sparse_mlir::compiler::plan";
  let description = "What the verifier, the size analysis and the size checks know of an op.";
  let methods = [
    InterfaceMethod<"The sizes of a result, given that the op does not fail. See `Sizes.h`.",
                    "::sparse_mlir::compiler::plan::Extents", "inferSizes",
                    (ins "SizeSource &":$s, "unsigned":$result)>,
    InterfaceMethod<"What the op needs of its operands' sizes, if a pass may remove it.",
                    "std::optional<::sparse_mlir::compiler::plan::SizeCondition>", "sizeCondition",
                    (ins "SizeSource &":$s)>
  ];
}

def CallingOp : OpInterface<"CallingOp"> {
  let cppNamespace = "::sparse_mlir::compiler::plan";
  let methods = [
    InterfaceMethod<"The function of the runtime that does the op's work; empty if none does.",
                    "::llvm::StringRef", "getRuntimeCallee">
  ];
}

defvar PlanInterfaces = [DeclareOpInterfaceMethods<SizedOp>, DeclareOpInterfaceMethods<CallingOp>];

// Passes write these ops, so their errors need not teach. The strings are C++ expressions over `op`:
//
// - `form` keeps a hand-written op from misleading its kernel. `f` is the `Form` of its operands.
// - `sizes` are the `Extents` of the result with the number `result` and the rank `rank`, from the
//   `SizeSource` `s`. For a result that is a plan, `planSizes` are.
// - `condition` is the op's `SizeCondition`.
class Plan_Op<string mnemonic, string form, string sizes, list<Trait> traits = []>
    : GraphOp<Plan_Dialect, mnemonic, traits # PlanInterfaces> {
  string planSizes = "Extents()";
  string condition = "std::nullopt";
  string callee = "";

  let hasVerifier = 1;
  let definitions = [{
    LogicalResult $cppClass::verify() {
      [[maybe_unused]] auto op = *this;
      return verifyPlanOp(op, [&]([[maybe_unused]] Form f) { return }] # form # [{; });
    }
    Extents $cppClass::inferSizes([[maybe_unused]] SizeSource &s, unsigned result) {
      auto op = *this;
      if (!isShaped(op->getResult(result).getType()))
        return }] # planSizes # [{;
      [[maybe_unused]] int rank = rankOf(op->getResult(result));
      return }] # sizes # [{;
    }
    std::optional<SizeCondition> $cppClass::sizeCondition([[maybe_unused]] SizeSource &s) {
      [[maybe_unused]] auto op = *this;
      return }] # condition # [{;
    }
    StringRef $cppClass::getRuntimeCallee() { return "}] # callee # [{"; }
  }];
}

// The `sizes` of a result of which nothing is known, and of an op without shaped results.
defvar Unknown = "unknown(rank)";
defvar None = "Extents()";

// An op that becomes a call of the runtime. The runtime's side of the call is generated from the
// op's record too. If the call has other attributes than the op, `siteAttributes` lists them.
class Plan_CallOp<string name> {
  string callee = name;
  dag siteAttributes = (ins);
}

class Plan_EffectOp<string mnemonic, string form = "true", string sizes = None,
                    list<Trait> traits = []>
    : Plan_Op<mnemonic, form, sizes, traits>, Plan_CallOp<!subst(".", "_", mnemonic)>;

// It may fail, so it is not speculatable, but it goes if nothing uses it.
class Plan_PureOp<string mnemonic, string form, string sizes, list<Trait> traits = []>
    : Plan_EffectOp<mnemonic, form, sizes, traits # [NoMemoryEffect]>;

class Plan_KernelOp<string mnemonic, string form, string sizes, list<Trait> traits = []>
    : Plan_PureOp<mnemonic, form, sizes, traits # [Differentiable]> {
  let results = (outs Dense:$result);
}

class Plan_PlanningOp<string mnemonic, string form, string sizes, list<Trait> traits = []>
    : Plan_PureOp<mnemonic, form, sizes, traits # [Planning]> {
  let callee = "plan_" # !subst("_pattern", "", mnemonic);
}

// It gives a pattern, and the plan by which `pick` brings values to it.
class Plan_PickingOp<string mnemonic, string form, string sizes>
    : Plan_PlanningOp<mnemonic, form, sizes> {
  let results = (outs Picks:$plan, Positions:$result);
  let planSizes = "Extents{s.entriesOf(op->getOperand(0)), s.entriesOf(op.getResult())}";
}

// It gives a pattern, and a plan whose items are the operand's entries and whose groups are the
// result's.
class Plan_RegroupingOp<string mnemonic, string form, string sizes, list<Trait> traits = []>
    : Plan_PlanningOp<mnemonic, form, sizes, traits> {
  let results = (outs Grouping:$plan, Positions:$result);
  let planSizes = "Extents{s.entriesOf(op.getResult()), s.entriesOf(op.getPattern())}";
}

#endif
