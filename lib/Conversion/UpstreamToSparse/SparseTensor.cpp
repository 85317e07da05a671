// The ops of `sparse_tensor` on whole tensors.
#include "Encodings.h"
#include "Formulas.h"
#include "Rules.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler::upstream {
namespace {

/// The entries that a `sparse<...>` constant lists, if `value` is one.
Value listedEntries(Value value) {
  auto filled = value.getDefiningOp<sparse::ToDenseOp>();
  bool isListed = filled && isa<NameLoc>(filled.getLoc()) &&
                  cast<NameLoc>(filled.getLoc()).getName() == "arith.constant";
  return isListed ? filled.getInput() : Value();
}

/// What upstream stores of `tensor`, with a dimension for each level.
Value storage(Emitter &emit, Value tensor) {
  Value value = imported(tensor);
  value = isSparse(value.getType()) ? value : emit.storeAll(value);
  return Levels(getSparseTensorEncoding(tensor.getType())).toLevels(emit, value);
}

/// One for each position of the level, which is shared by the entries below it unless it is COO.
Value coordinates(Emitter &emit, sparse_tensor::ToCoordinatesOp op) {
  Value stored = emit.onesAt(storage(emit, op.getTensor()), emit.getF32Type());
  auto level = static_cast<int64_t>(op.getLevel());
  auto below = llvm::to_vector(llvm::seq<int64_t>(level + 1, rankOf(stored)));
  Encoding encoding = getSparseTensorEncoding(op.getTensor().getType());
  while (!below.empty() && isSingletonLT(encoding.getLvlType(below.front())))
    below.erase(below.begin());
  if (!below.empty())
    stored = emit.apply("sum", stored, {{"axes", emit.getI64ArrayAttr(below)}});
  Value row = emit.apply("gather", {emit.apply("indices", stored), emit.count(level)});
  return convertSigned(emit, row, op.getType().getElementType());
}

Value convert(Emitter &emit, sparse_tensor::ConvertOp op) {
  Value source = imported(op.getSource());
  if (isSparse(importedType(op.getType())) && isDense(source.getType())) {
    // A `sparse<...>` constant keeps the zeros that it lists, and so do dense levels.
    if (Value listed = listedEntries(source))
      source = listed;
    else if (isEncoded(op.getSource().getType()))
      source = emit.storeAll(source);
    else
      source = emit.apply("from_dense", source);
  }
  return convertSigned(emit, source, elementOf(op.getType()));
}

/// Follows the levels from the first, with the coordinates of each position that they reach.
Value assemble(Emitter &emit, sparse_tensor::AssembleOp op) {
  RankedTensorType type = op.getType();
  Encoding encoding = getSparseTensorEncoding(type);
  Levels levels(encoding);
  Extents extents = emit.extentsOf(
      encoding.translateShape(type.getShape(), sparse_tensor::CrdTransDirectionKind::dim2lvl), {});
  ValueRange arrays = op.getLevels();
  auto nextArray = [&] {
    Value array = arrays.front();
    arrays = arrays.drop_front();
    // They are unsigned.
    Value wide = emit.convert(array, emit.getI64Type());
    unsigned width = importedElement(array.getType()).getIntOrFloatBitWidth();
    if (width == 64)
      return wide;
    Value range = emit.count(int64_t{1} << width);
    return emit.apply("subtract",
                      {wide, emit.apply("multiply", {floorDivide(emit, wide, range), range})});
  };
  Value zero = emit.count(0);
  Value positions = emit.count(1);
  SmallVector<Value> coordinates;
  for (uint64_t level = 0; level < extents.size(); level = coordinates.size()) {
    LevelType format = encoding.getLvlType(level);
    Value parents;
    SmallVector<Value> added;
    if (isDenseLT(format)) {
      positions = emit.product({positions, extents[level]});
      Value all = emit.iota(positions);
      parents = emit.apply("divide", {all, extents[level]});
      added = {emit.apply("subtract", {all, emit.apply("multiply", {parents, extents[level]})})};
    } else if (isCompressedLT(format)) {
      Value offsets = emit.slice(nextArray(), 0, zero, emit.sum(positions, emit.count(1)));
      Value children = emit.apply("gather", {offsets, positions});
      Value all = emit.iota(children);
      Extents shape = {positions, children};
      Value tree = emit.make("from_csr", emit.typeWith(shape, emit.getI64Type(), true),
                             {offsets, all, all, emit.join(shape)});
      parents = emit.apply("gather", {emit.apply("indices", tree), zero});
      positions = children;
      Value listed = emit.slice(nextArray(), 0, zero, positions);
      if (rankOf(listed) == 1)
        added = {listed};
      else
        for (int64_t column : llvm::seq<int64_t>(extents.size() - level))
          added.push_back(emit.apply("gather", {listed, emit.count(column)}, emit.axis(1)));
    } else if (isSingletonLT(format) && !arrays.empty()) {
      added = {emit.slice(nextArray(), 0, zero, positions)};
    } else {
      fail("cannot be imported with a level that is ", toMLIRString(format));
    }
    if (parents)
      for (Value &coordinate : coordinates)
        coordinate = emit.apply("gather", {coordinate, parents});
    coordinates.append(added);
  }
  for (Value &coordinate : coordinates)
    coordinate = emit.reshape(coordinate, {emit.count(1), positions});
  Value values = emit.slice(op.getValues(), 0, zero, positions);
  return levels.fromLevels(
      emit, emit.fromCoordinates(emit.apply("concat", coordinates), values, extents));
}

} // namespace

