// A product of gathered rows and a weight, as gathered products:
//
//     join(x[i], x[j], e) W + b  =  (x W1 + b)[i] + (x W2)[j] + e W3
#include "Features.h"
#include "Rewrites.h"
#include "Terms.h"

namespace sparse_mlir::compiler::plan {
namespace {

/// Each term is a product of its own, on as many rows as there are edges if no index repeats.
constexpr size_t kMostTerms = 4;

/// The terms of `value` if each is a function of one gather, and otherwise none.
Terms gatheredTerms(Edges &edges, Value value) {
  Terms terms = termsOf(edges, value, [&](Value inner) {
    return !edges.soleGather(inner) && !inner.getDefiningOp<BroadcastOp>();
  });
  bool areGathered = llvm::all_of(terms, [&](const Term &term) {
    return edges.soleGather(term.value) && rankOf(term.value) == rankOf(value);
  });
  return areGathered && terms.size() <= kMostTerms ? terms : Terms();
}

/// Whether `value` comes out of a product. It is then as inexact as one more product makes it.
bool isRounded(Edges &edges, Value value) {
  constexpr int kMostSteps = 32;
  SmallVector<Value> pending = {value};
  for (int step = 0; step < kMostSteps && !pending.empty(); ++step) {
    Value next = unchecked(pending.pop_back_val());
    Operation *op = next.getDefiningOp();
    if (isa_and_nonnull<GemmOp, GroupedGemmOp, SpmmOp>(op))
      continue;
    if (isa_and_nonnull<GatherOp, ReshapeOp>(op)) {
      pending.push_back(op->getOperand(0));
    } else if (isa_and_nonnull<GroupSpreadOp, GroupExtremeOp, ReadAtOp>(op)) {
      pending.push_back(op->getOperand(1));
    } else if (isMovableMap(op) && !isa<CastOp>(op)) {
      size_t before = pending.size();
      llvm::copy_if(op->getOperands(), std::back_inserter(pending),
                    [&](Value operand) { return !edges.isParameter(operand, rankOf(next)); });
      if (pending.size() == before)
        return false;
    } else {
      return false;
    }
  }
  return pending.empty();
}

/// Whether `terms` may be a difference of exact numbers that lie far from 0, as coordinates do.
/// That is exact on the edges, but a difference of their rounded products is not.
bool mayCancel(Edges &edges, const Terms &terms) {
  auto isAdded = [&](const Term &term) {
    return !term.isNegated && term.scales.empty() &&
           edges.isGather(unchecked(term.value).getDefiningOp());
  };
  return terms.size() > 1 && !llvm::all_of(terms, isAdded) &&
         !llvm::all_of(terms, [&](const Term &term) { return isRounded(edges, term.value); });
}

/// The op that adds a bias to `product`, if nothing else reads that, and the bias.
std::pair<Operation *, Value> findBias(Edges &edges, Value product) {
  Value value = product;
  Operation *reader = onlyReader(value);
  for (; reader && reader->hasTrait<ChecksOperand>(); reader = onlyReader(value))
    value = reader->getResult(0);
  if (!isa_and_nonnull<AddOp>(reader) || reader->getBlock() != product.getParentBlock())
    return {};
  Value bias = reader->getOperand(reader->getOperand(0) == value ? 1 : 0);
  if (rankOf(bias) > rankOf(product) || !edges.isParameter(bias, rankOf(product)))
    return {};
  return {reader, bias};
}

class Product {
public:
  Product(Edges &edges, GemmOp op)
      : edges_(edges), builder_(op), op_(op), dtype_(describe(op.getResult()).dtype),
        last_(rankOf(op.getLhs()) - 1), columns_(edges.sizesOf(op).back()) {
    std::optional<Joined> joined = Joined::onEdges(edges, op.getLhs());
    // Wide parts are not worth a copy on the nodes either. In 16 bits they would be summed in
    // `f32`.
    if (!joined && !isHalf(dtype_))
      joined = Joined::forOneReader(op.getLhs());
    joined_ = joined && joined->axis == last_ ? *joined : Joined{last_, {op.getLhs()}};
    for (auto [part, value] : llvm::enumerate(joined_.parts))
      sortPart(part, value);
  }

