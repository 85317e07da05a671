// `einsum` brings each operand to its labels' sizes, takes diagonals, sums what one operand has
// alone, multiplies in a chosen order, and lays the last product out as the result's type says.
#include "Contractor.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler::sparse {
namespace {

SizeList sizesOfOperand(TermBuilder &builder, Value operand) {
  return GraphBuilder::elementsOf(builder.apply<ShapeOp>(operand), rankOf(operand));
}

/// A size that no type gives is that of the first sparse operand, or what the tensors broadcast to.
void findSizes(TermBuilder &builder, const Equation &equation, ValueRange operands) {
  for (auto [label, known] : equation.sizes) {
    SizeList size = {known == kAnySize ? 1 : known};
    bool isJoined = false;
    for (auto [labels, operand] : llvm::zip(equation.inputs, operands)) {
      if (known != kAnySize || !has(labels, label))
        continue;
      Size own = sizesOfOperand(builder, operand)[labels.find(label)];
      bool isFixed = isSparse(operand.getType());
      size = isJoined && !isFixed ? builder.join(size, own) : SizeList{own};
      isJoined = true;
      if (isFixed)
        break;
    }
    builder.setSize(label, size[0]);
  }
}

/// Whether the size of `label` is read from another dimension than this one, which may then differ.
bool mayDiffer(TermBuilder &builder, Value operand, int axis, Label label) {
  Size size = builder.sizeOf(label);
  if (!size.source)
    return size.value != describe(operand).shape[axis];
  auto read = size.source.getDefiningOp<ShapeOp>();
  return !read || read.getInput() != operand || size.value != axis;
}

bool mayDiffer(TermBuilder &builder, Value operand, const Labels &labels) {
  return llvm::any_of(llvm::enumerate(labels), [&](auto each) {
    return mayDiffer(builder, operand, static_cast<int>(each.index()), each.value());
  });
}

Term checkedSparse(TermBuilder &builder, Value operand, const Labels &labels, StringRef name) {
  size_t rank = describe(operand).sparseRank();
  Term term{operand, labels.substr(0, rank), labels.substr(rank)};
  if (mayDiffer(builder, operand, labels)) {
    Value pattern = builder.patternOf(operand);
    SizeList blocks =
        SizeList{builder.entriesOf(pattern)} + builder.sizesOfGroups(separate(term.dense));
    term.value = builder.withValues(
        builder.checkShape(pattern, builder.sizesOfGroups(separate(term.sparse)), name),
        builder.checkShape(builder.valuesOf(operand), blocks, ("the values of " + name).str()));
  }
  return builder.withoutRepeats(term);
}

/// Dimensions of size 1 stretch. Where the type says so, the label is just left out.
Term checkedTensor(TermBuilder &builder, Value operand, const Labels &labels, StringRef name,
                   const Equation &equation) {
  if (!mayDiffer(builder, operand, labels))
    return builder.withoutRepeats({operand, {}, labels});
  SizeList own = sizesOfOperand(builder, operand);
  SizeList square;
  SizeList sizes;
  Labels left;
  bool hasRepeats = false;
  for (auto [axis, label, size] : llvm::enumerate(labels, describe(operand).shape)) {
    square.push_back(own[labels.find(label)]);
    hasRepeats |= labels.find(label) != axis;
    if (size == 1 && equation.sizes.at(label) != 1 && llvm::count(labels, label) == 1)
      continue;
    sizes.push_back(own[axis]);
    left.push_back(label);
  }
  Type type = builder.valueType(0, left.size(), operand);
  Value value = operand;
  if (hasRepeats)
    value = builder.checkShape(value, square, ("the diagonal of " + name).str());
  if (left != labels)
    value = builder.make<ReshapeOp>(type, {value, builder.shape(sizes)});
  value = builder.make<BroadcastOp>(type,
                                    {value, builder.shape(builder.sizesOfGroups(separate(left)))});
  return builder.withoutRepeats({value, {}, left});
}

Value laidOut(TermBuilder &builder, Term term, const Labels &output, const ValueType &result) {
  if (!result.isSparse()) {
    if (term.isSparse())
      term = builder.ungrouped(
          builder.apply<ToDenseOp>(term.value), {},
          chain({term.sparse.empty() ? Groups(1) : Groups(), separate(term.labels())}));
    return builder.transposed(term, {}, output).value;
  }
  Labels sparse = output.substr(0, result.sparseRank());
  Labels dense = without(output, sparse);
  return builder
      .transposed(builder.densified(builder.sparsified(term, sparse), dense), sparse, dense)
      .value;
}

} // namespace

SmallVector<Value> EinsumOp::decompose(Composer &) {
  TermBuilder builder(*this);
  Equation equation(*this);
  ValueType result = describe(getResult());
  findSizes(builder, equation, getInputs());

  // Steps in between must not round to 16 bits. One product of plain operands is one kernel.
  bool widens = getInputs().size() > 2 || llvm::any_of(getInputs(), [](Value operand) {
                  return describe(operand).denseDims > 0;
                });
  SmallVector<Term> terms;
  SmallVector<Outline> outlines;
  for (auto [index, operand, labels] : llvm::enumerate(getInputs(), equation.inputs)) {
    std::string name = concat("operand ", index);
    Term &term = terms.emplace_back(isSparse(operand.getType())
                                        ? checkedSparse(builder, operand, labels, name)
                                        : checkedTensor(builder, operand, labels, name, equation));
    term.value = widens ? builder.widen(term.value) : term.value;
    outlines.push_back({term.sparse, term.dense, term.isSparse() ? 1.0 : 0.0});
  }
  auto isDenseResult = [&](size_t termCount) {
    return !result.isSparse() && termCount == terms.size();
  };
  for (auto [index, term] : llvm::enumerate(terms))
    term = builder.summed(term, neededBeside(outlines, index, equation.output), isDenseResult(1));

  ContractionOrder order(equation, outlines, !result.isSparse());
  Contractor contractor(builder, order, equation.output);
  if (std::optional<Term> whole = result.isSparse() ? std::nullopt : contractor.inOnePass(terms))
    return {laidOut(builder, *whole, equation.output, result)};
  for (const Contraction &step : order.steps()) {
    const Term &lhs = terms[step.terms[0]];
    const Term &rhs = terms[step.terms[1]];
    bool isLast = isDenseResult(step.terms.size());
    step.replaceTerms(
        terms, step.terms.size() == 2
                   ? contractor.product(lhs, rhs, step.kept, isLast)
                   : contractor.sampledProduct(lhs, rhs, terms[step.terms[2]], step.kept, isLast));
  }
  return {laidOut(builder, terms[0], equation.output, result)};
}

} // namespace sparse_mlir::compiler::sparse
