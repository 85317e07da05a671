#include "Aggregation.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::Link;

kernels::Links linksOf(kernels::Array source, bool followsValues) {
  return followsValues ? kernels::Links{source.as<Link>(), nullptr}
                       : kernels::Links{nullptr, source.as<uint8_t>()};
}

class Aggregator {
public:
  Aggregator(Context &context, const SystemMatrix &matrix, const Tensor &source, bool followsValues)
      : context_(context), type_(matrix.pattern->indexType()), host_(context, matrix),
        rows_(host_.view), source_(context, source),
        links_(linksOf(source_.array(), followsValues)),
        aggregateRoom_(context, type_, {rows_.size}), parentRoom_(context, type_, {rows_.size}),
        rootRoom_(context, type_, {rows_.size}), smoothedRoom_(context, DType::UI8, {rows_.size}),
        aggregates_(aggregateRoom_.indices()), parents_(parentRoom_.indices()),
        roots_(rootRoom_.indices()), isSmoothed_(smoothedRoom_.as<uint8_t>()) {
    std::ranges::fill(isSmoothed_, 1);
    for (int64_t row = 0; row < rows_.size; ++row)
      place(row, -1, -1);
    if (matrix.halo)
      markBorder(*matrix.halo);
  }

  void fill(Aggregation &result) {
    takeFreeNeighbourhoods();
    placeTheRest();
    result.prolongation = findProlongation();
    result.aggregates = aggregateRoom_.toDevice();
    result.parents = parentRoom_.toDevice();
    result.roots = rootRoom_.toDevice(count_);
    result.isSmoothed = smoothedRoom_.toDevice();
  }

private:
  /// A hub's row of the prolongation would make those of all its neighbours dense in `A P`.
  static constexpr int kLongestSmoothedRow = 32;

  /// Calls `visit(other)` for the links of `row` that are at least `least`, until it gives true.
  template <class Visit>
  bool anyLink(int64_t row, Link least, const Visit &visit) const {
    for (int64_t entry = rows_.offsets[row], end = rows_.offsets[row + 1]; entry < end; ++entry)
      if (links_.at(rows_, row, entry) >= least && visit(rows_.unknownOf(entry)))
        return true;
    return false;
  }
  bool hasLink(int64_t row, Link least) const {
    return anyLink(row, least, [](int64_t) { return true; });
  }
  bool isPlaced(int64_t row) const { return aggregates_[row] >= 0; }
  void place(int64_t row, int64_t aggregate, int64_t parent) const {
    aggregates_.set(row, aggregate);
    parents_.set(row, parent);
  }
  void makeRoot(int64_t row) {
    roots_.set(count_, row);
    place(row, count_++, row);
  }

  /// The rows that other ranks read have one entry in the prolongation, which is all they fetch.
  void markBorder(const Halo &halo) {
    HostTensor sent(context_, *halo.sent);
    Counts starts = startsOf(halo.plan->sent);
    int rank = Ranks::all().rank();
    for (int64_t at = 0; at < starts.back(); ++at)
      if (at < starts[rank] || at >= starts[rank + 1])
        isSmoothed_[sent.indices()[at]] = 0;
  }

  void takeFreeNeighbourhoods() {
    for (int64_t row = 0; row < rows_.size; ++row) {
      if (isPlaced(row) ||
          anyLink(row, Link::Mutual, [&](int64_t other) { return isPlaced(other); }) ||
          !hasLink(row, Link::Mutual))
        continue;
      makeRoot(row);
      anyLink(row, Link::Mutual, [&](int64_t other) {
        place(other, count_ - 1, row);
        return false;
      });
    }
  }

  /// A row joins a neighbour that is a root or next to one, so that no aggregate grows a tail.
  void placeTheRest() {
    for (int64_t row = 0; row < rows_.size; ++row) {
      auto join = [&](int64_t other) {
        bool isCentral = isPlaced(other) && parents_[other] == roots_[aggregates_[other]];
        if (isCentral)
          place(row, aggregates_[other], other);
        return isCentral;
      };
      if (!isPlaced(row) && !anyLink(row, Link::Mutual, join) &&
          !anyLink(row, Link::Strong, join) && (!isSmoothed_[row] || hasLink(row, Link::Strong)))
        makeRoot(row);
    }
  }