  void run() {
    if (!pays())
      return;
    auto [add, bias] = findBias(edges_, op_);
    // A bias joins a product that nothing scales. Its gradient is then a sum over nodes too.
    auto *biased =
        llvm::find_if(gathered_, [](const Gathered &one) { return one.term.scales.empty(); });
    Operation *replaced = add && biased != gathered_.end() ? add : op_;
    if (replaced == add) {
      biased->bias = bias;
      builder_.setInsertionPoint(add);
    }
    edges_.replace(replaced->getResult(0), build());
  }

private:
  /// A function of one gather, and the parts in which it occurs, each with its sign.
  struct Gathered {
    Term term;
    SmallVector<std::pair<size_t, bool>, 2> parts = {};
    /// Whether it is multiplied, gathered and added up with twice the digits.
    bool isPrecise = false;
    Value bias = {};
  };

  Extent widthOf(Value part) { return edges_.sizesOf(part).back(); }

  void sortPart(size_t part, Value value) {
    Terms terms = gatheredTerms(edges_, value);
    Extent width = widthOf(value);
    bool isNarrow = width.atoms.empty() && width.constant < kWideFeatures;
    bool cancels = mayCancel(edges_, terms);
    if (terms.empty() || width.is(1) || (terms.size() > 1 && isNarrow) ||
        (cancels && dtype_ == DType::F64)) {
      // Apart, it costs a result of its own; joined, a copy of itself.
      bool isWide =
          width.atoms.empty() && columns_.atoms.empty() && width.constant >= columns_.constant;
      (isWide || width.is(1) || columns_.is(1) ? apart_ : together_).push_back(part);
      return;
    }
    for (const Term &term : terms) {
      auto *same = llvm::find_if(gathered_, [&](const Gathered &other) {
        return unchecked(other.term.value) == unchecked(term.value) && term.scales.empty() &&
               other.term.scales.empty() &&
               slice(edges_.sizesOf(joined_.parts[other.parts[0].first]), 1) ==
                   slice(edges_.sizesOf(value), 1);
      });
      Gathered &gathered = same == gathered_.end() ? gathered_.emplace_back(Gathered{term}) : *same;
      gathered.parts.emplace_back(part, term.isNegated);
      gathered.isPrecise |= cancels;
    }
  }

  bool isDot(Value rows) { return columns_.is(1) && edges_.isComputed(rows); }

  bool pays() {
    if (!gathered_.empty())
      return true;
    return joined_.parts.size() > 1 ? together_.empty() : isDot(op_.getLhs());
  }

  Value build() {
    Value weight = weightOf(builder_, op_);
    weights_ =
        joined_.parts.size() > 1 ? joined_.cut(builder_, weight, 0) : SmallVector<Value>{weight};
    // A product in 16 bits rounds only once, and so must a sum of products.
    bool isOneProduct = joined_.parts.size() == 1 && gathered_.size() == 1 &&
                        gathered_[0].term.scales.empty() && gathered_[0].parts.size() == 1;
    Type summed = elementType(op_.getContext(), isOneProduct ? dtype_ : accumulatorOf(dtype_));
    Type precise = isHalf(dtype_) ? builder_.getF32Type() : builder_.getF64Type();

    Value total;
    for (const Gathered &gathered : gathered_)
      if (gathered.isPrecise)
        accumulate(builder_, total, multiplyOnNodes(gathered, precise));
    total = total ? builder_.convert(total, summed) : total;
    for (const Gathered &gathered : gathered_)
      if (!gathered.isPrecise)
        accumulate(builder_, total, multiplyOnNodes(gathered, summed));
    for (size_t part : apart_)
      accumulate(builder_, total, multiplyOnEdges(part, summed));
    if (!together_.empty())
      accumulate(builder_, total, multiplyOnEdges(together_, summed));
    return builder_.convert(total, elementOf(op_.getType()));
  }

