#include "Relations.h"

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

std::set<int64_t> splitSizes(Inputs inputs) {
  std::set<int64_t> sizes;
  for (const InputShard *input : inputs)
    sizes.insert(input->wholeRows());
  return sizes;
}

/// Collective. The split size that a column of integers seems to number: the least that holds them
/// all, if they reach its upper half. Labels and types of edges do not.
std::optional<int64_t> findNumberedSize(const RowNumbers &column, int64_t count,
                                        const std::set<int64_t> &sizes) {
  uint64_t largest = 0;
  for (int64_t at = 0; at < count; ++at)
    largest = std::max(largest, static_cast<uint64_t>(column[at]));
  auto found =
      static_cast<int64_t>(std::ranges::max(Ranks::all().allGather<uint64_t>({&largest, 1})));
  auto size = sizes.upper_bound(found);
  return found > 0 && size != sizes.end() && found >= *size / 2 ? std::optional(*size)
                                                                : std::nullopt;
}

} // namespace

std::vector<EdgeList> findEdgeLists(Inputs inputs) {
  // As many as the nodes of a hexahedron.
  constexpr int64_t kMostEnds = 8;
  std::set<int64_t> sizes = splitSizes(inputs);
  std::vector<EdgeList> lists;
  for (const InputShard *input : inputs) {
    const HostValue &value = input->value();
    DType dtype = input->type().dtype;
    if (value.coords || (dtype != DType::I32 && dtype != DType::I64) || value.shape.rank() > 2)
      continue;
    int64_t width = value.shape.from(1).elements(), count = value.values->shape()[0];
    for (int64_t index = 0; index < width && width <= kMostEnds; ++index) {
      RowNumbers column{0, value.values->array(), index, width};
      std::optional<int64_t> size = findNumberedSize(column, count, sizes);
      if (!size)
        continue;
      column.total = *size;
      auto list = std::ranges::find(lists, input->wholeRows(), &EdgeList::total);
      if (list == lists.end())
        lists.push_back({input->wholeRows(), input->firstRow(), count, {column}});
      else
        list->ends.push_back(column);
    }
  }
  return lists;
}

std::vector<Relation> findRelations(Inputs inputs, std::span<const EdgeList> lists) {
  std::set<int64_t> sizes = splitSizes(inputs);
  std::vector<Relation> relations;
  for (const InputShard *input : inputs) {
    if (!input->type().isSparse())
      continue;
    const HostValue &value = input->value();
    int64_t count = input->entryCount();
    Relation &relation = relations.emplace_back(
        Relation{count, {value.shape[0], value.coords->array(), 0, 1}, std::nullopt});
    if (input->type().sparseRank() == 2 && sizes.contains(value.shape[1]))
      relation.columns = {value.shape[1], value.coords->array(), count, 1};
  }
  for (const EdgeList &list : lists)
    for (size_t end = 0; end + 1 < list.ends.size(); ++end)
      relations.push_back({list.count, list.ends.back(), list.ends[end]});
  return relations;
}

Counts RowCounter::divide(Context &host) const {
  int ranks = Ranks::all().size();
  int64_t bins = std::ssize(bins_);
  Ref<Tensor> counts = sumOverRanks(host, *Tensor::upload(host, DType::I64, {bins}, bins_.data()));
  // A row is work too, even an empty one.
  std::vector<double> before(bins + 1);
  for (int64_t bin = 0; bin < bins; ++bin)
    before[bin + 1] = before[bin] + static_cast<double>(counts->array().as<int64_t>()[bin]) +
                      static_cast<double>(std::min(width_, rows_ - bin * width_));
  Counts starts(ranks + 1, rows_);
  for (int rank = 0; rank < ranks; ++rank) {
    double wanted = before.back() * rank / ranks;
    int64_t bin = std::ranges::lower_bound(before, wanted) - before.begin();
    bin -= bin > 0 && wanted - before[bin - 1] < before[bin] - wanted ? 1 : 0;
    starts[rank] = bin < bins ? bin * width_ : rows_;
  }
  return starts;
}

} // namespace sparse_mlir::driver