  /// The aggregates that the row has entries for, ascending. Gives their number.
  int listAggregates(int64_t row, int64_t (&list)[kLongestSmoothedRow]) {
    int length = 0;
    auto overflows = [&, aggregates = aggregates_](int64_t other) {
      int64_t aggregate = aggregates[other];
      int at = length;
      while (at > 0 && list[at - 1] > aggregate)
        --at;
      if (aggregate < 0 || (at > 0 && list[at - 1] == aggregate))
        return false;
      if (length == kLongestSmoothedRow)
        return true;
      for (++length; at < length; ++at)
        std::swap(aggregate, list[at]);
      return false;
    };
    overflows(row);
    if (length == 0)
      isSmoothed_[row] = 0;
    if (isSmoothed_[row] && anyLink(row, Link::Strong, overflows)) {
      isSmoothed_[row] = 0;
      list[0] = aggregates_[row];
      length = 1;
    }
    return length;
  }

  /// Whether `A P` would have several times the entries of `A`, by a sample. That is so for a graph
  /// without geometry, whose coarse levels would then be dense.
  bool fillsIn() {
    constexpr int64_t kSamples = 64, kMostGrowth = 3;
    int64_t entries = 0, products = 0, list[kLongestSmoothedRow] = {};
    std::vector<int64_t> reached;
    for (int64_t row = 0; row < rows_.size; row += rows_.size / kSamples + 1) {
      reached.clear();
      for (int64_t entry = rows_.offsets[row]; entry < rows_.offsets[row + 1]; ++entry)
        if (int64_t other = rows_.unknownOf(entry); rows_.owns(other))
          reached.insert(reached.end(), list, list + listAggregates(other, list));
      std::ranges::sort(reached);
      products += std::ranges::unique(reached).begin() - reached.begin();
      entries += rows_.lengthOf(row);
    }
    return products > kMostGrowth * entries;
  }

  Ref<Pattern> findProlongation() {
    if (fillsIn())
      std::ranges::fill(isSmoothed_, 0);
    HostTensor offsetRoom(context_, type_, {rows_.size + 1});
    HostTensor columnRoom(context_, type_, {rows_.nnz + rows_.size});
    kernels::IndexArray offsets = offsetRoom.indices(), columns = columnRoom.indices();
    int64_t nnz = 0, list[kLongestSmoothedRow] = {};
    for (int64_t row = 0; row < rows_.size; ++row) {
      offsets.set(row, nnz);
      for (int at = 0, length = listAggregates(row, list); at < length; ++at)
        columns.set(nnz++, list[at]);
    }
    offsets.set(rows_.size, nnz);
    return make<Pattern>(Shape{rows_.size, count_}, offsetRoom.toDevice(), nullptr,
                         columnRoom.toDevice(nnz));
  }

  Context &context_;
  const DType type_;
  const OwnRowsOnHost host_;
  const kernels::OwnRows rows_;
  const HostTensor source_;
  const kernels::Links links_;
  const HostTensor aggregateRoom_, parentRoom_, rootRoom_, smoothedRoom_;
  const kernels::IndexArray aggregates_, parents_, roots_;
  const std::span<uint8_t> isSmoothed_;
  int64_t count_ = 0;
};

/// A place in the plan cache whose content can be replaced: an entry dies with its token.
class Slot final : public Plan {
public:
  int64_t bytes() const override { return 0; }
  Ref<Token> token(bool renews) {
    std::scoped_lock lock(mutex_);
    if (renews)
      token_ = make<Token>();
    return token_;
  }

private:
  std::mutex mutex_;
  Ref<Token> token_ = make<Token>();
};

} // namespace

int64_t Aggregation::bytes() const {
  return source->bytes() + aggregates->bytes() + parents->bytes() + roots->bytes() +
         isSmoothed->bytes() + prolongation->bytes();
}

kernels::Links Aggregation::links() const { return linksOf(source->array(), followsValues); }

Ref<Aggregation> aggregate(Context &context, const SystemMatrix &matrix, Ref<Tensor> source,
                           bool followsValues) {
  auto build = [&] {
    auto result = make<Aggregation>();
    result->source = source;
    result->followsValues = followsValues;
    Aggregator(context, matrix, *source, followsValues).fill(*result);
    return result;
  };
  // One rank cannot know that the others still read the same rows.
  if (matrix.halo)
    return build();
  PlanCache &plans = context.plans();
  auto slot = plans.get<Slot>({followsValues ? "by values" : "by fields", matrix.pattern.get()},
                              make<Slot>);
  for (bool renews = false;; renews = true) {
    Ref<Token> token = slot->token(renews);
    Ref<Aggregation> latest = plans.get<Aggregation>({"aggregation", token.get()}, build);
    if (latest->source.get() == source.get() ||
        !context.kernels<kernels::MultigridKernels>().differ(
            context.stream(), latest->source->array().as<uint8_t>(), source->array().as<uint8_t>(),
            source->elements(), followsValues ? static_cast<uint8_t>(Link::Tolerable) : 0))
      return latest;
  }
}

} // namespace sparse_mlir::runtime