  Value multiplyOnNodes(const Gathered &gathered, Type element) {
    Value weight;
    for (auto [part, isNegated] : gathered.parts)
      accumulate(builder_, weight, builder_.convert(weights_[part], element), isNegated);
    Value rows = edges_.onUsedRows(gathered.term.value);
    // In a sum of terms, a `?` of one may turn out to be 1.
    rows =
        builder_.broadcast(rows, SizeList{builder_.sizesOf(rows)[0]} +
                                     featuresOf(builder_, joined_.parts[gathered.parts[0].first]));
    Value product = builder_.gemm(builder_.convert(rows, element), weight);
    if (gathered.bias)
      product = builder_.map<AddOp>({product, builder_.convert(gathered.bias, element)});
    UsedRows used = edges_.usedRowsOf(edges_.soleGather(gathered.term.value));
    return gathered.term.scaled(builder_, builder_.groupSpread(used.ofEdges, product));
  }

  /// With one row or one column, a product is elementwise ops, which need nothing stored.
  Value multiplyOnEdges(ArrayRef<size_t> parts, Type element) {
    auto join = [&](ArrayRef<Value> all, int axis) {
      auto chosen = llvm::map_to_vector(parts, [&](size_t part) { return all[part]; });
      return joinAlong(builder_, chosen, axis);
    };
    Value given = join(joined_.parts, last_);
    Value rows = builder_.convert(given, element);
    Value weight = builder_.convert(join(weights_, 0), element);
    if (widthOf(given).is(1))
      return builder_.map<MultiplyOp>({rows, weight});
    if (!isDot(given))
      return builder_.gemm(rows, weight);
    SizeList sizes = builder_.sizesOf(rows);
    Value row = builder_.reshape(weight, sizes.back());
    sizes.back() = 1;
    return builder_.reduceTo(builder_.map<MultiplyOp>({rows, row}), sizes);
  }

  Edges &edges_;
  GraphBuilder builder_;
  GemmOp op_;
  DType dtype_;
  int last_;
  Extent columns_;
  /// The left factor, perhaps as a single part, and the rows of the weight for each part.
  Joined joined_;
  SmallVector<Value> weights_;
  SmallVector<Gathered, 4> gathered_;
  /// The parts that stay on the edges: those with a product each, and those that share one.
  SmallVector<size_t> apart_, together_;
};

} // namespace

void multiplyBeforeGathers(Edges &edges, GemmOp op) {
  if (hasWeight(op))
    Product(edges, op).run();
}

void multiplyBeforeGathers(Edges &edges, GroupedGemmOp op) {
  Value rows = op.getInput();
  DType dtype = describe(rows).dtype;
  Terms terms = gatheredTerms(edges, rows);
  if (!isFloat(dtype) || op.getRows() || !groupsEdges(op.getPlan()) || terms.size() != 1 ||
      (isHalf(dtype) && !terms[0].scales.empty()))
    return;
  const Term &term = terms[0];
  GraphBuilder builder(op);
  UsedRows used = edges.usedRowsOf(edges.soleGather(term.value));
  Pairs pairs = groupPairs(builder, used.ofEdges, op.getPlan());
  Value product = builder.make<GroupedGemmOp>(
      op.getType(),
      {pairs.second, builder.groupSpread(pairs.first, edges.onUsedRows(term.value)),
       op.getWeights()},
      op->getAttrDictionary().getValue());
  Value result;
  accumulate(builder, result, term.scaled(builder, builder.groupSpread(pairs.ofEdges, product)),
             term.isNegated);
  edges.replace(op, result);
}

} // namespace sparse_mlir::compiler::plan