Operation *loopOverEntries(Emitter &emit, Operation *op) {
  auto each = cast<sparse_tensor::ForeachOp>(op);
  Value value = imported(each.getTensor());
  if (each.getOrder() || rankOf(value) == 0)
    fail("cannot be imported with an order, or for rank 0");
  if (!isSparse(value.getType()))
    value = listedEntries(value) ? listedEntries(value) : emit.storeAll(value);
  Value count = emit.apply("nnz", value);
  Value order = emit.iota(count);
  if (Encoding encoding = getSparseTensorEncoding(each.getTensor().getType()))
    order = emit.apply("values",
                       Levels(encoding).toLevels(emit, emit.apply("with_values", {value, order})));
  Value indices = emit.apply("gather", {emit.apply("indices", value), order}, emit.axis(1));
  Value values = emit.apply("gather", {emit.apply("values", value), order});

  auto index = [&](Value number) { return emit.unbox(number, emit.getIndexType()); };
  auto loop = scf::ForOp::create(emit, emit.location, index(emit.count(0)), index(count),
                                 index(emit.count(1)), each.getInitArgs(),
                                 [](OpBuilder &, Location, Value, ValueRange) {});
  emit.setInsertionPointToStart(loop.getBody());
  Block &body = *each.getBody();
  Value entry = emit.box(loop.getInductionVar());
  Value position = emit.apply("gather", {indices, entry}, emit.axis(1));
  SmallVector<Value> arguments;
  for (int64_t axis = 0; axis < rankOf(value); ++axis)
    arguments.push_back(index(emit.apply("gather", {position, emit.count(axis)})));
  arguments.push_back(
      emit.unbox(emit.apply("gather", {values, entry}), elementOf(each.getTensor().getType())));
  llvm::append_range(arguments, loop.getRegionIterArgs());
  for (auto [argument, replacement] : llvm::zip_equal(body.getArguments(), arguments))
    argument.replaceAllUsesWith(replacement);
  Operation *yield = scf::YieldOp::create(emit, emit.location, body.getTerminator()->getOperands());
  for (Operation &inner : llvm::make_early_inc_range(body.without_terminator()))
    inner.moveBefore(yield);
  op->replaceAllUsesWith(loop);
  op->erase();
  return loop;
}

Results importSparseTensor(Emitter &emit, Operation *op) {
  using namespace sparse_tensor;
  auto levelsOf = [](Value value) { return Levels(getSparseTensorEncoding(value.getType())); };
  if (auto conversion = dyn_cast<sparse_tensor::ConvertOp>(op))
    return {convert(emit, conversion)};
  if (auto assembly = dyn_cast<AssembleOp>(op))
    return {assemble(emit, assembly)};
  if (isa<sparse_tensor::LoadOp, ReorderCOOOp>(op))
    return {imported(op->getOperand(0))};
  if (auto join = dyn_cast<ConcatenateOp>(op)) {
    bool sparse = isSparse(importedType(join.getType()));
    Value joined = concatenate(emit, llvm::map_to_vector(join.getInputs(), imported),
                               static_cast<int64_t>(join.getDimension()), sparse);
    // Upstream drops stored zeros here.
    return {sparse ? emit.apply("prune", joined) : joined};
  }
  if (auto view = dyn_cast<ReinterpretMapOp>(op)) {
    Value stored = levelsOf(view.getSource()).toLevels(emit, imported(view.getSource()));
    return {levelsOf(view.getDest()).fromLevels(emit, stored)};
  }
  if (auto entries = dyn_cast<NumberOfEntriesOp>(op)) {
    Value value = imported(entries.getTensor());
    return {isSparse(value.getType()) ? emit.apply("nnz", value)
                                      : emit.product(emit.extentsOf(value))};
  }
  if (auto level = dyn_cast<LvlOp>(op)) {
    Value stored = levelsOf(level.getSource()).toLevels(emit, imported(level.getSource()));
    return {emit.apply("gather", {emit.apply("shape", stored), emit.box(level.getIndex())})};
  }
  if (isa<sparse_tensor::PrintOp>(op)) {
    emit.create(OperationState(emit.location, sparse::PrintOp::getOperationName(),
                               imported(op->getOperand(0)), {}));
    return {};
  }
  if (isa<ToValuesOp>(op))
    return {emit.apply("values", storage(emit, op->getOperand(0)))};
  if (auto level = dyn_cast<ToCoordinatesOp>(op))
    return {coordinates(emit, level)};
  if (isa<HasRuntimeLibraryOp>(op))
    return {emit.integer(0, emit.getI1Type())};
  if (isa<NewOp, OutOp>(op))
    fail("cannot be imported: a graph opens no files; make the tensor an argument or a result");

  fail("cannot be imported: it depends on how upstream stores a tensor");
}

} // namespace sparse_mlir::compiler::upstream
