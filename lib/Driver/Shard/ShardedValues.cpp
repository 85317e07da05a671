#include "ShardedValues.h"

#include "sparse-mlir/IO/Input.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Ops/Elementwise/Add.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <cstring>

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

int64_t entryCount(const HostValue &value) { return value.coords ? value.coords->shape()[1] : 0; }

/// Transposes coordinates between `[rank, nnz]` and `[nnz, rank]`, in which ranks exchange them.
Ref<Tensor> flipped(Context &host, const Tensor &coords) {
  return transpose(host, coords, std::array<int64_t, 2>{1, 0});
}

} // namespace

InputShard::InputShard(Context &host, const io::File &file, const ValueType &type)
    : host_(&host), type_(type) {
  Ranks &ranks = Ranks::all();
  auto rowsOf = [&](int64_t rows) {
    Counts starts = ranks.division(rows);
    return io::Shard::Range{starts[ranks.rank()], starts[ranks.rank() + 1]};
  };
  auto sumOverParts = [&](int64_t own) { return startsOf(ranks.allGather(own)).back(); };
  io::Shard shard{ranks.rank(), ranks.size(), rowsOf, sumOverParts};
  value_ = io::read(host, file, type, &shard);
  Counts shapes = ranks.allGather(std::span<const int64_t>(value_.shape));
  for (int at = 0; at < std::ssize(shapes); ++at) {
    int64_t &size = value_.shape[at % value_.shape.rank()];
    size = std::max(size, shapes[at]);
  }
}

Counts InputShard::balance(std::span<const InputShard *const> parts) {
  // Counting by bins of rows keeps this small for any size.
  constexpr int64_t kMostBins = 1 << 16;
  Ranks &ranks = Ranks::all();
  int64_t rows = parts[0]->wholeRows();
  int64_t width = rows / kMostBins + 1;
  int64_t bins = rows / width + 1;
  Context &host = *parts[0]->host_;
  Ref<Tensor> counts = host.zeros(DType::I64, {bins});
  for (const InputShard *part : parts)
    for (int64_t entry = 0, end = entryCount(part->value_); entry < end; ++entry)
      if (int64_t row = indexAt(*part->value_.coords, entry); row >= 0 && row < rows)
        ++counts->array().as<int64_t>()[row / width];
  counts = sumOverRanks(host, *counts);

  // A row is work too, even an empty one.
  std::vector<double> before(bins + 1);
  for (int64_t bin = 0; bin < bins; ++bin)
    before[bin + 1] = before[bin] + static_cast<double>(indexAt(*counts, bin)) +
                      static_cast<double>(std::min(width, rows - bin * width));
  Counts starts(ranks.size() + 1, rows);
  for (int rank = 0; rank < ranks.size(); ++rank) {
    double wanted = before.back() * rank / ranks.size();
    int64_t bin = std::ranges::lower_bound(before, wanted) - before.begin();
    bin -= bin > 0 && wanted - before[bin - 1] < before[bin] - wanted ? 1 : 0;
    starts[rank] = bin < bins ? bin * width : rows;
  }
  return starts;
}

void InputShard::sendEntries(const Counts &starts) {
  Ranks &ranks = Ranks::all();
  int64_t count = entryCount(value_);
  int64_t rank = value_.coords->shape()[0];
  auto ownerOf = [&](int64_t entry) {
    int64_t row = indexAt(*value_.coords, entry);
    if (row < 0 || row >= wholeRows())
      fail("the row ", row, " of an entry is out of range for a size of ", wholeRows());
    return std::ranges::upper_bound(starts, row) - starts.begin() - 1;
  };
  Counts outgoing(ranks.size());
  for (int64_t entry = 0; entry < count; ++entry)
    ++outgoing[ownerOf(entry)];
  Counts incoming = ranks.swapCounts(outgoing);

  Counts next = startsOf(outgoing);
  Ref<Tensor> coords = host_->allocate(value_.coords->dtype(), {count, rank});
  Ref<Tensor> values =
      value_.values ? host_->allocate(value_.values->dtype(), value_.values->shape()) : nullptr;
  int64_t blockBytes = values && count > 0 ? values->bytes() / count : 0;
  dispatch<IndexTypes>(coords->dtype(), [&]<class Index>() {
    for (int64_t entry = 0; entry < count; ++entry) {
      int64_t owner = ownerOf(entry);
      int64_t to = next[owner]++;
      for (int64_t axis = 0; axis < rank; ++axis)
        coords->array().as<Index>()[to * rank + axis] =
            value_.coords->array().as<Index>()[axis * count + entry] -
            static_cast<Index>(axis == 0 ? starts[owner] : 0);
      if (blockBytes > 0)
        std::memcpy(values->array().as<char>() + to * blockBytes,
                    value_.values->array().as<char>() + entry * blockBytes, blockBytes);
    }
  });
  value_.coords = value_.values = {};
  coords = ranks.exchange(*host_, std::move(coords), outgoing, incoming);
  value_.coords = flipped(*host_, *coords);
  if (values)
    value_.values = ranks.exchange(*host_, std::move(values), outgoing, incoming);
}

Ref<Object> InputShard::place(Context &context) && {
  Counts starts = Ranks::all().division(wholeRows());
  if (value_.coords)
    sendEntries(starts);
  int rank = Ranks::all().rank();
  value_.shape[0] = type_.shape[0] = starts[rank + 1] - starts[rank];
  return upload(context, std::exchange(value_, {}), type_);
}

std::optional<HostValue> collect(Context &context, Context &host, Object &object,
                                 const ValueType &type, bool isSplit) {
  Ranks &ranks = Ranks::all();
  if (!isSplit || ranks.size() == 1)
    return ranks.rank() == 0 ? std::optional(download(context, host, object, type)) : std::nullopt;
  ValueType listed = type;
  listed.layout = type.isSparse() ? Layout::Coo : Layout::Dense;
  HostValue value = download(context, host, object, listed);
  auto gather = [&](const Ref<Tensor> &rows) {
    Counts outgoing(ranks.size());
    outgoing[0] = rows->shape()[0];
    return ranks.exchange(host, rows, outgoing, ranks.swapCounts(outgoing));
  };
  Counts starts = startsOf(ranks.allGather(value.shape[0]));
  value.shape[0] = starts.back();
  if (value.values)
    value.values = gather(value.values);
  if (value.coords) {
    Ref<Tensor> first = host.zeros(DType::I64, {value.coords->shape()[0]});
    first->array().as<int64_t>()[0] = starts[ranks.rank()];
    value.coords = flipped(host, *gather(add(host, *flipped(host, *value.coords), *first)));
  }
  if (ranks.rank() != 0)
    return std::nullopt;
  listed = type;
  listed.shape = value.shape;
  return type.layout == Layout::Csr ? download(host, host, *upload(host, value, listed), listed)
                                    : value;
}

} // namespace sparse_mlir::driver
