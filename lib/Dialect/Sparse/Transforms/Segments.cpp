#include "Segments.h"

#include <limits>

namespace sparse_mlir::compiler::sparse {

Value Segments::reduce(Value rows, StringRef kind) const {
  return kind == "mean" ? mean(rows) : combine(rows, kind);
}

Value Segments::mean(Value rows) const {
  Value sums = combine(isInexact(rows.getType()) ? widened(rows)
                                                 : builder_.convert(rows, builder_.getI64Type()),
                       "sum");
  Value counts = sizes();
  counts = builder_.map<plan::MaximumOp>({counts, constantLike(1, counts)});
  counts = builder_.pad(builder_.convert(counts, elementOf(sums.getType())), 0, rankOf(rows) - 1);
  return builder_.convert(builder_.map<plan::DivideOp>({sums, counts}), elementOf(rows.getType()));
}

Value Segments::softmax(Value rows) const {
  // Any shift gives the same softmax, so the largest needs no gradient.
  Value largest = widened(combine(withoutGradient(rows), "max"));
  Value shift = replaced(largest, -std::numeric_limits<double>::infinity(), 0);
  Value powers =
      builder_.map<plan::ExpOp>(builder_.map<plan::SubtractOp>({widened(rows), spread(shift)}));
  Value totals = replaced(combine(powers, "sum"), 0, 1);
  Value scales = builder_.map<plan::DivideOp>({constantLike(1, totals), totals});
  return builder_.convert(builder_.map<plan::MultiplyOp>({powers, spread(scales)}),
                          elementOf(rows.getType()));
}

Value Segments::combine(Value rows, StringRef kind) const {
  Type type = eraseSizes(rows.getType());
  if (kind == "sum")
    return builder_.make<plan::GroupSumOp>(type, {plan_, rows});
  return builder_.make<plan::GroupExtremeOp>(type, {plan_, rows}, builder_.text("reduce", kind));
}

Value Segments::spread(Value segments) const {
  return builder_.make<plan::GroupSpreadOp>(eraseSizes(segments.getType()), {plan_, segments});
}

Value Segments::sizes() const {
  return builder_.make<plan::GroupSizesOp>(builder_.tensorType(1, builder_.getI64Type()), plan_);
}

Value Segments::widened(Value tensor) const {
  return builder_.convert(tensor,
                          elementType(tensor.getContext(), accumulatorOf(describe(tensor).dtype)));
}

Value Segments::withoutGradient(Value tensor) const {
  return builder_.make<plan::StopGradientOp>(tensor.getType(), tensor);
}

Value Segments::constantLike(double number, Value tensor) const {
  return builder_.constant(number, elementOf(tensor.getType()));
}

Value Segments::replaced(Value tensor, double number, double replacement) const {
  Value isNumber =
      builder_.map<plan::CompareOp>({tensor, constantLike(number, tensor)}, builder_.getI1Type());
  return builder_.map<plan::SelectOp>({isNumber, constantLike(replacement, tensor), tensor});
}

Value checkRows(GraphBuilder &builder, Value values, Value index) {
  SizeList sizes = builder.sizesOf(values);
  sizes[0] = builder.sizesOf(index)[0];
  return builder.checkShape(values, sizes, "the values (a row for each index)");
}

} // namespace sparse_mlir::compiler::sparse
