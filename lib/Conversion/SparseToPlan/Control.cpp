#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

Parts split(Splitter &splitter, sparse::StopGradientOp op) {
  Parts input = splitter.parts(op.getInput());
  return {input.pattern, splitter.make<StopGradientOp>(input.values.getType(), input.values)};
}

Value wholeOf(Splitter &splitter, Value original) {
  Value whole = splitter.assemble(splitter.parts(original), original.getType());
  return isObject(whole.getType()) ? whole : splitter.box(whole);
}

Splitter::Results split(Splitter &splitter, sparse::PrintOp op) {
  splitter.lower<PrintOp>(op, {}, wholeOf(splitter, op.getInput()));
  return {};
}

Splitter::Results split(Splitter &splitter, sparse::ExpectCloseOp op) {
  splitter.lower<ExpectCloseOp>(op, {},
                                {wholeOf(splitter, op.getGot()), wholeOf(splitter, op.getWant())});
  return {};
}

} // namespace

SPARSE_SPLIT_RULES(sparse::ControlOps)

} // namespace sparse_mlir::compiler
