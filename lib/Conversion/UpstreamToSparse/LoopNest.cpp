#include "LoopNest.h"

#include "Formulas.h"

namespace sparse_mlir::compiler::upstream {
namespace {

std::string subscripts(ArrayRef<unsigned> loops) {
  constexpr StringRef kLetters = "ijklmnopqrstuvwxyzabcdefgh";
  std::string text;
  for (unsigned loop : loops) {
    if (loop >= kLetters.size())
      fail("has more than ", kLetters.size(), " loops");
    text += kLetters[loop];
  }
  return text;
}

} // namespace

Loops loopsOf(ArrayRef<Field> fields) {
  auto weight = [](const Field &field) { return std::pair(field.isSparse(), field.loops.size()); };
  const Field &largest = *llvm::max_element(
      fields, [&](const Field &a, const Field &b) { return weight(a) < weight(b); });
  SetVector<unsigned> loops(llvm::from_range, largest.loops);
  for (const Field &field : fields)
    loops.insert_range(field.loops);
  return {loops.begin(), loops.end()};
}

Extents LoopNest::extentsOf(ArrayRef<unsigned> loops) const {
  return llvm::map_to_vector<4>(loops, [&](unsigned loop) { return extents_[loop]; });
}

Field LoopNest::indexOf(unsigned loop) {
  return pinned_[loop] ? Field{pinned_[loop]} : Field{emit.iota(extents_[loop]), {loop}, {}, true};
}

Field LoopNest::constant(Attribute number, Type element) {
  return {emit.constant(number, element), {}, number};
}

Field LoopNest::evaluate(AffineExpr expression) {
  if (auto loop = dyn_cast<AffineDimExpr>(expression))
    return indexOf(loop.getPosition());
  if (auto number = dyn_cast<AffineConstantExpr>(expression))
    return {emit.count(number.getValue())};
  auto binary = dyn_cast<AffineBinaryOpExpr>(expression);
  if (!binary)
    fail("cannot be imported with a symbol in an indexing map");
  return map({}, {evaluate(binary.getLHS()), evaluate(binary.getRHS())}, [&](ValueRange sides) {
    AffineExprKind kind = binary.getKind();
    if (kind == AffineExprKind::Add || kind == AffineExprKind::Mul)
      return emit.apply(kind == AffineExprKind::Add ? "add" : "multiply", sides);
    if (kind == AffineExprKind::CeilDiv)
      return emit.apply("negate", floorDivide(emit, emit.apply("negate", sides[0]), sides[1]));
    Value quotient = floorDivide(emit, sides[0], sides[1]);
    if (kind == AffineExprKind::FloorDiv)
      return quotient;
    return emit.apply("subtract", {sides[0], emit.apply("multiply", {quotient, sides[1]})});
  });
}

Field LoopNest::read(Value value, AffineMap map) {
  if (Attribute number = constantOf(value))
    return constant(number, elementOf(value.getType()));
  Field field{isShaped(value.getType()) ? value : emit.box(value)};
  if (describe(field.value).denseDims > 0)
    fail("cannot be imported for a hybrid");
  for (AffineExpr expression : map.getResults()) {
    auto loop = dyn_cast<AffineDimExpr>(expression);
    if (loop && !pinned_[loop.getPosition()]) {
      field.loops.push_back(loop.getPosition());
      continue;
    }
    Field index = evaluate(expression);
    field.value =
        emit.apply("gather", {field.value, index.value}, emit.axis(std::ssize(field.loops)));
    field.loops.append(index.loops);
  }
  // A loop that runs along two dimensions reads their diagonal.
  Loops distinct = loopsOf(field);
  return distinct == field.loops ? field : contract(field, distinct, field.isSparse());
}

Value LoopNest::aligned(const Field &field, ArrayRef<unsigned> loops) {
  SmallVector<int64_t> permutation;
  Extents extents;
  for (unsigned loop : loops) {
    const unsigned *found = llvm::find(field.loops, loop);
    if (found != field.loops.end()) {
      permutation.push_back(found - field.loops.begin());
      extents.push_back(extents_[loop]);
    } else if (!extents.empty() || field.isSparse()) {
      extents.push_back(emit.count(1));
    }
  }
  Value value = emit.transpose(field.value, permutation);
  return extents.size() == permutation.size() ? value : emit.reshape(value, extents);
}

Value LoopNest::stretched(const Field &field, ArrayRef<unsigned> loops) {
  Value value = aligned(field, loops);
  return field.loops.size() == loops.size() ? value : emit.broadcast(value, extentsOf(loops));
}

Value LoopNest::whole(const Field &field, ArrayRef<unsigned> loops, bool sparse) {
  if (!sparse)
    return stretched({emit.dense(field.value), field.loops}, loops);
  if (isZero(field.constant))
    return emit.zeros(extentsOf(loops), field.element(), true);
  return field.isSparse() ? stretched(field, loops) : emit.storeAll(stretched(field, loops));
}

Field LoopNest::map(const Support &support, ArrayRef<Field> operands, Function function,
                    bool usesAll) {
  SmallVector<Field> fields = {support.isSparse() ? support : Support()};
  fields.append(operands.begin(), operands.end());
  Loops loops = loopsOf(fields);
  SmallVector<Value> values;
  if (!support.isSparse()) {
    for (const Field &operand : operands)
      values.push_back(aligned({emit.dense(operand.value), operand.loops}, loops));
    Value result = function(values);
    return {usesAll ? result : emit.broadcast(result, extentsOf(loops)), loops};
  }
  Support all{stretched(support, loops), loops};
  for (Field operand : operands) {
    // A sparse dimension may be far too long to count through.
    if (operand.isIndex) {
      Value row = emit.count(llvm::find(loops, operand.loops[0]) - loops.begin());
      values.push_back(emit.apply("gather", {emit.apply("indices", all.value), row}));
      continue;
    }
    // Stretching a sparse operand would cost far more than the entries that are read.
    if (operand.isSparse() && operand.loops.size() < loops.size())
      operand = contract({operand, onesAt(all, operand.element())}, loops, true);
    values.push_back(operand.loops.empty()
                         ? operand.value
                         : emit.apply("values", emit.readAt(aligned(operand, loops), all.value)));
  }
  Value result = function(values);
  return {rankOf(result) == 0 ? emit.readAt(result, all.value)
                              : emit.apply("with_values", {all.value, result}),
          loops};
}

Field LoopNest::arithmetic(StringRef name, const Field &a, const Field &b) {
  Loops loops = loopsOf({a, b});
  bool areSparse = a.isSparse() && b.isSparse();
  if (name == "multiply" && areSparse && std::min(a.loops.size(), b.loops.size()) < loops.size())
    return contract({a, b}, loops, true);
  bool sparse = name == "multiply" ? a.isSparse() || b.isSparse() : areSparse;
  auto operand = [&](const Field &field) {
    if (field.isSparse() && (sparse || field.loops.size() == loops.size()))
      return stretched(field, loops);
    return aligned({emit.dense(field.value), field.loops}, loops);
  };
  Type type = emit.typeWith(extentsOf(loops), a.element(), sparse);
  return {emit.make(name, type, {operand(a), operand(b)}), loops};
}

Field LoopNest::contract(ArrayRef<Field> factors, const Loops &kept, bool sparse) {
  SmallVector<Value> operands;
  SmallVector<std::string> terms;
  for (const Field &factor : factors) {
    operands.push_back(factor.value);
    terms.push_back(subscripts(factor.loops));
  }
  Attribute equation = emit.getStringAttr(llvm::join(terms, ",") + "->" + subscripts(kept));
  Type type = emit.typeWith(extentsOf(kept), factors[0].element(), sparse);
  return {emit.make("einsum", type, operands, {{"equation", equation}}), kept};
}

Field LoopNest::onesAt(const Support &support, Type element) {
  return {emit.onesAt(support.value, element), support.loops};
}

Support LoopNest::intersection(const Support &a, const Support &b) {
  if (!a.isSparse() || !b.isSparse() || (a.value == b.value && a.loops == b.loops))
    return a.isSparse() ? a : b;
  return arithmetic("multiply", onesAt(a, emit.getF32Type()), onesAt(b, emit.getF32Type()));
}

Support LoopNest::unionOf(const Support &a, const Support &b) {
  if (!a.isSparse() || !b.isSparse() || (a.value == b.value && a.loops == b.loops))
    return a.isSparse() ? b : a;
  return arithmetic("add", onesAt(a, emit.getF32Type()), onesAt(b, emit.getF32Type()));
}

Support LoopNest::difference(const Support &a, const Support &b) {
  return where(map(a, onesAt(b, emit.getF32Type()), [&](ValueRange stored) {
    return emit.apply("compare", {stored[0], emit.real(0, emit.getF32Type())});
  }));
}

Support LoopNest::where(const Field &flags) {
  Loops loops = flags.loops.empty() ? allLoops() : flags.loops;
  return {emit.apply("prune", emit.convert(stretched(flags, loops), emit.getF32Type())), loops};
}

Field LoopNest::nowhere(Type element) { return {emit.zeros(extents_, element, true), allLoops()}; }

} // namespace sparse_mlir::compiler::upstream
