#include "ShardedValues.h"

#include "Runtime/Ops/Shard/Places.h"
#include "sparse-mlir/IO/Input.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <cstring>

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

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
    firstRow_ = starts[ranks.rank()];
    return io::Shard::Range{firstRow_, starts[ranks.rank() + 1]};
  };
  auto sumOverParts = [&](int64_t own) { return sumOverRanks(own); };
  io::Shard shard{ranks.rank(), ranks.size(), rowsOf, sumOverParts};
  value_ = io::read(host, file, type, &shard);
  Counts shapes = ranks.allGather(std::span<const int64_t>(value_.shape));
  for (int at = 0; at < std::ssize(shapes); ++at) {
    int64_t &size = value_.shape[at % value_.shape.rank()];
    size = std::max(size, shapes[at]);
  }
}

void InputShard::sendEntries(const Counts &starts) {
  Ranks &ranks = Ranks::all();
  int64_t count = entryCount();
  int64_t rank = value_.coords->shape()[0];
  IndexList places = listOf(count, [&](int64_t entry) {
    int64_t row = indexAt(*value_.coords, entry);
    if (row < 0 || row >= wholeRows())
      fail("the row ", row, " of an entry is out of range for a size of ", wholeRows());
    return row;
  });
  findPlaces(wholeRows(), places);
  Counts outgoing(ranks.size());
  for (int64_t place : places)
    ++outgoing[ownerOf(starts, place)];
  Counts incoming = ranks.swapCounts(outgoing);

  Counts next = startsOf(outgoing);
  // A row's place may be larger than any number in this rank's part of the file.
  DType type =
      std::max(value_.coords->dtype(), host_->indexTypeFor(std::ranges::max(value_.shape)));
  Ref<Tensor> coords = host_->allocate(type, {count, rank});
  Ref<Tensor> values =
      value_.values ? host_->allocate(value_.values->dtype(), value_.values->shape()) : nullptr;
  int64_t blockBytes = values && count > 0 ? values->bytes() / count : 0;
  dispatch<IndexTypes>(coords->dtype(), [&]<class Index>() {
    for (int64_t entry = 0; entry < count; ++entry) {
      int64_t owner = ownerOf(starts, places[entry]);
      int64_t to = next[owner]++;
      Index *position = coords->array().as<Index>() + to * rank;
      position[0] = static_cast<Index>(places[entry] - starts[owner]);
      for (int64_t axis = 1; axis < rank; ++axis)
        position[axis] = static_cast<Index>(indexAt(*value_.coords, axis * count + entry));
      if (blockBytes > 0)
        std::memcpy(values->array().as<char>() + to * blockBytes,
                    value_.values->array().as<char>() + entry * blockBytes, blockBytes);
    }
  });
  value_.coords = value_.values = {};
  places = IndexList();
  host_->device().allocator().trim();
  coords = ranks.exchange(*host_, std::move(coords), outgoing, incoming);
  value_.coords = flipped(*host_, *coords);
  if (values)
    value_.values = ranks.exchange(*host_, std::move(values), outgoing, incoming);
}

Ref<Object> InputShard::place(Context &context) && {
  Counts starts = Ranks::all().division(wholeRows());
  if (value_.coords) {
    sendEntries(starts);
  } else if (Numbering::of(wholeRows())) {
    IndexList places =
        listOf(value_.values->shape()[0], [&](int64_t at) { return firstRow_ + at; });
    findPlaces(wholeRows(), places);
    value_.values = Route::to(*host_, places, starts).move(*host_, std::move(value_.values));
  }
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
  Division own{starts.back(), starts[ranks.rank()], starts[ranks.rank() + 1]};
  value.shape[0] = own.total;
  const Numbering *numbering = Numbering::of(own.total);
  if (numbering && !value.coords)
    value.values = Route::to(host, numbering->numbers, starts).move(host, value.values);
  if (value.values)
    value.values = gather(value.values);
  if (value.coords) {
    const Tensor &local = *value.coords;
    Ref<Tensor> coords = Tensor::upload(host, DType::I64, local.shape(), local.data());
    for (int64_t &row : std::span(coords->array().as<int64_t>(), local.shape()[1]))
      row = numberOf(own, row);
    value.coords = flipped(host, *gather(flipped(host, *coords)));
  }
  if (ranks.rank() != 0)
    return std::nullopt;
  listed = type;
  listed.shape = value.shape;
  bool isFinished = !value.coords || (type.layout == Layout::Coo && !numbering);
  return isFinished ? value : download(host, host, *upload(host, value, listed), listed);
}

} // namespace sparse_mlir::driver
